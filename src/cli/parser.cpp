#include "cli/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/commands/commands.hpp"
#include "core/names.hpp"

namespace cuquery {
namespace {

using Words = std::vector<std::string>;

bool takesValue(std::string_view word) {
  for (const Command* command : allCommands()) {
    for (const Option* option : command->allOptions()) {
      if (option->name == word || option->shortName == word) return !option->value.empty();
    }
  }
  return false;
}

/// Lets a shell glob follow `--from`. No condition, field or device ends in .json, so nothing is taken from them.
Words withEachSnapshotFlagged(Words words) {
  Words result;
  for (std::string& word : words) {
    const bool followsSnapshot = result.size() >= 2 && result[result.size() - 2] == option::from.name;
    if (followsSnapshot && word.ends_with(".json") && !word.starts_with('-')) result.emplace_back(option::from.name);
    result.push_back(std::move(word));
  }
  return result;
}

/// Removes the first word that is neither an option nor an option's value.
std::optional<std::string> takeCommandName(Words& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with('-')) {
      std::string name = std::move(*word);
      words.erase(word);
      return name;
    }
    if (takesValue(*word) && ++word == words.end()) break;
  }
  return std::nullopt;
}

Error unexpected(const Command& command, const std::string& word) {
  const std::string seeHelp = fmt::format("See 'cuquery {} --help'.", command.name);
  if (!word.starts_with('-')) {
    return usageError(fmt::format("{} takes no argument {}", command.name, inQuotes(word)), seeHelp);
  }
  std::vector<std::string_view> names;
  for (const Option* option : command.allOptions()) names.push_back(option->name);
  return unknownName(fmt::format("{} option", command.name), word.substr(0, word.find('=')), names, seeHelp);
}

/// Only the chosen command's options are built, which keeps start-up short and lets them stand on either side of it.
Arguments parseOptions(const Command& command, Words words, bool ignoreUnknown) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  std::vector<std::pair<const Option*, const CLI::Option*>> declared;
  for (const Option* option : command.allOptions()) {
    const std::string names =
        option->shortName.empty() ? std::string(option->name) : fmt::format("{},{}", option->shortName, option->name);
    CLI::Option* parsed =
        option->value.empty() ? parser.add_flag(names)->disable_flag_override() : parser.add_option(names)->take_all();
    declared.emplace_back(option, parsed);
  }
  // CLI11 would split an operand such as [a,b], so operands are taken from what it leaves over.
  const auto endOfOptions = std::ranges::find(words, "--");
  const Words literal(endOfOptions == words.end() ? endOfOptions : endOfOptions + 1, words.end());
  words.erase(endOfOptions, words.end());
  try {
    std::ranges::reverse(words);
    parser.parse(words);
  } catch (const CLI::ParseError& error) {
    throw usageError(error.what(), fmt::format("See 'cuquery {} --help'.", command.name));
  }

  Words operands = parser.remaining();
  for (const std::string& word : operands) {
    if (word.size() > 1 && word.starts_with('-') && !ignoreUnknown) throw unexpected(command, word);
  }
  operands.insert(operands.end(), literal.begin(), literal.end());
  if (command.operands == nullptr && !operands.empty() && !ignoreUnknown) throw unexpected(command, operands.front());

  Arguments arguments;
  if (command.operands != nullptr && !operands.empty()) arguments.set(*command.operands, std::move(operands));
  for (const auto& [option, parsed] : declared) {
    if (parsed->count() > 0) arguments.set(*option, parsed->results());
  }
  return arguments;
}

}  // namespace

Invocation parseCommandLine(std::string_view program, Words words) {
  words = withEachSnapshotFlagged(std::move(words));
  // The original ignores its arguments, and scripts pass it some.
  if (sameName(program.substr(program.rfind('/') + 1), devicequeryCommand.name)) {
    return {&devicequeryCommand, true, parseOptions(devicequeryCommand, std::move(words), true)};
  }
  std::optional<std::string> name = takeCommandName(words);
  if (name == "help") {
    words.emplace(words.begin(), option::help.name);
    name = takeCommandName(words);
  }
  const Command& command = name ? commandNamed(*name) : listCommand;
  return {&command, name.has_value(), parseOptions(command, std::move(words), false)};
}

}  // namespace cuquery
