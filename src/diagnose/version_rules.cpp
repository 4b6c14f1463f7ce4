#include <fmt/format.h>

#include <algorithm>

#include "diagnose/observations.hpp"
#include "diagnose/rules.hpp"
#include "driver/cuda_errors.hpp"

// The driver's libraries and its kernel module differ in version. 803 and 804 do not tell why: an update without a
// reboot gives either, and so does a forward-compatibility package.
namespace cuquery {
namespace {

struct Versions {
  std::optional<Version> library;
  std::optional<Version> module;

  explicit Versions(const SystemEvidence& system)
      : library(versionOfLibrary(system.loadedLibrary)), module(versionOfModule(system)) {}

  [[nodiscard]] bool agree() const { return library && library == module; }
  [[nodiscard]] bool libraryIsOlder() const { return library && module && *library < *module; }
  [[nodiscard]] bool libraryIsNewer() const { return library && module && *library > *module; }
};

bool nvmlDiffers(const Evidence& evidence) { return whyNvmlIsAbsent(evidence.machine) == Cause::versionMismatch; }

Finding mismatch(std::string suspected, std::string fix) {
  return {.id = "version-mismatch",
          .summary = "libcuda and the kernel module differ in version",
          .suspected = std::move(suspected),
          .fix = std::move(fix)};
}

Finding ofCompatLibrary(const Evidence& evidence, const Error& error) {
  Finding finding = mismatch("A compat libcuda comes before the driver's own, and does not suit this module.",
                             "Take the compat directory out of LD_LIBRARY_PATH and /etc/ld.so.conf.d.");
  if (Versions(evidence.system).libraryIsOlder()) {
    finding.suspected = "A compat libcuda comes before the driver's own, which is newer and needs none.";
  } else {
    finding.fix += " If a program needs its newer CUDA, upgrade the host's driver.";
    if (error.driverError == cudaError::compatUnsupported) {
      finding.id = "forward-compatibility";
      finding.summary = "A forward-compatibility libcuda was loaded on a GPU that does not allow it";
      finding.suspected = "The GPU is of a kind that the compat package does not serve, such as a GeForce.";
    }
  }
  if (nvmlDiffers(evidence)) finding.fix += " Reboot the host too, since NVML also differs from the module.";
  return finding;
}

Finding ofPendingReboot(const SystemEvidence& system) {
  return mismatch("The driver was updated without a reboot, so the old module is still loaded.",
                  system.inContainer
                      ? "Reboot the host. If nvidia-smi works there, remove this container's own copy of the driver's "
                        "libraries instead."
                      : "Reboot. If they still differ then, reinstall the driver, so that its module is rebuilt.");
}

Finding ofOwnLibrary(const Evidence& evidence) {
  const SystemEvidence& system = evidence.system;
  const Versions versions(system);
  if (nvmlDiffers(evidence) && !versions.libraryIsOlder()) return ofPendingReboot(system);
  if (versions.agree()) {
    return {.id = "driver-parts-differ",
            .summary = "The driver rejects its own parts, although libcuda has the kernel module's version",
            .fix = "Look for NVRM lines in dmesg. Reboot the host, and if that does not help, reinstall the driver."};
  }
  const auto suitsModule = [&](const std::string& path) {
    return versions.module && versionOfLibrary(path) == versions.module;
  };
  if (std::ranges::any_of(system.libraries, suitsModule)) {
    return mismatch(
        "Another libcuda comes before the one that has the module's version.",
        "Remove the one that was loaded, or take its directory out of LD_LIBRARY_PATH and /etc/ld.so.conf.d.");
  }
  const bool nvmlWorks = !nvmlUuids(evidence.machine).empty();
  if (system.inContainer && nvmlWorks) {
    return mismatch("NVML suits the module, so the image probably brings a libcuda of its own.",
                    "Remove the image's libcuda. If it has none, reboot the host.");
  }
  if (system.inContainer || !system.wasGathered) {
    return mismatch("The driver was upgraded without a reboot, or an image brings a libcuda of its own.",
                    "Reboot; in a container, remove the image's libcuda.");
  }
  if (versions.libraryIsOlder()) {
    return mismatch(
        "libcuda is left from an earlier driver, or the driver was downgraded without a reboot.",
        fmt::format("Install the libraries of driver {}, or reboot after a downgrade.", *system.moduleVersion));
  }
  if (nvmlWorks) {
    return mismatch("NVML suits the module, so the driver was updated only in part, or this libcuda is not its own.",
                    "Reboot if the driver was just updated. Otherwise remove that libcuda, or reinstall the driver.");
  }
  return ofPendingReboot(system);
}

}  // namespace

bool showsVersionMismatch(const Evidence& evidence) {
  // A compat libcuda is meant to be newer than the module.
  const Versions versions(evidence.system);
  const bool isTooNew = versions.libraryIsNewer() && !loadedCompatLibrary(evidence);
  return nvmlDiffers(evidence) || versions.libraryIsOlder() || isTooNew;
}

Finding explainVersionMismatch(const Evidence& evidence, const Error& error) {
  const bool blamesCompat = loadedCompatLibrary(evidence) && !Versions(evidence.system).agree();
  Finding finding = blamesCompat ? ofCompatLibrary(evidence, error) : ofOwnLibrary(evidence);
  finding.seen = libraryEvidence(evidence.system);
  if (nvmlDiffers(evidence)) finding.seen.emplace_back(evidence.machine.nvml->whyAbsent->what());
  return finding;
}

}  // namespace cuquery
