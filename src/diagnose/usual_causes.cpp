#include <fmt/format.h>

#include "base/text.hpp"
#include "diagnose/observations.hpp"
#include "diagnose/rules.hpp"
#include "driver/cuda_errors.hpp"

// What an error of the driver usually means, less the causes that the evidence rules out.
namespace cuquery {
namespace {

const std::string readDmesg = "Look for NVRM and Xid lines in dmesg.";

Finding outOfMemory(const Evidence& evidence) {
  const SystemEvidence& system = evidence.system;
  if (system.inWsl && !system.addressSpaceLimit && nvmlUuids(evidence.machine).size() != 1) {
    return {.id = "wsl-many-gpus",
            .summary = "The driver ran out of memory as it started on WSL",
            .suspected = "WSL cannot start this many GPUs at once.",
            .fix = "Make fewer GPUs visible with CUDA_VISIBLE_DEVICES."};
  }
  return lackOfHostMemory(evidence, "The driver ran out of memory as it started");
}

Finding notInitialized(const Evidence& evidence) {
  const SystemEvidence& system = evidence.system;
  Finding finding{.id = "init-failed", .summary = "The driver failed to initialise", .fix = readDmesg};
  if (system.hmmDisabled) finding.seen.push_back(fmt::format("uvm_disable_hmm is {}", *system.hmmDisabled ? 1 : 0));
  // Only the open module has HMM, and NVML does not depend on it.
  const bool mayUseHmm = system.hmmDisabled == false && system.moduleKind != ModuleKind::proprietary;
  const bool nvmlFailsToo = whyNvmlIsAbsent(evidence.machine) == Cause::callFailed;
  if (nvmlFailsToo) {
    finding.seen.emplace_back(evidence.machine.nvml->whyAbsent->what());
  } else if (mayUseHmm || !system.wasGathered) {
    finding.suspected = "If nvidia-smi works, HMM in nvidia_uvm is the usual cause.";
    finding.fix = "Reload nvidia_uvm with uvm_disable_hmm=1.";
  } else if (system.hmmDisabled.has_value()) {
    finding.suspected = "nvidia_uvm could not set itself up.";
    finding.fix = "Read dmesg for lines from nvidia_uvm, and reload that module.";
  }
  return finding;
}

Finding noDevice(const Evidence& evidence) {
  const SystemEvidence& system = evidence.system;
  Finding finding{.id = "no-device", .summary = "The driver sees no GPU that it can use", .fix = readDmesg};
  const std::size_t listed = nvmlUuids(evidence.machine).size();
  const std::size_t nodes = countGpuNodes(system, DeviceNode::Access::granted);
  if (listed > 0) {
    finding.seen.push_back("NVML lists " + counted(listed, "device"));
  } else if (nodes > 0) {
    finding.seen.push_back("this user may open the nodes of " + counted(nodes, "GPU"));
    finding.suspected = "The GPU failed to start, or the driver does not support it.";
  } else {
    finding.suspected = "No GPU was granted to this job or container, or the driver does not support it.";
    finding.fix = "Compare with nvidia-smi -L on the host, and look for NVRM lines in dmesg.";
  }
  return finding;
}

/// The mistakes that can be seen in the variables have been ruled out before.
Finding invalidDevice(const SystemEvidence& system) {
  Finding finding{.id = "invalid-device", .summary = "The driver rejects its list of GPUs"};
  if (!system.wasGathered) {
    finding.suspected =
        "CUDA_VISIBLE_DEVICES names one GPU twice, CUDA_DEVICE_ORDER is wrong, or a GPU failed to start.";
    finding.fix = "Unset both variables and try again.";
  } else if (visibleDeviceEntries(variableOf(system, "CUDA_VISIBLE_DEVICES").value_or("")).size() > 1) {
    finding.suspected = "CUDA_VISIBLE_DEVICES names one GPU in two ways, or a GPU failed to start.";
    finding.fix = "Unset it and try again. " + readDmesg;
  } else {
    finding.suspected = "A GPU failed to start.";
    finding.fix = readDmesg;
  }
  return finding;
}

Finding refusedCall(const SystemEvidence& system) {
  Finding finding{.id = "system-call-refused",
                  .summary = "The operating system refused a call of the driver",
                  .fix = "Run the program under strace -f to see which call fails, and read dmesg."};
  const bool isConfined = system.inSandbox || system.inContainer;
  if (isConfined) finding.suspected = "The sandbox that this runs in forbids it.";
  if (isConfined || !system.wasGathered) {
    finding.fix =
        "Try outside any sandbox. If it works there, let the sandbox use /dev/nvidia*, /proc, /sys and Unix sockets.";
  }
  return finding;
}

Finding unknownError(const SystemEvidence& system) {
  Finding finding{.id = "unknown-error", .summary = "The driver failed without saying why"};
  if (system.onTegra) {
    const bool hasAccess = hasNode(system, "/dev/nvmap", DeviceNode::Access::granted);
    finding.fix = hasAccess ? "Read dmesg." : "Check that the user is in the group video, and read dmesg.";
  } else if (system.inWsl) {
    finding.fix = "Run wsl --shutdown, and update the driver in Windows.";
  } else {
    if (system.hasSuspended == true) finding.seen.emplace_back("the machine has been suspended since it booted");
    finding.suspected = system.hasSuspended == false ? "nvidia_uvm or a GPU is in a bad state."
                                                     : "nvidia_uvm is in a bad state, as it often is after a suspend.";
    finding.fix =
        readDmesg + " Stop CUDA programs, then run rmmod nvidia_uvm and modprobe nvidia_uvm on the host, or reboot.";
  }
  return finding;
}

Finding refusedByMps(const SystemEvidence& system) {
  Finding finding{.id = "mps",
                  .summary = "The MPS daemon does not serve this client",
                  .fix = "Read its log, which says if it has too many clients. Restart nvidia-cuda-mps-control."};
  const std::string name = "CUDA_MPS_PIPE_DIRECTORY";
  if (const auto directory = variableOf(system, name)) {
    finding.seen.push_back(describeVariable(name, *directory));
    finding.fix += fmt::format(" Check that it uses the same {}.", name);
  }
  return finding;
}

}  // namespace

Finding lackOfHostMemory(const Evidence& evidence, std::string summary) {
  const SystemEvidence& system = evidence.system;
  Finding finding{.id = "host-memory",
                  .summary = std::move(summary),
                  .suspected = "The host is short of memory that can be pinned, or a limit on this job is too low.",
                  .fix = "Free some of the host's memory, or raise the job's memory limit and ulimit -l."};
  if (isWindows(evidence)) {
    finding.suspected = "The host is short of memory, or its paging file is too small.";
    finding.fix = "Close other programs, or let Windows manage the size of the paging file.";
  } else if (system.addressSpaceLimit) {
    finding.seen.push_back(fmt::format("ulimit -v is {}", *system.addressSpaceLimit / 1024));
    finding.suspected = "The limit on address space is too low: CUDA reserves far more than it uses.";
    finding.fix = "Lift it with ulimit -v unlimited, or in the scheduler.";
  }
  return finding;
}

Finding usualCauseOf(const Evidence& evidence, const Error& error) {
  const SystemEvidence& system = evidence.system;
  if (isWindows(evidence)) return usualCauseOnWindows(evidence, error);
  if (cudaError::isOfMps(error.driverError)) return refusedByMps(system);
  if (error.driverError == cudaError::notFound && system.inWsl && system.inContainer) {
    return {.id = "wsl-container-toolkit",
            .summary = "The driver cannot find a part of itself in this container on WSL",
            .suspected = "The container toolkit is too old to mount the libnvdxgdmal that this driver needs.",
            .fix = "Update NVIDIA's container toolkit, or Docker Desktop."};
  }
  switch (error.driverError) {
    case cudaError::outOfMemory: return outOfMemory(evidence);
    case cudaError::notInitialized: return notInitialized(evidence);
    case cudaError::insufficientDriver:
      return {.id = "broken-library",
              .summary = "libcuda.so.1 was found, but it or a library that it needs cannot be loaded",
              .seen = libraryEvidence(system),
              .fix = "Run ldd on it to see what is missing, or reinstall the driver."};
    case cudaError::noDevice: return noDevice(evidence);
    case cudaError::invalidDevice: return invalidDevice(system);
    case cudaError::operatingSystem: return refusedCall(system);
    case cudaError::systemNotReady: return explainNotReady(evidence);
    case cudaError::driverMismatch:
    case cudaError::compatUnsupported: return explainVersionMismatch(evidence, error);
    case cudaError::unknown: return unknownError(system);
    default:
      return {.id = "driver-failed", .summary = "The driver failed", .seen = libraryEvidence(system), .fix = readDmesg};
  }
}

}  // namespace cuquery
