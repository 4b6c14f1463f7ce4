#include "base/text.hpp"
#include "diagnose/observations.hpp"
#include "diagnose/rules.hpp"
#include "driver/cuda_errors.hpp"

// What an error of the driver usually means on Windows, where cuquery sees only the driver's own answers.
namespace cuquery {
namespace {

const std::string reinstall = "Restart Windows. If that does not help, install NVIDIA's driver again.";

Finding noDevice(const Evidence& evidence) {
  Finding finding{
      .id = "no-device",
      .summary = "The driver sees no GPU that it can use",
      .suspected = "The GPU is disabled or switched off, it failed to start, or the driver does not support it.",
      .fix = "Look at its state in Device Manager. On a laptop, leave any mode that switches the GPU off."};
  const std::size_t listed = nvmlUuids(evidence.machine).size();
  if (listed == 0) return finding;
  finding.seen.push_back("NVML lists " + counted(listed, "device"));
  finding.suspected.clear();
  finding.fix = reinstall;
  return finding;
}

}  // namespace

Finding missingLibraryOnWindows() {
  return {
      .id = "no-library",
      .summary = "No NVIDIA driver is installed",
      .fix = "If Device Manager lists an NVIDIA GPU, install NVIDIA's driver for it. The CUDA Toolkit is not needed."};
}

Finding usualCauseOnWindows(const Evidence& evidence, const Error& error) {
  const Texts library = libraryEvidence(evidence.system);
  switch (error.driverError) {
    case cudaError::outOfMemory: return lackOfHostMemory(evidence, "The driver ran out of memory as it started");
    case cudaError::noDevice: return noDevice(evidence);
    case cudaError::insufficientDriver:
      return {.id = "broken-library",
              .summary = "nvcuda.dll was found, but it or a library that it needs cannot be loaded",
              .fix = "Install NVIDIA's driver again."};
    case cudaError::driverMismatch:
    case cudaError::compatUnsupported:
      return {.id = "version-mismatch",
              .summary = "nvcuda.dll and the running driver differ in version",
              .seen = library,
              .suspected = "The driver was updated, and Windows has not been restarted since.",
              .fix = reinstall};
    default:
      return {.id = "driver-failed",
              .summary = "The driver failed",
              .seen = library,
              .fix = lookInLog(OperatingSystem::windows) + ", and at the GPU's state in Device Manager. " + reinstall};
  }
}

}  // namespace cuquery
