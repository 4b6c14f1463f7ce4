#include "diagnose/system_advice.hpp"

#include <fmt/format.h>

#include "fields/field_table.hpp"

namespace cuquery {

OperatingSystem osOf(const Machine& machine) {
  if (const auto recorded = machine.host.get<int>(field::os)) return OperatingSystem(*recorded);
  return machine.source.empty() ? thisSystem.kind : OperatingSystem::gnuLinux;
}

std::string lookInLog(OperatingSystem system, LogEntries entries) {
  if (system == OperatingSystem::windows) return fmt::format("Look for {} in Event Viewer", entries.onWindows);
  return fmt::format("Look for {} in dmesg", entries.onLinux);
}

}  // namespace cuquery
