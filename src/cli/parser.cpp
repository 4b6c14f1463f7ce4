#include "cli/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "base/names.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/habits.hpp"
#include "system/operating_system.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

using Words = std::vector<std::string>;
using Options = std::vector<const Option*>;

/// What CLI11 made of the words.
struct Parsed {
  Arguments arguments;
  Words operands;
  Words unknownOptions;
  std::optional<std::string> complaint;
};

/// CLI11 reads a word such as [a,b] as a list. A NUL after it, which no argument can hold, keeps it whole.
Words guarded(Words words) {
  for (std::string& word : words) {
    if (word.ends_with(']')) word += '\0';
  }
  return words;
}

Words unguarded(Words words) {
  for (std::string& word : words) std::erase(word, '\0');
  return words;
}

void declare(CLI::App& app, const Option& option) {
  const std::string names =
      option.shortName.empty() ? std::string(option.name) : fmt::format("{},{}", option.shortName, option.name);
  CLI::Option* declared = option.value.empty() ? app.add_flag(names)->disable_flag_override() : app.add_option(names);
  declared->take_all();
}

void addValue(Arguments& arguments, const Option& option, const std::string& word) {
  if (option.completes != Completes::files) return arguments.add(option, word);
  const bool takesSeveral = option.repeats || option.name.empty();
  if (!takesSeveral) return arguments.add(option, typedPath(word));
  for (std::string& path : pathsOfArgument(word)) arguments.add(option, std::move(path));
}

/// A command is an operand here: a subcommand of CLI11 would not get the options that stand before it.
Parsed parse(const Words& words, const Options& options) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  app.allow_windows_style_options(false);  // A word that starts with a slash is a path.
  for (const Option* option : options) declare(app, *option);
  const CLI::Option* operands = app.add_option("operands")->allow_extra_args()->take_all();

  Parsed parsed;
  try {
    app.parse(guarded({words.rbegin(), words.rend()}));
  } catch (const CLI::ParseError& error) {
    parsed.complaint = error.what();
  }
  const std::vector<CLI::Option*> declared = app.get_options();
  for (std::size_t i = 0; i < options.size(); ++i) {
    for (const std::string& value : unguarded(declared[i]->results())) addValue(parsed.arguments, *options[i], value);
  }
  parsed.operands = unguarded(operands->results());
  parsed.unknownOptions = unguarded(app.remaining());
  std::erase(parsed.unknownOptions, "--");
  return parsed;
}

/// Lets a shell glob follow `--from`. No condition, field or device ends in .json, so nothing is taken from them.
Words withFromBeforeEachSnapshot(const Words& words) {
  const std::string from(option::from.name);
  Words result;
  bool followsSnapshot = false;
  bool optionsHaveEnded = false;
  for (const std::string& word : words) {
    if (followsSnapshot && word.ends_with(".json") && !word.starts_with('-')) result.push_back(from);
    optionsHaveEnded = optionsHaveEnded || word == "--";
    const bool isSnapshot = word.starts_with(from + '=') || (!result.empty() && result.back() == from);
    followsSnapshot = isSnapshot && !optionsHaveEnded;
    result.push_back(word);
  }
  return result;
}

Options optionsOfEveryCommand() {
  std::map<std::string_view, const Option*> byName;
  for (const Command* command : allCommands()) {
    for (const Option* option : command->allOptions()) byName.emplace(option->name, option);
  }
  Options options;
  for (const auto& [name, option] : byName) options.push_back(option);
  return options;
}

/// The operands that choose what to do: `help`, a command, both or neither.
struct Lead {
  bool asksForHelp = false;
  std::optional<std::string> command = {};

  [[nodiscard]] std::size_t size() const { return (asksForHelp ? 1U : 0U) + (command ? 1U : 0U); }
};

Lead leadOf(const Words& words) {
  // Declaring every option would slow a quick call, and only those before a command make it necessary.
  if (std::ranges::all_of(words, [](const std::string& word) { return word.starts_with("--"); })) return {};
  const bool startsWithCommand = !words.front().starts_with('-') && words.front() != "help";
  if (startsWithCommand) return {.command = words.front()};
  const Words operands = parse(words, optionsOfEveryCommand()).operands;
  Lead lead{.asksForHelp = !operands.empty() && operands.front() == "help"};
  if (operands.size() > lead.size()) lead.command = operands[lead.size()];
  return lead;
}

std::optional<Error> firstMistakeIn(const Parsed& parsed, std::span<const std::string> operands,
                                    const Command& command) {
  const std::string seeHelp = fmt::format("See 'cuquery {} --help'.", command.name);
  if (parsed.complaint) return usageError(*parsed.complaint, seeHelp);
  if (!parsed.unknownOptions.empty()) {
    std::vector<std::string_view> names;
    for (const Option* option : command.allOptions()) names.push_back(option->name);
    const std::string& word = parsed.unknownOptions.front();
    return unknownName(fmt::format("{} option", command.name), word.substr(0, word.find('=')), names, seeHelp);
  }
  if (command.operands != nullptr || operands.empty()) return std::nullopt;
  return usageError(fmt::format("{} takes no argument {}", command.name, inQuotes(operands.front())), seeHelp);
}

bool isNamedDeviceQuery(std::string_view program) {
  const std::string file = lowered(Path(typedPath(std::string(program))).name());
  std::string_view name = file;
  if (name.ends_with(thisSystem.programEnding)) name.remove_suffix(thisSystem.programEnding.size());
  return sameName(name, devicequeryCommand.name);
}

}  // namespace

Invocation parseCommandLine(std::string_view programName, Words words) {
  // The original ignores its arguments, and scripts pass it some.
  if (isNamedDeviceQuery(programName)) return {&devicequeryCommand, true};

  if (words.size() == 1 && sameName(words.front(), "version")) words.front() = option::version.name;
  std::ranges::replace(words, std::string("/?"), std::string(option::help.name));
  words = withFromBeforeEachSnapshot(words);
  const Lead lead = leadOf(words);
  Invocation invocation{.command = &listCommand};
  try {
    if (lead.command) invocation = {&commandNamed(*lead.command), true};
  } catch (const Error& unknown) {
    invocation.mistake = unknown;
    invocation.mistake->hint = hintForUnknownCommand(*lead.command).value_or(unknown.hint);
  }

  const Command& command = *invocation.command;
  Parsed parsed = parse(words, command.allOptions());
  const auto operands = std::span(parsed.operands).subspan(std::min(lead.size(), parsed.operands.size()));
  if (!invocation.mistake) invocation.mistake = firstMistakeIn(parsed, operands, command);
  invocation.arguments = std::move(parsed.arguments);
  if (lead.asksForHelp) invocation.arguments.add(option::help, "");
  if (command.operands != nullptr) {
    for (const std::string& operand : operands) addValue(invocation.arguments, *command.operands, operand);
  }

  if (auto misread = explainMisreadArgument(words)) {
    invocation.mistake = std::move(misread);
  } else if (invocation.mistake) {
    // check has a -q of its own.
    if (&command == &checkCommand) std::erase(words, "-q");
    invocation.mistake = explainSmiArgument(words).value_or(*invocation.mistake);
  }
  return invocation;
}

}  // namespace cuquery
