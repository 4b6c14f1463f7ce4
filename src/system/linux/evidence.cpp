#include "system/evidence.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "system/file.hpp"
#include "system/paths.hpp"
#include "system/process.hpp"

namespace cuquery {
namespace {

void scanPciBus(SystemEvidence& evidence) {
  const Path bus = "/sys/bus/pci/devices";
  const std::vector<std::string> addresses = entriesOf(bus);
  if (addresses.empty()) return;
  evidence.pciGpus.emplace();
  for (const std::string& address : addresses) {
    if (readSystemFile(bus / address / "vendor") != nvidiaVendorId) continue;
    const std::string deviceClass = readSystemFile(bus / address / "class").value_or("");
    if (deviceClass.starts_with("0x0680")) evidence.hasNvSwitch = true;
    if (deviceClass.starts_with("0x03")) {
      const std::string productId = readSystemFile(bus / address / "device").value_or("");
      std::string_view digits = productId;
      consume(digits, "0x");
      evidence.pciGpus->push_back({address, resolvedPath(bus / address / "driver").name(), parseNatural(digits, 16)});
    }
  }
}

void findLibraries(SystemEvidence& evidence) {
  std::vector<std::string> directories = librarySearchPath();
  // The loader reaches these through its cache.
  directories.insert(directories.end(), {"/usr/lib/wsl/lib", "/usr/local/nvidia/lib64", "/usr/lib64",
                                         "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu"});
  directories.emplace_back(nixosDriverDirectory);
  for (const Path directory : directories) {
    const std::string library = resolvedPath(directory / "libcuda.so.1");
    if (library.empty()) continue;
    std::error_code ignored;
    auto& libraries = std::filesystem::file_size(library, ignored) == 0 ? evidence.emptyLibraries : evidence.libraries;
    if (std::ranges::find(libraries, library) == libraries.end()) libraries.push_back(library);
  }
}

ModuleKind moduleKind() {
  const auto banner = readSystemFile("/proc/driver/nvidia/version");
  if (!banner) return ModuleKind::unknown;
  return containsIgnoringCase(*banner, "Open Kernel Module") ? ModuleKind::open : ModuleKind::proprietary;
}

bool isInSandbox() {
  return pathExists("/.flatpak-info") || !environmentValue("SNAP").empty() ||
         containsIgnoringCase(readSystemFile("/proc/self/status").value_or(""), "Seccomp:\t2");
}

std::optional<bool> hasSuspended() {
  const auto count = readSystemFile("/sys/power/suspend_stats/success");
  return count ? std::optional(*count != "0") : std::nullopt;
}

std::optional<std::int64_t> addressSpaceLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return static_cast<std::int64_t>(limit.rlim_cur);
}

}  // namespace

SystemEvidence evidenceOfThisSystem() {
  SystemEvidence evidence{
      .moduleVersion = kernelModuleVersion(),
      .moduleKind = moduleKind(),
      .hasSuspended = hasSuspended(),
      .hasUmadModule = pathExists("/sys/module/ib_umad"),
      .addressSpaceLimit = addressSpaceLimit(),
      .nodes = deviceNodes(),
      .inContainer = pathExists("/.dockerenv") || pathExists("/run/.containerenv") || pathExists("/.singularity.d") ||
                     !environmentValue("KUBERNETES_SERVICE_HOST").empty() || !environmentValue("container").empty(),
      .inSandbox = isInSandbox(),
      .onNixos = pathExists(std::string(nixosDriverDirectory) + "/libcuda.so.1"),
      .inWsl = containsIgnoringCase(readSystemFile("/proc/sys/kernel/osrelease").value_or(""), "microsoft"),
      .onTegra = pathExists("/etc/nv_tegra_release") || pathExists("/dev/nvmap"),
      .migInstances = migInstanceCount(),
  };
  findLibraries(evidence);
  scanPciBus(evidence);
  if (const auto disabled = readSystemFile("/sys/module/nvidia_uvm/parameters/uvm_disable_hmm")) {
    evidence.hmmDisabled = *disabled == "Y" || *disabled == "1";
  }
  return evidence;
}

}  // namespace cuquery
