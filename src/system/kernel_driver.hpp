#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"

// What the operating system shows of NVIDIA's driver.
namespace cuquery {

/// As sysfs spells it.
inline constexpr std::string_view nvidiaVendorId = "0x10de";

/// The version of the loaded NVIDIA kernel module.
std::optional<std::string> kernelModuleVersion();

/// The directories that the loader searches, in order, apart from its cache.
std::vector<std::string> librarySearchPath();

int migInstanceCount();

/// Whether CUDA would go through an MPS daemon, which has its own choice of GPUs.
bool usesMps();

struct DeviceNode {
  enum class Access { missing, denied, granted };
  std::string path;
  Access access;

  /// One GPU's, such as /dev/nvidia0.
  [[nodiscard]] bool isOfGpu() const { return isDigit(path.back()); }
};

/// The two nodes that CUDA always needs, those of GPUs, and on Tegra /dev/nvmap.
/// Nothing is opened, since that wakes a GPU.
std::vector<DeviceNode> deviceNodes();

}  // namespace cuquery
