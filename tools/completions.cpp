// The scripts hold every word that they offer, so completing starts no process and cannot touch the driver.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "arch/architecture_table.hpp"
#include "arch/shapes.hpp"
#include "base/names.hpp"
#include "base/printable.hpp"
#include "cli/commands/commands.hpp"
#include "generate.hpp"
#include "output/formatter.hpp"
#include "record/field_names.hpp"

namespace cuquery {
namespace {

using Words = std::vector<std::string>;

Words fieldWords(const Command& command) {
  Words words;
  if (command.fields == nullptr) return words;
  for (const Field* field : command.fields()) {
    // The short aliases are worth offering; the long ones only repeat the driver's names.
    forEachName(*field, [&](std::string_view name) {
      if (name == field->name || name == lowered(name)) words.emplace_back(name);
    });
  }
  return words;
}

Words wordsFor(Completes kind, const Command& command) {
  Words words;
  const auto addAll = [&](const auto& names) { words.assign(names.begin(), names.end()); };
  if (kind == Completes::fields) return fieldWords(command);
  if (kind == Completes::shapes) addAll(shapeNames());
  if (kind == Completes::formats) addAll(formatNames());
  if (kind == Completes::colors) addAll(std::span(option::colorChoices));
  if (kind != Completes::capabilities) return words;
  for (const CapabilityFacts& facts : allCapabilityFacts()) words.push_back(facts.capability.text());
  for (const Architecture& architecture : Architecture::all()) words.push_back(lowered(architecture.name()));
  return words;
}

/// Each distinct list of words is written once, under a name.
class WordLists {
 public:
  /// Empty if there is nothing to offer.
  std::string nameOf(const Option& option, const Command& command) {
    const Words words = wordsFor(option.completes, command);
    return words.empty() ? "" : names_.try_emplace(words, fmt::format("_cuquery_words{}", names_.size())).first->second;
  }

  /// `pattern` takes the name and the words; `lineEnd` is what lets a line go on.
  [[nodiscard]] std::string definitions(std::string_view pattern, std::string_view lineEnd = "") const {
    constexpr std::size_t indent = 2, width = 116;
    std::map<std::string, std::string> byName;
    for (const auto& [words, name] : names_) {
      const std::string lines = wrapped(fmt::format("{}", fmt::join(words, " ")), indent, width);
      byName[name] = fmt::format("{}", fmt::join(split(lines, "\n"), fmt::format("{}\n  ", lineEnd)));
    }
    std::string text;
    for (const auto& [name, words] : byName) text += fmt::format(fmt::runtime(pattern), name, words);
    return text;
  }

 private:
  std::map<Words, std::string> names_;
};

Words spellingsOf(const Option& option) {
  Words spellings{std::string(option.name)};
  if (!option.shortName.empty()) spellings.emplace_back(option.shortName);
  return spellings;
}

std::vector<std::string_view> commandNames() {
  std::vector<std::string_view> names;
  for (const Command* command : allCommands()) names.push_back(command->name);
  return names;
}

std::string zshText(std::string_view text) { return escaped(escaped(text, "[]:", "\\"), "'", "'\\", "'"); }

std::string fishText(std::string_view text) { return "'" + escaped(text, "'\\", "\\") + "'"; }

}  // namespace

std::string bashCompletion() {
  WordLists lists;
  std::string cases;
  for (const Command* command : allCommands()) {
    const auto offer = [&](const Option* option) -> std::string {
      if (option != nullptr && option->completes == Completes::files) return "files=yes";
      const std::string list = option != nullptr ? lists.nameOf(*option, *command) : "";
      return list.empty() ? "words=" : "words=$" + list;
    };
    Words names;
    for (const Option* option : command->allOptions()) {
      names.emplace_back(option->name);
      if (option->value.empty()) continue;
      cases += fmt::format("    {0}:{1}:*) {2} ;;\n", command->name,
                           fmt::join(spellingsOf(*option), fmt::format(":* | {}:", command->name)), offer(option));
    }
    cases += fmt::format("    {0}:*:-*) words='{1}' ;;\n    {0}:*) {2} ;;\n", command->name, fmt::join(names, " "),
                         offer(command->operands));
  }
  return fmt::format(
      R"bash(# shellcheck shell=bash
# {notice}

{lists}
_cuquery() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} command='' word words='' files=no
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in {commands}) command=${{command:-$word}} ;; esac
  done
  # Bash splits --option=value into three words.
  if [[ $current == = ]]; then current=''; elif [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  [[ -n $command ]] || case $previous in {valued}) ;; *) [[ $current == -* ]] || command=none ;; esac

  case ${{command:-list}}:$previous:$current in
    none:*) words='{commandWords}' ;;
{cases}  esac

  if [[ $files == yes ]]; then
    compopt -o filenames
    mapfile -t COMPREPLY < <(compgen -f -- "$current")
  else
    local listed=${{current%"${{current##*,}}"}}
    mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$words" -- "${{current##*,}}")
  fi
}}
complete -F _cuquery cuquery
)bash",
      fmt::arg("notice", generatedNotice), fmt::arg("lists", lists.definitions("{}='{}'\n")), fmt::arg("cases", cases),
      fmt::arg("commands", fmt::format("{}", fmt::join(commandNames(), " | "))),
      fmt::arg("commandWords", fmt::format("{}", fmt::join(commandNames(), " "))), fmt::arg("valued", [] {
        Words valued;
        for (const Option* option : listCommand.allOptions()) {
          if (!option->value.empty()) valued.push_back(fmt::format("{}", fmt::join(spellingsOf(*option), " | ")));
        }
        return fmt::format("{}", fmt::join(valued, " | "));
      }()));
}

