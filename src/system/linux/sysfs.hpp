#pragma once

#include <string>

#include "system/path.hpp"

namespace cuquery {

inline constexpr const char* rdmaDirectory = "/sys/class/infiniband";

/// A GPU's place in the tree of devices. Empty where the address is only virtual, as on WSL.
Path gpuDirectory(const std::string& pciAddress);

}  // namespace cuquery
