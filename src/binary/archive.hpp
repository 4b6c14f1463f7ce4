#pragma once

#include <functional>
#include <optional>
#include <string>

#include "binary/bytes.hpp"

namespace cuquery {

bool isArchive(std::string_view start);

/// Visits the members of a static library. Those of a thin one are files beside `path`; without it they are refused.
void forEachMember(const Bytes& archive, const std::optional<std::string>& path,
                   const std::function<void(const std::string& name, const Bytes& member)>& visit);

}  // namespace cuquery
