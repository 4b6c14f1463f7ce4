#include "cli/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "base/names.hpp"
#include "cli/commands/commands.hpp"
#include "cli/nvidia_smi_habits.hpp"

namespace cuquery {
namespace {

using Words = std::vector<std::string>;

/// CLI11 reads a word such as [a,b] as a list. A NUL after it, which no argument can hold, keeps it whole.
constexpr char listGuard = '\0';

/// An option or an operand, as it was given.
struct Given {
  std::string optionName;  ///< The long one; empty for an operand.
  std::string value;
};

void declareOption(CLI::App& app, const Option& option) {
  const std::string names =
      option.shortName.empty() ? std::string(option.name) : fmt::format("{},{}", option.shortName, option.name);
  if (option.value.empty()) {
    app.add_flag(names)->disable_flag_override()->take_all();
  } else {
    app.add_option(names)->take_all();
  }
}

void declareOperands(CLI::App& app) { app.add_option("operands")->allow_extra_args()->take_all(); }

void declareCommand(CLI::App& program, const Command& command) {
  CLI::App* app = program.add_subcommand(std::string(command.name));
  for (const Option* option : command.allOptions()) declareOption(*app, *option);
  declareOperands(*app);
}

/// An option may stand before its command, where it is not yet known which command that is.
void declareEveryOption(CLI::App& program) {
  std::map<std::string_view, const Option*> byName;
  for (const Command* command : allCommands()) {
    for (const Option* option : command->allOptions()) byName.emplace(option->name, option);
  }
  for (const auto& [name, option] : byName) declareOption(program, *option);
}

/// In the order of the command line.
void collectGiven(const CLI::App& app, std::vector<Given>& given) {
  std::map<const CLI::Option*, std::size_t> taken;
  for (const CLI::Option* option : app.parse_order()) {
    std::string value = option->results().at(taken[option]++);
    std::erase(value, listGuard);
    given.push_back({option->get_positional() ? "" : option->get_name(), std::move(value)});
  }
}

std::string seeHelp(const Command& command) { return fmt::format("See 'cuquery {} --help'.", command.name); }

Error unknownOption(const Command& command, const std::string& word) {
  std::vector<std::string_view> names;
  for (const Option* option : command.allOptions()) names.push_back(option->name);
  return unknownName(fmt::format("{} option", command.name), word.substr(0, word.find('=')), names, seeHelp(command));
}

/// Lets a shell glob follow `--from`. No condition, field or device ends in .json, so nothing is taken from them.
void claimSnapshotGlobs(std::vector<Given>& given) {
  for (std::size_t i = 1; i < given.size(); ++i) {
    const bool followsSnapshot = given[i - 1].optionName == option::from.name && given[i].optionName.empty();
    if (followsSnapshot && given[i].value.ends_with(".json")) given[i].optionName = option::from.name;
  }
}

/// Removes the first operand, if there is one.
std::optional<std::string> takeOperand(std::vector<Given>& given) {
  const auto first = std::ranges::find_if(given, [](const Given& word) { return word.optionName.empty(); });
  if (first == given.end()) return std::nullopt;
  std::string operand = std::move(first->value);
  given.erase(first);
  return operand;
}

/// The first mistake is the one to tell.
void noteMistake(Invocation& invocation, const Error& mistake) {
  if (!invocation.mistake) invocation.mistake = mistake;
}

/// An operand before the subcommand is `help`, a command that CLI11 did not know in that spelling, or a mistake.
void chooseCommand(Invocation& invocation, std::vector<Given>& before, const CLI::App* subcommand) {
  std::optional<std::string> name = takeOperand(before);
  if (name == "help") {
    before.push_back({std::string(option::help.name), ""});
    name = takeOperand(before);
  }
  if (subcommand != nullptr && name) before.push_back({"", subcommand->get_name()});
  if (subcommand != nullptr && !name) name = subcommand->get_name();
  if (!name) return;
  try {
    invocation.command = &commandNamed(*name);
    invocation.commandWasNamed = true;
  } catch (const Error& unknown) {
    noteMistake(invocation, unknown);
  }
}

void accept(Invocation& invocation, Given word) {
  const Command& command = *invocation.command;
  if (!word.optionName.empty()) {
    const std::vector<const Option*> options = command.allOptions();
    const auto option = std::ranges::find(options, word.optionName, &Option::name);
    if (option == options.end()) return noteMistake(invocation, unknownOption(command, word.optionName));
    invocation.arguments.add(**option, std::move(word.value));
  } else if (command.operands != nullptr) {
    invocation.arguments.add(*command.operands, std::move(word.value));
  } else {
    noteMistake(invocation, usageError(fmt::format("{} takes no argument {}", command.name, inQuotes(word.value)),
                                       seeHelp(command)));
  }
}

std::optional<std::string> parseWith(CLI::App& program, Words words) {
  for (std::string& word : words) {
    if (word.ends_with(']')) word += listGuard;
  }
  std::ranges::reverse(words);  // As CLI11 wants them.
  try {
    program.parse(words);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return error.what();
  }
}

}  // namespace

Invocation parseCommandLine(std::string_view programName, Words words) {
  // The original ignores its arguments, and scripts pass it some.
  if (sameName(programName.substr(programName.rfind('/') + 1), devicequeryCommand.name)) {
    return {&devicequeryCommand, true};
  }

  CLI::App program;
  program.set_help_flag();
  program.allow_extras()->require_subcommand(0, 1);
  // Declaring every command would add a third to the time of a quick call.
  for (const Command* command : allCommands()) {
    if (std::ranges::count(words, command->name) > 0) declareCommand(program, *command);
  }
  const bool startsWithCommand = !words.empty() && std::ranges::count(allCommands(), words.front(), &Command::name) > 0;
  if (!startsWithCommand && !words.empty()) declareEveryOption(program);
  declareOperands(program);
  const std::optional<std::string> complaint = parseWith(program, words);

  const CLI::App* subcommand = program.get_subcommands().empty() ? nullptr : program.get_subcommands().front();
  Invocation invocation{.command = &listCommand};
  std::vector<Given> given;
  collectGiven(program, given);
  claimSnapshotGlobs(given);
  chooseCommand(invocation, given, subcommand);
  if (subcommand != nullptr) collectGiven(*subcommand, given);
  claimSnapshotGlobs(given);

  if (complaint) noteMistake(invocation, usageError(*complaint, seeHelp(*invocation.command)));
  for (const std::string& word : program.remaining(true)) {
    if (word != "--") noteMistake(invocation, unknownOption(*invocation.command, word));
  }
  for (Given& word : given) accept(invocation, std::move(word));
  if (invocation.mistake) {
    // check has a -q of its own.
    if (invocation.command == &checkCommand) std::erase(words, "-q");
    invocation.mistake = explainSmiArgument(words).value_or(*invocation.mistake);
  }
  return invocation;
}

}  // namespace cuquery
