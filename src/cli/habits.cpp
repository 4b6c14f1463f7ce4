#include "cli/habits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/names.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "fields/field_table.hpp"
#include "fields/nvidia_smi_names.hpp"
#include "record/field_names.hpp"
#include "system/operating_system.hpp"

namespace cuquery {
namespace {

constexpr std::string_view watching = "cuquery answers once. To repeat it, use: watch -n 1 cuquery";

constexpr std::pair<std::string_view, std::string_view> equivalents[] = {
    {"-L", "Use: cuquery list -o index,name,uuid"},
    {"--list-gpus", "Use: cuquery list -o index,name,uuid"},
    {"-i",
     "Use -d, which takes CUDA's ordinal, a UUID or a PCI address. For nvidia-smi's index: cuquery list --where "
     "smi==N"},
    {"--id", "Use -d, which takes CUDA's ordinal, a UUID or a PCI address."},
    {"-q", "Use: cuquery show --all"},
    {"--query", "Use: cuquery show --all"},
    {"--query-compute-apps", "Use: cuquery list -o index,processes"},
    {"topo", "Use: cuquery peers"},
    {"-l", watching},
    {"--loop", watching},
    {"-lms", watching},
    {"dmon", watching},
    {"pmon", watching},
};

std::string equivalentOfQuery(std::string_view query) {
  std::vector<std::string_view> fields;
  for (const std::string_view name : split(query, ",")) {
    const auto known = findSmiName(name);
    fields.push_back(name == "index" ? "nvmlIndex" : known ? known->field : name);
  }
  return fmt::format("Use: cuquery list --csv -o {} (sizes are in bytes, power in mW and clocks in kHz)",
                     fmt::join(fields, ","));
}

Error smiArgument(std::string_view name, std::string hint) {
  return usageError(fmt::format("{} is an argument of nvidia-smi", name), std::move(hint));
}

}  // namespace

std::optional<Error> explainSmiArgument(std::span<const std::string> words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string_view query = words[i];
    if (!consume(query, "--query-gpu")) continue;
    if (!consume(query, "=") && i + 1 < words.size()) query = words[i + 1];
    return smiArgument("--query-gpu", equivalentOfQuery(query));
  }
  for (const std::string& word : words) {
    for (const auto& [name, equivalent] : equivalents) {
      if (word.substr(0, word.find('=')) == name) return smiArgument(name, std::string(equivalent));
    }
  }
  return std::nullopt;
}

std::optional<Error> explainMisreadArgument(std::span<const std::string> words) {
  for (std::string_view word : words) {
    if (word == "--") break;
    if (thisSystem.kind == OperatingSystem::windows && word.starts_with('\'')) {
      return usageError(fmt::format("{} starts with a single quote", word), "In cmd.exe, use double quotes.");
    }
    if (word == "-noprompt") {
      return usageError("-noprompt is an argument of NVIDIA's samples", "cuquery never prompts.");
    }
    if (consume(word, "-device=")) {
      return usageError("-device is an argument of NVIDIA's samples", fmt::format("Use: -d {}", word));
    }
  }
  return std::nullopt;
}

std::optional<std::string> hintForUnknownCommand(std::string_view word) {
  constexpr std::pair<std::string_view, std::string_view> commands[] = {
      {"health", "'cuquery doctor' explains each GPU's health, and 'cuquery check healthy' tests it."},
      {"status", "'cuquery list' shows each GPU's state."},
      {"ps", "'cuquery list' shows the processes under its table."},
      {"top", watching},
      {"watch", watching},
      {"info", "'cuquery show' prints a page for each GPU."},
      {"test", "'cuquery check' tests conditions, and 'cuquery bench' tests speed."}};
  for (const auto& [name, hint] : commands) {
    if (sameName(word, name)) return std::string(hint);
  }
  const Field* field = findField(tableFields(), word);
  return field != nullptr ? std::optional(fmt::format("That is a field. Use: cuquery attr {}", field->name))
                          : std::nullopt;
}

}  // namespace cuquery
