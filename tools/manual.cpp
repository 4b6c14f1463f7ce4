#include <fmt/format.h>

#include "base/printable.hpp"
#include "cli/command.hpp"
#include "cli/help.hpp"
#include "fields/field_table.hpp"
#include "generate.hpp"

namespace cuquery {
namespace {

constexpr std::string_view statusMeanings[] = {
    "Success.",
    "The answer is no: a condition is unmet, a GPU is too slow, code will not run, or machines differ.",
    "Bad usage, a bad input file, output that cannot be written, or a device that matches no GPU or several.",
    "There is no driver library, or no GPU is visible.",
    "The driver failed or crashed, or a GPU is lost or computed a wrong result.",
    "The driver did not answer in time.",
    "A value that you named is unavailable, or a GPU got no verdict because it is in use or could not be tested.",
    "cuquery itself has a fault.",
};

std::string roff(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    result += letter == '-'    ? "\\-"
              : letter == '\\' ? "\\e"
              : letter == '\'' ? "\\(aq"
              : letter == '~'  ? "\\(ti"
                               : std::string(1, letter);
  }
  return result;
}

std::string paragraph(std::string_view text) {
  constexpr std::size_t width = 78;
  return wrapped(roff(text), 0, width) + "\n";
}

std::string manEntry(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}", roff(term), paragraph(meaning));
}

std::string manOption(const Option& option) { return manEntry(signatureOf(option), option.help); }

std::string markdownOption(const Option& option) {
  return fmt::format("| `{}` | {} |\n", signatureOf(option), forMarkdownCell(option.help));
}

std::string describe(std::span<const Option* const> options, std::string (*describeOne)(const Option&)) {
  std::string text;
  for (const Option* option : options) text += describeOne(*option);
  return text;
}

std::string describeOwn(const Command& command, std::string (*describeOne)(const Option&)) {
  return (command.operands != nullptr ? describeOne(*command.operands) : "") + describe(command.options, describeOne);
}

constexpr std::string_view aboutCommonOptions =
    "Options may stand before or after the command. The commands snapshot and devicequery do not take -o or "
    "--no-header.";

}  // namespace

std::string manPage() {
  std::string page = fmt::format(".\\\" {}\n.TH CUQUERY 1 2027-01-04 \"cuquery {}\"\n.SH NAME\ncuquery \\- {}\n",
                                 generatedNotice, CUQUERY_VERSION, tagline);
  page += ".SH SYNOPSIS\n.B cuquery\n.RI [ COMMAND ]\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n";
  page += paragraph(
      "cuquery reports on NVIDIA GPUs, the driver and compiled CUDA code, as text, JSON, CSV, shell assignments or "
      "Prometheus metrics. "
      "It changes no GPU setting, runs no other program and opens no connection. "
      "Results go to standard output and all else to standard error.");
  page += ".SH OPTIONS\n" + paragraph(aboutCommonOptions) + describe(option::forRows, manOption) +
          describe(option::common, manOption) + ".SH COMMANDS\n";
  for (const Command* command : allCommands()) {
    page += fmt::format(".SS {}\n{}{}", command->name,
                        paragraph(fmt::format("{}. {}", command->summary, command->description)),
                        describeOwn(*command, manOption));
  }
  page += ".SH FIELDS\n" +
          paragraph(
              "Names are matched ignoring letter case, _ and -. These are the usual fields of a host and its GPUs; "
              "attr --list and kernel --list show them all.");
  for (const Field* field : tableFields()) {
    const Shown shown = displayOf(*field).shown;
    if (shown == Shown::summary || shown == Shown::title) page += manEntry(field->name, field->help);
  }
  page += ".SH ENVIRONMENT\n" +
          manEntry("CUDA_VISIBLE_DEVICES, CUDA_DEVICE_ORDER",
                   "Read by the driver, so cuquery sees the GPUs as any CUDA program does.") +
          manEntry("NO_COLOR", "Turns colour off, unless --color always is given.") +
          manEntry("COLUMNS", "The width of text.");
  page += ".SH FILES\n" +
          manEntry("$XDG_CACHE_HOME/cuquery",
                   "Hardware facts that cc and attr remember, by default under ~/.cache. It is safe to delete.");
  page += ".SH EXIT STATUS\n" + paragraph("devicequery alone exits only 0 or 1.");
  for (const std::string_view& meaning : statusMeanings) {
    page += manEntry(std::to_string(&meaning - statusMeanings), meaning);
  }
  page += ".SH EXAMPLES\n";
  for (const Command* command : allCommands()) {
    for (const Example& example : command->examples) page += manEntry(example.line, example.meaning);
  }
  return page + ".SH SEE ALSO\n.BR nvidia\\-smi (1)\n";
}

std::string commandReference() {
  constexpr std::string_view optionTable = "| argument | meaning |\n|---|---|\n";
  constexpr std::size_t width = 120;
  std::string page =
      fmt::format("# Commands\n\n<!-- {} -->\n\n{}\n\n{}", generatedNotice, aboutCommonOptions, optionTable);
  page += describe(option::forRows, markdownOption) + describe(option::common, markdownOption);
  page += "\n## Exit status\n\n`devicequery` alone exits only 0 or 1.\n\n| status | meaning |\n|---|---|\n";
  for (const std::string_view& meaning : statusMeanings) {
    page += fmt::format("| {} | {} |\n", &meaning - statusMeanings, meaning);
  }
  for (const Command* command : allCommands()) {
    page += fmt::format("\n## {}\n\n{}\n\n", command->name,
                        wrapped(fmt::format("{}. {}", command->summary, command->description), 0, width));
    if (const std::string own = describeOwn(*command, markdownOption); !own.empty()) {
      page += fmt::format("{}{}\n", optionTable, own);
    }
    page += "```sh\n";
    for (const Example& example : command->examples) page += fmt::format("{}  # {}\n", example.line, example.meaning);
    page += "```\n";
  }
  return page;
}

}  // namespace cuquery
