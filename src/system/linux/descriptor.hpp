#pragma once

#include "system/file.hpp"

namespace cuquery {

inline int descriptorOf(const File& file) { return static_cast<int>(file.handle()); }

}  // namespace cuquery
