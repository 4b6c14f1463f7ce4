#pragma once

#include <vector>

#include "diagnose/diagnosis.hpp"

namespace cuquery {

inline constexpr std::string_view gpuAccessAdvice =
    "Start it with --gpus all (Docker), --nv (Apptainer), or an nvidia.com/gpu limit and NVIDIA's runtime class "
    "(Kubernetes).";

// The groups of rules that `diagnose` puts together.

/// The usual cause of an error of cuInit, where no evidence points to another.
Finding usualCauseOf(const Evidence& evidence, const Error& error);

/// The same for Windows, and why it has no nvcuda.dll.
Finding usualCauseOnWindows(const Evidence& evidence, const Error& error);
Finding missingLibraryOnWindows();

/// The driver ran out of memory, and not of a GPU's.
Finding lackOfHostMemory(const Evidence& evidence, std::string summary);

/// Why no libcuda was found.
Finding explainMissingLibrary(const SystemEvidence& system);

/// Whether NVML or the name of the loaded libcuda shows that the driver's parts differ in version.
bool showsVersionMismatch(const Evidence& evidence);

/// Which of the driver's parts is out of step, after error 803 or 804 or where `showsVersionMismatch` holds.
Finding explainVersionMismatch(const Evidence& evidence, const Error& error);

/// What the driver waits for when it gives error 802.
Finding explainNotReady(const Evidence& evidence);

/// The entry of CUDA_VISIBLE_DEVICES that hides GPUs, held against those that the machine has.
MaybeFinding hiddenByVisibleDevices(const Evidence& evidence, std::size_t deviceCount);

/// A toolkit that does not suit the driver.
MaybeFinding toolkitNewerThanDriver(const Evidence& evidence);

/// A toolkit that has dropped a GPU, or one from before it.
MaybeFinding toolkitDroppedGpu(const Evidence& evidence);
MaybeFinding toolkitOlderThanGpu(const Evidence& evidence);

/// A GPU on the bus that this kernel module or driver branch does not support.
MaybeFinding wrongDriverForGpu(const Evidence& evidence);

/// GPUs that CUDA does not list and that NVML calls lost.
MaybeFinding unlistedGpus(const Evidence& evidence);

/// What is wrong with a host as a whole, whether or not CUDA starts on it.
std::vector<Finding> hostFindings(const Evidence& evidence);

/// The health of the GPUs, their tenants, and what else is worth knowing about them.
std::vector<Finding> healthFindings(const Machine& machine);

/// What the health findings read.
FieldList healthFindingFields();

}  // namespace cuquery
