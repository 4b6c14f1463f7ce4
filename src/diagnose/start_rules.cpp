#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "diagnose/observations.hpp"
#include "diagnose/rules.hpp"
#include "driver/cuda_errors.hpp"
#include "fields/field_table.hpp"

// Why the driver will not start. The first rule that applies names the cause.
namespace cuquery {
namespace {

using Access = DeviceNode::Access;

bool lacksLibrary(const Error& error) { return error.status == Status::noGpu && error.driverError == 0; }

/// The errors that a missing module, node or GPU leads to; the others name their own cause.
bool isVague(const Error& error) {
  using namespace cudaError;
  const int code = error.driverError;
  return code == noDevice || code == unknown || code == notInitialized || code == operatingSystem;
}

bool runsAnyGpu(const std::vector<PciGpu>& gpus) {
  return std::ranges::any_of(gpus, [](const PciGpu& gpu) { return gpu.driver == "nvidia"; });
}

/// A GPU without a driver, on a machine where NVIDIA's has none at all.
const PciGpu* firstUnboundGpu(const SystemEvidence& system) {
  if (!usesPciDriver(system) || !system.pciGpus || runsAnyGpu(*system.pciGpus)) return nullptr;
  const auto found = std::ranges::find(*system.pciGpus, "", &PciGpu::driver);
  return found == system.pciGpus->end() ? nullptr : &*found;
}

MaybeFinding stalled(const Evidence& evidence, const Error& error) {
  if (error.status != Status::timedOut) return std::nullopt;
  Finding finding{.id = "driver-hang",
                  .summary = "The driver is not answering",
                  .suspected = "A GPU is wedged.",
                  .fix = lookInLog(evidence) + ", and reset the GPU or reboot. If it is only slow, raise --timeout."};
  const auto& nvml = evidence.machine.nvml;
  const auto isPersistent = [](const Record& gpu) { return gpu.get<bool>(field::persistenceMode) == true; };
  const bool staysReady = nvml && !nvml->readings.empty() && std::ranges::all_of(nvml->readings, isPersistent);
  const bool hasPersistence = usesPciDriver(evidence.system) && !isWindows(evidence);
  if (staysReady || countReachableGpus(evidence) == 1U || !hasPersistence) return finding;
  finding.suspected = "A GPU is wedged, or many GPUs are starting without persistence mode.";
  finding.fix += " nvidia-persistenced shortens the start.";
  return finding;
}

MaybeFinding lostGpu(const Evidence& evidence, const Error& error) {
  return isVague(error) ? unlistedGpus(evidence) : std::nullopt;
}

MaybeFinding unsupportedGpu(const Evidence& evidence, const Error& error) {
  // Where a supported GPU is there too, the cause must be another.
  const auto& gpus = evidence.system.pciGpus;
  const auto isLikeFirst = [&](const PciGpu& gpu) { return gpu.productId == gpus->front().productId; };
  if (!isVague(error) || !gpus || !std::ranges::all_of(*gpus, isLikeFirst)) return std::nullopt;
  if (!nvmlUuids(evidence.machine).empty()) return std::nullopt;  // The driver does run it.
  MaybeFinding finding = wrongDriverForGpu(evidence);
  if (finding) finding->severity = Severity::fault;
  return finding;
}

MaybeFinding stub(const Evidence& evidence, const Error& error) {
  if (error.driverError != cudaError::stubLibrary) return std::nullopt;
  Finding finding{
      .id = "stub-library",
      .summary = "The toolkit's stub libcuda was loaded in place of a driver",
      .seen = libraryEvidence(evidence.system),
      .fix = "Take the stub's directory out of LD_LIBRARY_PATH and /etc/ld.so.conf.d; it is only for linking."};
  const SystemEvidence& system = evidence.system;
  const auto isTheStub = [&](const std::string& path) { return path == system.loadedLibrary; };
  if (system.wasGathered && std::ranges::all_of(system.libraries, isTheStub)) {
    finding.seen.emplace_back("no other libcuda is in the usual places");
    finding.fix += system.inContainer ? " Start the container with GPU access too." : " Install NVIDIA's driver too.";
  }
  return finding;
}

MaybeFinding noHardware(const Evidence& evidence, const Error& error) {
  const SystemEvidence& system = evidence.system;
  if (!(lacksLibrary(error) || isVague(error)) || !usesPciDriver(system) || system.moduleVersion) return std::nullopt;
  if (!system.pciGpus || !system.pciGpus->empty() || !nvmlUuids(evidence.machine).empty()) return std::nullopt;
  // A library that loads may reach a GPU in ways that the bus does not show, so a variable stays the better suspect.
  if (!lacksLibrary(error) && system.variables.contains("CUDA_VISIBLE_DEVICES")) return std::nullopt;
  return Finding{.id = "no-hardware",
                 .summary = "This machine has no NVIDIA GPU on its PCI bus",
                 .seen = {"no NVIDIA display or 3D controller is in /sys/bus/pci"},
                 .fix = "Use a machine with a GPU, or pass one through to this virtual machine."};
}

MaybeFinding otherDriverBound(const Evidence& evidence, const Error& error) {
  const auto& gpus = evidence.system.pciGpus;
  if (!(lacksLibrary(error) || isVague(error)) || !gpus || gpus->empty()) return std::nullopt;
  if (std::ranges::any_of(*gpus, [](const PciGpu& gpu) { return gpu.driver == "nvidia" || gpu.driver.empty(); })) {
    return std::nullopt;
  }
  const PciGpu& gpu = gpus->front();
  std::string fix = fmt::format("Keep {} from claiming the GPU, and reboot.", gpu.driver);
  if (gpu.isHeldForGuest()) fix = fmt::format("Use it from a virtual machine, or unbind it from {}.", gpu.driver);
  const bool hasDriver = evidence.system.moduleVersion || !lacksLibrary(error);
  if (!hasDriver) fix += " To use it here, install NVIDIA's driver too.";
  return Finding{.id = "other-driver",
                 .summary = fmt::format("The GPU is bound to {}, not to NVIDIA's driver", gpu.driver),
                 .seen = {fmt::format("{} is bound to {}", gpu.address, gpu.driver)},
                 .fix = fix};
}

/// Only NVIDIA's runtime acts on the variable, by adding the nodes and the libraries.
MaybeFinding ignoredAssignment(const Evidence& evidence, const Error& error) {
  const SystemEvidence& system = evidence.system;
  const bool fitsError = lacksLibrary(error) || isVague(error) || error.driverError == cudaError::stubLibrary;
  if (!fitsError || !isContainerWithoutNodes(system) || firstUnboundGpu(system) != nullptr) return std::nullopt;
  const std::string name = "NVIDIA_VISIBLE_DEVICES";
  const std::string value = variableOf(system, name).value_or("");
  // NVIDIA's images say "all" by themselves, so that shows no assignment.
  if (value.empty() || value == "all" || value == "none" || value == "void") return std::nullopt;
  return Finding{.id = "container-runtime",
                 .summary = "A GPU was assigned to this container, but it has no device nodes",
                 .seen = {describeVariable(name, value), "/dev has no node of NVIDIA's driver"},
                 .suspected = "It was not started by NVIDIA's container runtime.",
                 .fix =
                     "In Kubernetes, give the pod the runtime class (runtimeClassName: nvidia), or make that runtime "
                     "the node's default. In Docker, add --runtime=nvidia."};
}

MaybeFinding noLibrary(const Evidence& evidence, const Error& error) {
  if (!lacksLibrary(error)) return std::nullopt;
  return isWindows(evidence) ? missingLibraryOnWindows() : explainMissingLibrary(evidence.system);
}

MaybeFinding shadowedInWsl(const Evidence& evidence, const Error& error) {
  const SystemEvidence& system = evidence.system;
  if (!isVague(error) || !system.inWsl || system.loadedLibrary.starts_with("/usr/lib/wsl/")) return std::nullopt;
  if (std::ranges::none_of(system.libraries,
                           [](const std::string& path) { return path.starts_with("/usr/lib/wsl/"); })) {
    return std::nullopt;
  }
  return Finding{.id = "wsl-shadowed",
                 .summary = "A Linux libcuda shadows the one that WSL provides",
                 .seen = libraryEvidence(system),
                 .fix = "Remove the Linux driver packages from WSL, or put /usr/lib/wsl/lib first in LD_LIBRARY_PATH."};
}

MaybeFinding noModule(const Evidence& evidence, const Error& error) {
  const SystemEvidence& system = evidence.system;
  const PciGpu* gpu = firstUnboundGpu(system);
  if (!isVague(error) || gpu == nullptr) return std::nullopt;
  const Texts seen{"no driver is bound to " + gpu->address};
  if (system.moduleVersion) {
    return Finding{.id = "unbound-gpu",
                   .summary = "The NVIDIA kernel module is loaded, but has not taken the GPU",
                   .seen = seen,
                   .fix = "Look for NVRM lines with that address in dmesg."};
  }
  return Finding{.id = "no-module",
                 .summary = "The NVIDIA kernel module is not loaded",
                 .seen = seen,
                 .suspected = "It was not rebuilt for this kernel, or Secure Boot rejects its signature.",
                 .fix = "Run modprobe nvidia, and if that fails read dmesg and dkms status."};
}

MaybeFinding deniedNode(const Evidence& evidence, const Error& error) {
  const auto& nodes = evidence.system.nodes;
  if (!isVague(error)) return std::nullopt;
  // A scheduler denies the GPUs of other jobs on purpose, so those count only if none is left.
  const bool anyGpuGranted = countGpuNodes(evidence.system, Access::granted) > 0;
  for (const DeviceNode& node : nodes) {
    if (node.access != Access::denied || (node.isOfGpu() && anyGpuGranted)) continue;
    Finding finding{.id = "node-denied",
                    .summary = fmt::format("This user may not open {}", node.path),
                    .seen = {fmt::format("{} exists, but reading and writing it is denied", node.path)},
                    .suspected = "The user is not in the node's group, or a scheduler or container granted no GPU.",
                    .fix = "Join the group that ls -l /dev/nvidia* shows, or request a GPU for the job."};
    if (node.path == "/dev/nvmap") {
      finding.suspected = "The user is not in the group that Jetson gives its GPU to.";
      finding.fix = "Join the group video, and log in again.";
    } else if (evidence.system.inContainer) {
      finding.fix +=
          " If this container had its GPUs before, restart it: a reload of systemd on the host takes them away.";
    }
    return finding;
  }
  return std::nullopt;
}

MaybeFinding hiddenByVariable(const Evidence& evidence, const Error& error) {
  if (error.driverError == cudaError::invalidDevice) return checkRejectedVariables(evidence.system.variables);
  if (error.driverError != cudaError::noDevice) return std::nullopt;
  return hiddenByVisibleDevices(evidence, 0);
}

MaybeFinding mixedVersions(const Evidence& evidence, const Error& error) {
  if (!isVague(error) || !showsVersionMismatch(evidence)) return std::nullopt;
  return explainVersionMismatch(evidence, error);
}

MaybeFinding missingNode(const Evidence& evidence, const Error& error) {
  const SystemEvidence& system = evidence.system;
  if (!isVague(error) || !usesPciDriver(system) || !system.moduleVersion) return std::nullopt;
  if (isContainerWithoutNodes(system)) {
    return Finding{.id = "node-missing",
                   .summary = "This container has no NVIDIA device nodes",
                   .seen = {"the host's kernel module is loaded, but /dev has none of its nodes"},
                   .suspected = "It was started without GPU access.",
                   .fix = std::string(gpuAccessAdvice)};
  }
  for (const std::string_view path : {"/dev/nvidiactl", "/dev/nvidia-uvm"}) {
    if (!hasNode(system, path, Access::missing)) continue;
    return Finding{
        .id = "node-missing",
        .summary = fmt::format("{} is missing", path),
        .seen = {fmt::format("the kernel module is loaded, but {} does not exist", path)},
        .fix = system.inContainer
                   ? "Run nvidia-modprobe -u -c 0 on the host, then start the container again with GPU access."
                   : "Run nvidia-modprobe -u -c 0 as root."};
  }
  return std::nullopt;
}

MaybeFinding emptyMig(const Evidence& evidence, const Error& error) {
  const auto& nvml = evidence.machine.nvml;
  if (!isVague(error) || !nvml || nvml->devices.empty()) return std::nullopt;
  const auto isEmptyMigGpu = [](const Record& device) {
    return device.get<bool>(field::migMode) == true &&
           !device.get<std::string>(field::uuid).value_or("").starts_with("MIG-");
  };
  if (!std::ranges::all_of(nvml->devices, isEmptyMigGpu)) return std::nullopt;
  if (evidence.system.migInstances > 0) {
    return Finding{.id = "mig-no-compute-instance",
                   .summary = "A MIG GPU instance exists, but it has no compute instance for CUDA to use",
                   .seen = {"the kernel module lists a GPU instance, and NVML lists no compute instance"},
                   .fix = "Create one with nvidia-smi mig -cci. In a container, also grant it the instance."};
  }
  return Finding{.id = "mig-empty",
                 .summary = "MIG mode is on, but there is no instance for CUDA to use",
                 .seen = {"NVML reports MIG mode on every GPU and lists no instance"},
                 .fix = "Create instances with nvidia-smi mig -cgi PROFILE -C, or turn MIG off."};
}

using Rule = MaybeFinding (*)(const Evidence&, const Error&);

constexpr Rule linuxRules[] = {stalled,    lostGpu,          noHardware,    otherDriverBound, ignoredAssignment,
                               stub,       noLibrary,        shadowedInWsl, unsupportedGpu,   noModule,
                               deniedNode, hiddenByVariable, mixedVersions, missingNode,      emptyMig};
constexpr Rule windowsRules[] = {stalled, lostGpu, noLibrary, hiddenByVariable};

}  // namespace

bool isMereAbsence(const Evidence& evidence, const Error& error) {
  if (error.status != Status::noGpu) return false;
  // Without any libcuda there is no driver, whatever the bus shows: an image build sees the GPUs of its host.
  if (lacksLibrary(error)) return evidence.system.libraries.empty();
  if (error.driverError == cudaError::stubLibrary) return true;
  const std::string_view cause = explainStartFailure(evidence, error).id;
  return cause == "no-hardware" || cause == "no-device" || cause == "visible-devices" || cause == "node-denied";
}

Finding explainStartFailure(const Evidence& evidence, const Error& error) {
  MaybeFinding finding;
  for (const Rule rule : isWindows(evidence) ? std::span<const Rule>(windowsRules) : linuxRules) {
    if (!finding) finding = rule(evidence, error);
  }
  if (!finding) finding = usualCauseOf(evidence, error);
  finding->seen.insert(finding->seen.begin(), error.what());
  return *finding;
}

}  // namespace cuquery