std::string zshCompletion() {
  WordLists lists;
  const auto specsOf = [&](const Command& command) {
    const auto action = [&](const Option& option) -> std::string {
      if (option.completes == Completes::files) return "_files";
      const std::string list = lists.nameOf(option, command);
      return list.empty() ? "()" : "_sequence compadd - $" + list;
    };
    std::string specs;
    for (const Option* option : command.allOptions()) {
      for (const std::string& spelling : spellingsOf(*option)) {
        const std::string value = option->value.empty() ? "" : fmt::format(":{}:{}", option->value, action(*option));
        const std::string_view joiner = value.empty() ? "" : spelling == option->name ? "=" : "+";
        specs += fmt::format(" \\\n      '{}{}{}[{}]{}'", option->repeats ? "*" : "", spelling, joiner,
                             zshText(option->help), value);
      }
    }
    if (command.operands != nullptr) {
      specs += fmt::format(" \\\n      '*:{}:{}'", zshText(command.operands->value), action(*command.operands));
    }
    return specs;
  };
  std::string summaries;
  std::string cases;
  for (const Command* command : allCommands()) {
    summaries += fmt::format("  '{}:{}'\n", command->name, zshText(command->summary));
    cases += fmt::format("  {})\n    _arguments $first{}\n    ;;\n", command->name, specsOf(*command));
  }
  // Options may stand on either side of the command, so it is looked for first and then is just the first operand.
  return fmt::format(R"zsh(#compdef cuquery
# {}

{}local -a commands=(
{})
local first='1:command:{{_describe command commands}}'

case ${{${{${{(@M)words[2,CURRENT-1]:#({})}}[1]}}:-list}} in
{}esac
)zsh",
                     generatedNotice, lists.definitions("local -a {}=({})\n"), summaries,
                     fmt::join(commandNames(), "|"), cases);
}

std::string fishCompletion() {
  WordLists lists;
  std::string rules = "complete -c cuquery -f\n";
  const std::string noCommand = "not __fish_seen_subcommand_from $_cuquery_commands";
  for (const Command* command : allCommands()) {
    const auto offer = [&](const Option& option) -> std::string {
      if (option.completes == Completes::files) return " -F";
      const std::string list = lists.nameOf(option, *command);
      return list.empty() ? "" : fmt::format(" -a '(__fish_complete_list , \"string split \\' \\' ${}\")'", list);
    };
    rules += fmt::format("\ncomplete -c cuquery -n '{}' -a {} -d {}\n", noCommand, command->name,
                         fishText(command->summary));
    const std::string start = fmt::format("complete -c cuquery -n '__fish_seen_subcommand_from {}{}'", command->name,
                                          command == &listCommand ? "; or " + noCommand : "");
    if (command->operands != nullptr && !offer(*command->operands).empty()) {
      rules += start + offer(*command->operands) + "\n";
    }
    for (const Option* option : command->allOptions()) {
      rules += fmt::format("{} -l {}{}{}{} -d {}\n", start, option->name.substr(2),
                           option->shortName.empty() ? "" : fmt::format(" -s {}", option->shortName.substr(1)),
                           option->value.empty()                   ? ""
                           : option->completes == Completes::files ? " -r"
                                                                   : " -x",
                           offer(*option), fishText(option->help));
    }
  }
  return fmt::format("# {}\n\nset -g _cuquery_commands {}\n{}\n{}", generatedNotice, fmt::join(commandNames(), " "),
                     lists.definitions("set -g {} {}\n", " \\"), rules);
}

std::string powerShellCompletion() {
  WordLists lists;
  std::string commands;
  for (const Command* command : allCommands()) {
    const auto offer = [&](const Option* option) -> std::string {
      if (option != nullptr && option->completes == Completes::files) return "'(files)'";
      const std::string list = option != nullptr ? lists.nameOf(*option, *command) : "";
      return list.empty() ? "''" : "$" + list;
    };
    Words names;
    std::string values;
    for (const Option* option : command->allOptions()) {
      names.emplace_back(option->name);
      if (option->value.empty()) continue;
      for (const std::string& spelling : spellingsOf(*option)) {
        values += fmt::format("      '{}' = {}\n", spelling, offer(option));
      }
    }
    commands += fmt::format("    '{}' = @{{\n      '(options)' = '{}'\n      '(operands)' = {}\n{}    }}\n",
                            command->name, fmt::join(names, " "), offer(command->operands), values);
  }
  return fmt::format(R"ps1(# {}

Register-ArgumentCompleter -Native -CommandName cuquery, cuquery.exe -ScriptBlock {{
  param([string] $current, [System.Management.Automation.Language.CommandAst] $line, [int] $cursor)

{}
  [hashtable] $commands = @{{
{}  }}

  [string[]] $before = @($line.CommandElements | Where-Object {{ $_.Extent.EndOffset -lt $cursor }} |
    ForEach-Object {{ $_.Extent.Text }})
  [string[]] $named = @($before | Where-Object {{ $commands.ContainsKey($_) }})
  [hashtable] $offers = if ($named) {{ $commands[$named[0]] }} else {{ $commands['list'] }}
  [string] $words = if ($offers.ContainsKey($before[-1])) {{ $offers[$before[-1]] }}
    elseif ($current.StartsWith('-')) {{ $offers['(options)'] }}
    elseif ($named) {{ $offers['(operands)'] }}
    else {{ $commands.Keys -join ' ' }}

  # PowerShell offers files when it is given nothing.
  if ($words -eq '(files)') {{ return }}
  [string] $last = $current.Substring($current.LastIndexOf(',') + 1)
  -split $words | Where-Object {{ $_.StartsWith($last, [StringComparison]::OrdinalIgnoreCase) }} | Sort-Object
}}
)ps1",
                     generatedNotice, lists.definitions("  [string] ${} = '{}'\n"), commands);
}

}  // namespace cuquery
