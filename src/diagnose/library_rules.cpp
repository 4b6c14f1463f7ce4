#include <fmt/format.h>

#include "diagnose/observations.hpp"
#include "diagnose/rules.hpp"

// Why the loader found no libcuda.
namespace cuquery {
namespace {

void explainInContainer(Finding& finding, const SystemEvidence& system) {
  const bool hasGpus = countGpuNodes(system, DeviceNode::Access::granted) > 0;
  finding.summary = "This container has no NVIDIA driver library";
  if (!isContainerWithoutNodes(system) && lacksDriverCapability(system, "compute")) {
    const std::string name = "NVIDIA_DRIVER_CAPABILITIES";
    finding.summary = "This container was started without the compute capability";
    finding.seen.push_back(describeVariable(name, system.variables.at(name)));
    finding.fix = "Start it with NVIDIA_DRIVER_CAPABILITIES=compute,utility.";
  } else if (hasGpus) {
    finding.seen.emplace_back("it has the device node of a GPU");
    finding.suspected = "It was given the devices without the host's libraries.";
    finding.fix =
        "Start it with --gpus all (Docker) or --nv (Apptainer), which add them, or put the directory where they are "
        "mounted in LD_LIBRARY_PATH.";
  } else {
    finding.suspected = "It was started without GPU access, or this is an image build, which never has any.";
    finding.fix = gpuAccessAdvice;
  }
}

}  // namespace

Finding explainMissingLibrary(const SystemEvidence& system) {
  Finding finding{.id = "no-library",
                  .summary = "No NVIDIA driver is installed",
                  .seen = libraryEvidence(system),
                  .fix = "Install NVIDIA's driver; the CUDA Toolkit does not contain it."};
  for (const std::string& library : system.emptyLibraries) finding.seen.push_back(library + " is an empty file");
  if (!system.wasGathered) {
    finding.summary = "The loader found no libcuda.so.1";
    finding.suspected = "No driver is installed, or a container was started without GPU access.";
    finding.fix = "Run cuquery doctor on that machine, where it can tell these apart.";
  } else if (system.onNixos) {
    finding.summary =
        fmt::format("libcuda.so.1 is in {}, where this program's loader does not look", nixosDriverDirectory);
    finding.fix = fmt::format("Add {} to LD_LIBRARY_PATH.", nixosDriverDirectory);
  } else if (!system.libraries.empty()) {
    finding.summary = "libcuda.so.1 exists, but the loader cannot find or load it";
    finding.fix =
        "Run ldconfig, or add its directory to LD_LIBRARY_PATH. If the file is damaged, reinstall the driver.";
  } else if (system.inContainer) {
    explainInContainer(finding, system);
  } else if (!system.emptyLibraries.empty()) {
    finding.summary = "libcuda.so.1 is an empty file";
    finding.suspected = "This is an image that once had the host's library mounted there, or an install was cut short.";
    finding.fix = "Start a container with --gpus all; on a host, reinstall the driver.";
  } else if (system.inWsl) {
    finding.fix = "Install NVIDIA's driver in Windows, not inside WSL, and use WSL 2.";
  } else if (system.onTegra) {
    finding.fix = "Install nvidia-l4t-cuda of this JetPack release.";
  } else if (system.moduleVersion) {
    finding.summary = "The kernel module is loaded, but the driver's libcuda is not installed";
    finding.fix =
        "Install the driver's compute package (libnvidia-compute, libcuda1 or nvidia-driver-cuda) of that version.";
  }
  return finding;
}

}  // namespace cuquery
