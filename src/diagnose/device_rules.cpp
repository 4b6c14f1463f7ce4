#include "diagnose/rules.hpp"
#include "driver/cuda_errors.hpp"
#include "fields/field_table.hpp"
#include "fields/subjects.hpp"

namespace cuquery {
namespace {

const std::string disableJit = "CUDA_DISABLE_PTX_JIT";

Finding jitIsOff(const Evidence& evidence) {
  Finding finding{.id = "jit-disabled",
                  .summary = disableJit + " keeps the driver from compiling the test kernel",
                  .fix = "Unset it. Programs that hold machine code for this GPU run in spite of it."};
  const auto variable = evidence.system.variables.find(disableJit);
  if (variable != evidence.system.variables.end()) {
    finding.seen.push_back(describeVariable(disableJit, variable->second));
  }
  return finding;
}

/// Where a setting or the kind of GPU explains the error.
MaybeFinding byCircumstance(const Evidence& evidence, const Record& device, const std::string& gpu) {
  const std::string mode = device.get<std::string>(field::computeMode).value_or("");
  const int code = device.error->driverError;
  if (device.error->status == Status::timedOut) {
    return Finding{.id = "gpu-hang",
                   .summary = gpu + " is not answering",
                   .fix = "Look for Xid lines in dmesg, and reset the GPU or reboot."};
  }
  if (mode == "prohibited") {
    return Finding{.id = "compute-prohibited",
                   .summary = gpu + " is set to refuse all CUDA work",
                   .seen = {"its compute mode is prohibited"},
                   .fix = "An administrator can allow it with nvidia-smi -c DEFAULT."};
  }
  if (cudaError::isOfMps(code)) return usualCauseOf(evidence, *device.error);
  const bool isRefused = code == cudaError::notSupported || code == cudaError::deviceUnavailable;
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
  Finding busy{.id = "gpu-busy",
               .summary = gpu + " is busy or unavailable",
               .seen = device.get<Texts>(field::processes).value_or(Texts{}),
               .fix = "Wait for the processes that hold it, or choose another GPU."};
  if (!mode.empty()) busy.seen.push_back("its compute mode is " + mode);
  if (isExclusive) busy.suspected = "It is in exclusive-process mode, and another process holds it.";
  if (!isExclusive) busy.fix += " If there are none, reset it.";
  return busy;
}

Finding byErrorNumber(const Evidence& evidence, const Record& device, const std::string& gpu) {
  switch (device.error->driverError) {
    case cudaError::outOfMemory:
      return {.id = "gpu-full",
              .summary = gpu + " has too little free memory for a context",
              .seen = device.get<Texts>(field::processes).value_or(Texts{}),
              .fix = "Wait for the processes that hold its memory, or choose another GPU."};
    case cudaError::eccUncorrectable:
      return {.id = "gpu-ecc",
              .summary = gpu + " has an uncorrectable memory error",
              .fix = "Reset it with nvidia-smi -r, and replace it if the error returns."};
    case cudaError::jitDisabled: return jitIsOff(evidence);
    case cudaError::noKernelImage:
      if (evidence.system.variables.contains(disableJit)) return jitIsOff(evidence);
      return {.id = "no-kernel-image",
              .summary = "The driver found no code that " + gpu + " can run",
              .fix = "For a program of your own, run cuquery compat on it."};
    case cudaError::ptxTooNew:
      return {.id = "ptx-too-new",
              .summary = "The driver is too old for the PTX it was given",
              .fix = "Upgrade the driver."};
    case cudaError::jitCompilerNotFound:
      return {.id = "no-jit",
              .summary = "The driver's PTX compiler is missing",
              .fix = "Install libnvidia-ptxjitcompiler of the driver's version."};
    default:
      return {.id = "gpu-failed",
              .summary = gpu + " failed",
              .fix = "Look for Xid lines in dmesg. If there are any, reset the GPU or reboot."};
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
