#pragma once

#include <string_view>
#include <vector>

#include "binary/module.hpp"

namespace cuquery {

bool isFatbin(std::string_view start);

/// Containers back to back, perhaps with zeros between them. Anything else is an error.
std::vector<Module> readFatbins(const Bytes& region);

/// The containers that lie anywhere in other data.
std::vector<Module> searchForFatbins(const std::vector<Bytes>& regions);

}  // namespace cuquery
