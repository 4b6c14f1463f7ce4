#include "query/missed_gpus.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "diagnose/diagnosis.hpp"
#include "diagnose/health.hpp"
#include "diagnose/system_advice.hpp"
#include "driver/cuda_errors.hpp"
#include "fields/field_table.hpp"
#include "record/table.hpp"
#include "record/uuid.hpp"
#include "system/kernel_driver.hpp"
#include "system/process.hpp"

namespace cuquery {
namespace {

/// A scheduler denies the nodes of other jobs' GPUs. If CUDA has as many as it granted, none is missing.
bool hasAllThatCgroupGrants(std::size_t cudaCount) {
  std::size_t granted = 0;
  bool anyDenied = false;
  for (const DeviceNode& node : deviceNodes()) {
    if (!node.isOfGpu()) continue;
    if (node.access == DeviceNode::Access::granted) ++granted;
    if (node.access == DeviceNode::Access::denied) anyDenied = true;
  }
  return anyDenied && granted <= cudaCount;
}

/// Whether CUDA_VISIBLE_DEVICES asks for more GPUs than CUDA has, and this may be the first that it did not find.
/// The identity is null for a GPU that would not tell it.
bool isAskedForByVariable(const std::string& variable, std::size_t cudaCount, int nvmlCount, const Record* identity) {
  const Texts entries = visibleDeviceEntries(variable);
  if (entries.size() <= cudaCount) return false;
  const std::string& entry = entries[cudaCount];
  if (const auto ordinal = parseNatural(entry)) return *ordinal < nvmlCount;
  const auto named = Uuid::parse(entry);
  if (!named || named->kind.empty()) return false;
  if (identity == nullptr) return true;
  const auto actual = Uuid::parse(identity->get<std::string>(field::uuid).value_or(""));
  return actual && named->matches(*actual);
}

bool wouldBeOurs(const Record* identity, const NvmlAnswers& nvml, const Machine& cuda, const Selection& selection) {
  if (!selection.isEverything() && !cuda.error) {
    return !selection.isFoundIn(cuda.devices) && (identity == nullptr || selection.includes(*identity));
  }
  if (hasAllThatCgroupGrants(cuda.devices.size())) return false;
  const auto variables = cudaVariables();
  const auto visible = variables.find("CUDA_VISIBLE_DEVICES");
  return visible == variables.end() ||
         isAskedForByVariable(visible->second, cuda.devices.size(), nvml.gpuCount, identity);
}

/// Whether each of CUDA's selected GPUs is one that NVML has identified.
bool knowsEveryGpuOf(const Machine& cuda, const NvmlAnswers& nvml, const Selection& selection) {
  return std::ranges::all_of(cuda.devices, [&](const Record& gpu) {
    const bool failedNameless = gpu.error && joiningKeyOf(gpu).empty();
    return !selection.includes(gpu) || failedNameless || nvml.deviceFor(gpu) != nullptr;
  });
}

/// Whether CUDA should have every GPU that NVML has, and has fewer. MIG and MPS each choose for themselves.
bool hasTooFewGpus(const Machine& cuda, const NvmlAnswers& nvml, const Selection& selection) {
  if (cuda.error || std::ssize(cuda.devices) >= nvml.gpuCount) return false;
  if (!selection.isEverything() || cudaVariables().contains("CUDA_VISIBLE_DEVICES") || usesMps()) return false;
  const auto isInMigMode = [](const auto& entry) {
    return entry.second.identity.template get<bool>(field::migMode) == true;
  };
  const auto isOfMpsOrMig = [](const Record& gpu) {
    return gpu.get<bool>(field::mpsEnabled) == true || joiningKeyOf(gpu).starts_with("mig");
  };
  return std::ranges::none_of(nvml.devices, isInMigMode) && std::ranges::none_of(cuda.devices, isOfMpsOrMig);
}

std::optional<Error> failureOfUnidentified(const Error& error, const Plan& plan) {
  if (isFault(error)) return error;
  if (!plan.failsLostGpus() || error.cause == Cause::denied || isLack(error.cause)) return std::nullopt;
  // A GPU that has fallen off the bus often gives nothing better than "unknown error".
  const Error unopened(Status::driverFailed, Cause::gpuLost,
                       fmt::format("the driver cannot open it ({})", error.what()),
                       lookInLog(thisSystem.kind, driverLines) + ", and power-cycle the machine.");
  return lossOf(withoutValues(healthEvidence(), error)).value_or(unopened);
}

std::optional<Error> failureOfMissed(int index, const Machine& cuda, const NvmlAnswers& nvml, const Plan& plan) {
  if (nvml.unidentified.contains(index)) return failureOfUnidentified(nvml.unidentified.at(index), plan);
  const Record& reading = *nvml.devices.at({index, 0}).reading;
  if (reading.error && isFault(*reading.error)) return reading.error;
  if (!plan.failsLostGpus()) return std::nullopt;
  if (auto loss = lossOf(reading)) return loss;
  const auto isKnown = [&](const Record& gpu) { return nvml.deviceFor(gpu) != nullptr; };
  if (!hasTooFewGpus(cuda, nvml, plan.request.selection) || !std::ranges::all_of(cuda.devices, isKnown)) {
    return std::nullopt;
  }
  return Error(Status::driverFailed, Cause::notListed,
               fmt::format("NVML counts {} and CUDA {}, and no variable, cgroup or MIG mode hides this one",
                           counted(static_cast<std::size_t>(nvml.gpuCount), "GPU"), cuda.devices.size()),
               lookInLog(thisSystem.kind, driverLines) + ", and reset that GPU or reboot.");
}

}  // namespace

std::set<int> missedGpus(const NvmlAnswers& nvml, const Machine& cuda, const Selection& selection) {
  std::map<int, const Record*> unlisted;
  for (const auto& [place, device] : nvml.devices) {
    if (place.second == 0) unlisted[device.index] = &device.identity;
  }
  for (const Record& gpu : cuda.devices) {
    const NvmlAnswers::Device* device = selection.includes(gpu) ? nvml.deviceFor(gpu) : nullptr;
    if (device != nullptr) unlisted.erase(device->index);
  }
  // A GPU that would not tell NVML who it is may well be one that CUDA lists, which then carries its failure.
  if (knowsEveryGpuOf(cuda, nvml, selection)) {
    for (const auto& [index, error] : nvml.unidentified) unlisted[index] = nullptr;
  }
  std::set<int> missed;
  for (const auto& [index, identity] : unlisted) {
    if (wouldBeOurs(identity, nvml, cuda, selection)) missed.insert(index);
  }
  return missed;
}

void addMissedGpus(Machine& machine, const NvmlAnswers& nvml, const Plan& plan) {
  for (const int index : nvml.missed) {
    const std::optional<Error> failure = failureOfMissed(index, machine, nvml, plan);
    if (!failure) continue;
    machine.host.faults.push_back(
        {std::string(unlistedGpuSource), failure->about(fmt::format("nvidia-smi's GPU {}", index))});
    // To say that there is no GPU would let a script carry on without one.
    if (machine.error && machine.error->driverError == cudaError::noDevice) {
      machine.error->status = Status::driverFailed;
    }
  }
}

}  // namespace cuquery
