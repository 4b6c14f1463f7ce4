#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/session.hpp"

namespace cuquery {

/// Calls `use` with each named file, and with each file under a named directory that may hold device code.
/// `use` returns whether it did. A named file or directory without any, and any file that cannot be read, is reported;
/// if that leaves nothing at all, it is thrown.
void forEachBinary(Session& session, const std::vector<std::string>& paths,
                   const std::function<bool(const std::string&)>& use);

}  // namespace cuquery
