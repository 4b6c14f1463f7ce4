#pragma once

#include "diagnose/diagnosis.hpp"
#include "diagnose/system_advice.hpp"

// What several rules read from the evidence.
namespace cuquery {

/// The libraries and the module that were found, as lines for `Finding::seen`.
Texts libraryEvidence(const SystemEvidence& system);

/// The driver's version that a libcuda is named after. Those of WSL and Tegra have none.
std::optional<Version> versionOfLibrary(std::string_view path);

std::optional<Version> versionOfModule(const SystemEvidence& system);

/// Whether the loaded libcuda is that of a forward-compatibility package.
bool loadedCompatLibrary(const Evidence& evidence);

inline bool isWindows(const Evidence& evidence) { return osOf(evidence.machine) == OperatingSystem::windows; }

inline std::string lookInLog(const Evidence& evidence, LogEntries entries = {}) {
  return lookInLog(osOf(evidence.machine), entries);
}

/// WSL and Tegra have neither the usual module nor its nodes.
bool usesPciDriver(const SystemEvidence& system);

bool hasNode(const SystemEvidence& system, std::string_view path, DeviceNode::Access access);

std::size_t countGpuNodes(const SystemEvidence& system, DeviceNode::Access access);

/// A container that was given none of the driver's nodes.
bool isContainerWithoutNodes(const SystemEvidence& system);

std::optional<std::string> variableOf(const SystemEvidence& system, const std::string& name);

/// Whether NVIDIA_DRIVER_CAPABILITIES leaves out `compute` or `utility`, both of which are the default.
bool lacksDriverCapability(const SystemEvidence& system, std::string_view capability);

/// The UUID of each GPU and MIG instance that NVML lists; none if it was not asked.
Texts nvmlUuids(const Machine& machine);

/// Why NVML would not start.
std::optional<Cause> whyNvmlIsAbsent(const Machine& machine);

/// How many GPUs CUDA could count if no variable hid any. Nothing if the evidence does not tell.
std::optional<std::size_t> countReachableGpus(const Evidence& evidence);

}  // namespace cuquery
