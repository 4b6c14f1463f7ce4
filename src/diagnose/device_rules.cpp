#include <fmt/format.h>

#include "diagnose/observations.hpp"
#include "diagnose/rules.hpp"
#include "driver/cuda_errors.hpp"
#include "fields/field_table.hpp"
#include "fields/subjects.hpp"
#include "record/spelling.hpp"

namespace cuquery {
namespace {

const std::string disableJit = "CUDA_DISABLE_PTX_JIT";

Finding jitIsOff(const Evidence& evidence) {
  Finding finding{.id = "jit-disabled",
                  .summary = disableJit + " keeps the driver from compiling the test kernel",
                  .fix = "Unset it. Programs that hold machine code for this GPU run in spite of it."};
  if (const auto value = variableOf(evidence.system, disableJit)) {
    finding.seen.push_back(describeVariable(disableJit, *value));
  }
  return finding;
}

Finding busy(const Evidence& evidence, const Record& device, const std::string& gpu, const std::string& mode) {
  const auto processes = device.get<Texts>(field::processes);
  const bool seemsIdle = processes && processes->empty();
  Finding finding{.id = "gpu-busy",
                  .summary = gpu + " is busy or unavailable",
                  .seen = seemsIdle ? Texts{"NVML lists no process on it"} : processes.value_or(Texts{}),
                  .fix = "Wait for the processes that hold it, or choose another GPU."};
  if (!mode.empty()) finding.seen.push_back("its compute mode is " + mode);
  if (mode.starts_with("exclusive")) {
    finding.suspected = "It is in exclusive-process mode, and another process holds it.";
    if (seemsIdle) finding.suspected += " That one cannot be seen from here, or has just started.";
  } else if (seemsIdle) {
    finding.fix = "Try again. " + lookInLog(evidence) + " if it stays so, and reset it.";
  } else if (!processes) {
    finding.fix = "Look in nvidia-smi for processes that hold it. Wait for them, or reset it if there are none.";
  }
  return finding;
}

/// The driver has one error for the memory of the GPU and that of the host.
Finding outOfMemory(const Evidence& evidence, const Record& device, const std::string& gpu) {
  constexpr std::int64_t roomForContext = std::int64_t{1} << 30;
  const Texts processes = device.get<Texts>(field::processes).value_or(Texts{});
  const auto freeBytes = device.get<std::int64_t>(field::freeMem);
  if (device.get<bool>(field::integrated) == true) {
    return lackOfHostMemory(evidence,
                            fmt::format("The driver ran out of the memory that {} shares with the host", gpu));
  }
  if (!freeBytes) {
    return {
        .id = "out-of-memory",
        .summary = fmt::format("The driver ran out of memory, either that of {} or the host's", gpu),
        .seen = processes,
        .fix = isWindows(evidence)
                   ? "See which is short in Task Manager."
                   : "See which is short with nvidia-smi and free, and check the job's memory limit and ulimit -v."};
  }
  const std::string amount = readableText(device.at(field::freeMem));
  if (*freeBytes >= roomForContext) {
    return lackOfHostMemory(evidence,
                            fmt::format("{} has {} free, so it is probably host memory that ran out", gpu, amount));
  }
  Finding finding{.id = "gpu-full",
                  .summary = gpu + " has too little free memory for a context",
                  .seen = processes,
                  .fix = "Wait for the processes that hold its memory, or choose another GPU."};
  finding.seen.push_back(fmt::format("it has {} free", amount));
  return finding;
}

Finding noCompiler(const Evidence& evidence) {
  Finding finding{.id = "no-jit",
                  .summary = "The driver's PTX compiler is missing",
                  .seen = libraryEvidence(evidence.system),
                  .fix = "Install libnvidia-ptxjitcompiler of the driver's version."};
  if (isWindows(evidence)) {
    finding.fix = "Install NVIDIA's driver again.";
  } else if (loadedCompatLibrary(evidence)) {
    finding.fix =
        "Put the whole compat directory in LD_LIBRARY_PATH, since its libcuda needs the libnvidia-ptxjitcompiler "
        "beside it.";
  } else if (evidence.system.inContainer) {
    finding.fix =
        "Mount the host's libnvidia-ptxjitcompiler beside libcuda, as NVIDIA's container toolkit does. If the host "
        "lacks it, install that of the driver's version.";
  }
  finding.fix += " Programs that hold machine code for this GPU run without it.";
  return finding;
}

/// Where a setting or the kind of GPU explains the error.
MaybeFinding byCircumstance(const Evidence& evidence, const Record& device, const std::string& gpu) {
  const std::string mode = device.get<std::string>(field::computeMode).value_or("");
  const int code = device.error->driverError;
  if (device.error->status == Status::timedOut) {
    return Finding{.id = "gpu-hang",
                   .summary = gpu + " is not answering",
                   .fix = lookInLog(evidence) + ", and reset the GPU or reboot."};
  }
  const bool isRefused = code == cudaError::notSupported || code == cudaError::deviceUnavailable;
  // The mode explains a refusal, but not an error that names another cause.
  if (mode == "prohibited" && (isRefused || code == cudaError::invalidDevice || code == cudaError::unknown)) {
    return Finding{.id = "compute-prohibited",
                   .summary = gpu + " is set to refuse all CUDA work",
                   .seen = {"its compute mode is prohibited"},
                   .fix = "An administrator can allow it with nvidia-smi -c DEFAULT."};
  }
  if (cudaError::isOfMps(code) || code == cudaError::systemNotReady) return usualCauseOf(evidence, *device.error);
  const bool isVirtual = device.get<std::string>(field::virtualizationMode) == "vgpu";
  const bool isExclusive = mode.starts_with("exclusive");
  if (code == cudaError::notLicensed || (isRefused && isVirtual && !isExclusive)) {
    return Finding{.id = "vgpu-refused",
                   .summary = gpu + " is a vGPU that does not allow this CUDA work",
                   .suspected = "It has no licence, or its profile is not one for compute.",
                   .fix = "Read the licence's state in nvidia-smi -q, and ask for a C or Q profile."};
  }
  // Before CUDA 11.7 a GPU that was taken gave "invalid device".
  if (code != cudaError::deviceUnavailable && !(code == cudaError::invalidDevice && isExclusive)) return std::nullopt;
  return busy(evidence, device, gpu, mode);
}

Finding byErrorNumber(const Evidence& evidence, const Record& device, const std::string& gpu) {
  switch (device.error->driverError) {
    case cudaError::outOfMemory: return outOfMemory(evidence, device, gpu);
    case cudaError::eccUncorrectable:
      return {.id = "gpu-ecc",
              .summary = gpu + " has an uncorrectable memory error",
              .fix = "Reset it with nvidia-smi -r or reboot, and replace it if the error returns."};
    case cudaError::jitDisabled: return jitIsOff(evidence);
    case cudaError::noKernelImage:
      if (variableOf(evidence.system, disableJit).value_or("0") != "0") return jitIsOff(evidence);
      return {.id = "no-kernel-image",
              .summary = "The driver found no code that " + gpu + " can run",
              .fix = "For a program of your own, run cuquery compat on it."};
    case cudaError::ptxTooNew:
      return {.id = "ptx-too-new",
              .summary = "The driver is too old for the PTX it was given",
              .fix = "Upgrade the driver."};
    case cudaError::jitCompilerNotFound: return noCompiler(evidence);
    default:
      return {.id = "gpu-failed",
              .summary = gpu + " failed",
              .fix = lookInLog(evidence) + ". If there are any, reset the GPU or reboot."};
  }
}

}  // namespace

Finding explainDeviceFailure(const Evidence& evidence, const Record& device) {
  MaybeFinding finding = byCircumstance(evidence, device, gpuName(device));
  if (!finding) finding = byErrorNumber(evidence, device, gpuName(device));
  finding->seen.insert(finding->seen.begin(), device.error->what());
  return *finding;
}

}  // namespace cuquery
