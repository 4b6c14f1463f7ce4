#pragma once

#include <string_view>

namespace cuquery {

/// As a POSIX shell matches `*`, `?`, `[...]` and `\`, except that they also take slashes. Windows has no fnmatch.
bool matchesPattern(std::string_view pattern, std::string_view text);

}  // namespace cuquery
