#include "system/linux/sysfs.hpp"

#include "base/text.hpp"
#include "system/file.hpp"
#include "system/kernel_driver.hpp"
#include "system/paths.hpp"

namespace cuquery {

Path gpuDirectory(const std::string& pciAddress) {
  Path directory = resolvedPath("/sys/bus/pci/devices/" + lowered(pciAddress));
  if (directory.empty() || readSystemFile(directory / "vendor") != nvidiaVendorId) return {};
  return directory;
}

}  // namespace cuquery
