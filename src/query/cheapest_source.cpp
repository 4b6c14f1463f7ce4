#include "query/cheapest_source.hpp"

#include <algorithm>

#include "diagnose/diagnosis.hpp"
#include "fields/field_table.hpp"
#include "query/engine.hpp"
#include "query/fact_files.hpp"
#include "query/nvml_join.hpp"
#include "query/nvml_phases.hpp"
#include "query/probe_tasks.hpp"
#include "query/remembered.hpp"
#include "record/table.hpp"
#include "system/operating_system.hpp"
#include "system/process.hpp"

namespace cuquery {
namespace {

/// What was remembered of a healthier machine is dropped.
Machine askAndForgetOnFailure(Plan plan, const Isolation& isolation) {
  Machine machine = askDriver(std::move(plan), isolation);
  const auto hasFailed = [](const Record& device) { return device.error.has_value(); };
  if (machine.error || std::ranges::any_of(machine.devices, hasFailed)) remembered::noteFailure();
  return machine;
}

/// Facts that equal GPUs share hold for the first of them, however many there are. All else can change unseen by the
/// fingerprint, as when MIG mode takes one GPU away from CUDA.
bool dependsOnWhichGpus(const Request& request) {
  const bool isOfFirst =
      request.selection.isEverything() ? request.purpose == Purpose::kindsOfGpu : request.selection.isOnlyFirst();
  return !isOfFirst || !std::ranges::all_of(request.fields, remembered::isSharedByEqualGpus);
}

/// NVML's phases by themselves, for a survey whose machine already holds what CUDA said earlier.
void askNvmlAlone(Survey& survey, Batch<int> start) {
  finishNvmlStart(survey, std::move(start));
  finishNvmlListing(survey, beginNvmlListing(survey));
  readNvmlGpus(survey);
  compareEquals(survey);
  joinNvml(survey);
}

struct Recollection {
  Record evidence;  ///< The fingerprint, or why it could not be taken.
  std::optional<Machine> machine = {};
};

Recollection recall(const Request& request, const Isolation& isolation) {
  const bool needsNvml = dependsOnWhichGpus(request);
  Survey survey(needsNvml ? withInventory(planFor(request)) : Plan{}, isolation);
  Batch<int> nvmlStart = beginNvmlStart(survey);  // It runs while the fingerprint is taken.
  const Record evidence = survey.workers.run(ofProbe(TakeFingerprint{})).single();
  const auto fingerprint = evidence.get<std::string>(fingerprintField);
  std::optional<remembered::Memory> memory = fingerprint ? remembered::recall(*fingerprint, request) : std::nullopt;
  if (!memory) return {evidence};
  if (!needsNvml) return {evidence, std::move(memory->machine)};
  if (memory->inventory.empty()) return {evidence};

  survey.machine = std::move(memory->machine);
  askNvmlAlone(survey, std::move(nvmlStart));
  if (remembered::inventoryText(survey.machine) != memory->inventory) return {evidence};
  return {evidence, std::move(survey.machine)};
}

/// Whether CUDA's variables neither hide a GPU nor would be rejected.
bool variablesLeaveEveryGpu() {
  const auto variables = cudaVariables();
  return !variables.contains("CUDA_VISIBLE_DEVICES") && !checkRejectedVariables(variables);
}

/// NVML knows the capability too. That settles the question if all GPUs are alike and nothing speaks against CUDA.
std::optional<Machine> capabilityFromNvml(const Request& request, const Isolation& isolation) {
  if (request.fields != FieldList{&field::computeCapability} || dependsOnWhichGpus(request) ||
      !variablesLeaveEveryGpu() || remembered::hasSeenFailure()) {
    return std::nullopt;
  }
  Survey survey(withInventory(planFor({})), isolation);
  Batch<int> libraryCheck(survey.workers);  // It runs while NVML starts.
  libraryCheck.add(0, ofProbe(FindUsableLibrary{}));
  askNvmlAlone(survey, beginNvmlStart(survey));
  const Record library = std::move(libraryCheck.finish().at(0)).single();
  if (!library.get<std::string>(field::libcudaPath)) return std::nullopt;
  const NvmlInventory& inventory = *survey.machine.nvml;
  if (!inventory.isComplete || inventory.devices.empty()) return std::nullopt;
  const Cell& capability = inventory.devices.front().at(field::computeCapability);
  const auto isWholeAndAlike = [&](const Record& gpu) {
    return gpu.get<bool>(field::migMode) == false && gpu.at(field::computeCapability).value == capability.value;
  };
  if (!capability.available() || !std::ranges::all_of(inventory.devices, isWholeAndAlike)) return std::nullopt;
  return Machine{.host = library, .devices = {{{{&field::index, 0}, capability}}}};
}

Plan planForRemembering(const Request& request) {
  Plan plan = planFor({.fields = unionOf({remembered::everyFact(), request.fields}), .selection = request.selection});
  plan.triesOtherGpus = true;
  return dependsOnWhichGpus(request) ? withInventory(plan) : plan;
}

}  // namespace

Machine askCheapestSource(const Request& request, const Isolation& isolation) {
  if (!thisSystem.canRememberFacts) return askDriver(planFor(request), isolation);
  if (!remembered::canAnswer(request)) return askAndForgetOnFailure(planFor(request), isolation);

  auto [evidence, machine] = recall(request, isolation);
  if (machine) return std::move(*machine);
  if (evidence.error && evidence.error->cause == Cause::hung) {
    remembered::noteFailure();
    return {.error = explained(*evidence.error)};
  }
  const auto fingerprint = evidence.get<std::string>(fingerprintField);
  if (!fingerprint) return askAndForgetOnFailure(planFor(request), isolation);

  machine = capabilityFromNvml(request, isolation);
  if (!machine) machine = askAndForgetOnFailure(planForRemembering(request), isolation);
  remembered::store(*fingerprint, *machine);
  return std::move(*machine);
}

}  // namespace cuquery
