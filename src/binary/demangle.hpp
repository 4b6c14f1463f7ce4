#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cuquery {

/// A C name comes back as it is. Nothing if the C++ runtime declines, as it does past 1024 characters.
std::optional<std::string> demangled(const std::string& name);

/// For a table: without return type and parameters, and with the deepest template arguments left out if it is long.
std::string shortKernelName(const std::string& name);

}  // namespace cuquery
