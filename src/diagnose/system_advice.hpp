#pragma once

#include <string>
#include <string_view>

#include "cuquery/machine.hpp"
#include "system/operating_system.hpp"

namespace cuquery {

/// That of a snapshot need not be this one. Releases that did not record it ran only on Linux.
OperatingSystem osOf(const Machine& machine);

/// What to look for in each system's log.
struct LogEntries {
  std::string_view onLinux = "Xid lines";
  std::string_view onWindows = "events of nvlddmkm";
};

inline constexpr LogEntries driverLines{.onLinux = "NVRM and Xid lines"};

/// The start of a piece of advice, such as "Look for Xid lines in dmesg".
std::string lookInLog(OperatingSystem system, LogEntries entries = {});

}  // namespace cuquery
