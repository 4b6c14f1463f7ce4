#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "system/kernel_driver.hpp"
#include "system/toolkit.hpp"

namespace cuquery {

struct PciGpu {
  std::string address;
  std::string driver;  ///< Empty if none is bound.
  std::optional<std::int64_t> productId = {};

  /// Set aside for a virtual machine.
  [[nodiscard]] bool isHeldForGuest() const {
    return driver.ends_with("vfio-pci") || driver.ends_with("vfio_pci") || driver == "pci-stub";
  }
};

enum class ModuleKind { unknown, open, proprietary };

inline constexpr std::string_view nixosDriverDirectory = "/run/opengl-driver/lib";

/// What the operating system says about CUDA on this machine.
struct SystemEvidence {
  std::optional<std::vector<PciGpu>> pciGpus = {};  ///< Nothing if the bus cannot be seen.
  bool hasNvSwitch = false;
  std::optional<std::string> moduleVersion = {};
  ModuleKind moduleKind = ModuleKind::unknown;
  std::optional<bool> hmmDisabled = {};
  std::optional<bool> hasSuspended = {};   ///< Since it booted.
  std::optional<bool> hasUmadModule = {};  ///< ib_umad, through which the switches of an HGX B200 are managed.
  std::optional<std::int64_t> addressSpaceLimit = {};  ///< In bytes.
  std::vector<DeviceNode> nodes = {};
  std::vector<std::string> libraries = {};       ///< Each libcuda.so.1 in the usual places, links resolved.
  std::vector<std::string> emptyLibraries = {};  ///< An image keeps one where a runtime once mounted the host's.
  std::string loadedLibrary = {};                ///< The one that was loaded, links resolved.
  bool inContainer = false;
  bool inSandbox = false;  ///< Flatpak, Snap, or a filter on system calls.
  bool onNixos = false;    ///< A libcuda is in `nixosDriverDirectory`.
  bool inWsl = false;
  bool onTegra = false;
  int migInstances = 0;
  std::map<std::string, std::string> variables = {};
  std::string nvcc = {};                ///< The first on the search path.
  std::optional<Toolkit> toolkit = {};  ///< That of `nvcc`, if there is one.
  std::string home = {};

  /// False for a snapshot, where what is not here may have been there all the same.
  bool wasGathered = false;
};

/// Reads only files that do not take the driver's locks, so it cannot hang on a wedged GPU.
SystemEvidence gatherSystemEvidence(const std::string& loadedLibrary);

/// The part of that which each back end finds in its own way.
SystemEvidence evidenceOfThisSystem();

}  // namespace cuquery
