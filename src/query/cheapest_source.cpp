#include "query/cheapest_source.hpp"

#include <algorithm>

#include "driver/fingerprint.hpp"
#include "driver/system.hpp"
#include "fields/field_table.hpp"
#include "query/engine.hpp"
#include "query/nvml_survey.hpp"
#include "query/remembered.hpp"
#include "record/table.hpp"

namespace cuquery {
namespace {

constexpr Field fingerprintField{.name = "fingerprint", .type = Type::text};

/// The files that these read can block on a wedged driver, so each is a task with a deadline.
Service evidenceService(const Field& field, std::optional<std::string> (*read)()) {
  const auto perform = [&field, read](const Task& /*task*/) {
    return std::vector{Record{{{&field, valueOr(read(), "in doubt")}}}};
  };
  return {.subject = "the driver", .vocabulary = {&field}, .perform = perform};
}

Answer readFingerprint(const Isolation& isolation) {
  const std::unique_ptr<Runner> runner = startRunner(isolation);
  return runner->await(runner->open(evidenceService(fingerprintField, machineFingerprint)), {});
}

/// What was remembered of a healthier machine is dropped.
Machine askAndForgetOnFailure(const Request& request, const Isolation& isolation) {
  Machine machine = askDriver(request, isolation);
  const auto hasFailed = [](const Record& device) { return device.error.has_value(); };
  if (!machine.error && std::ranges::none_of(machine.devices, hasFailed)) return machine;
  remembered::forgetAll();
  // Where there is no driver, nothing needs to be written.
  if (kernelModuleVersion()) remembered::noteFailure();
  return machine;
}

/// Facts that equal GPUs share hold for the first of them, however many there are. All else can change unseen by the
/// fingerprint, as when MIG mode takes one GPU away from CUDA.
bool dependsOnWhichGpus(const Request& request) {
  const bool isOfFirst = request.selection.isEverything() ? request.ignoresGpuCount : request.selection.isOnlyFirst();
  return !isOfFirst || !std::ranges::all_of(request.fields, remembered::isSharedByEqualGpus);
}

Request withInventory(Request request) {
  request.takesInventory = true;
  return request;
}

std::optional<Machine> recall(const std::string& fingerprint, const Request& request, const Isolation& isolation) {
  std::optional<remembered::Memory> memory = remembered::recall(fingerprint, request);
  if (!memory) return std::nullopt;
  if (!dependsOnWhichGpus(request)) return std::move(memory->machine);
  if (memory->inventory.empty()) return std::nullopt;
  Machine machine = askNvmlAlone(std::move(memory->machine), withInventory(request), isolation);
  return remembered::inventoryText(machine) == memory->inventory ? std::optional(std::move(machine)) : std::nullopt;
}

/// NVML knows the capability too. That settles the question if all GPUs are alike and nothing speaks against CUDA.
std::optional<Machine> capabilityFromNvml(const Request& request, const Isolation& isolation) {
  if (request.fields != FieldList{&field::computeCapability} || dependsOnWhichGpus(request) ||
      !variablesLeaveEveryGpu() || remembered::hasSeenFailure()) {
    return std::nullopt;
  }
  // The library is looked at while NVML starts.
  const std::unique_ptr<Runner> runner = startRunner(isolation);
  TaskQueue& queue = runner->open(evidenceService(field::libcudaPath, libraryThatWouldStart));
  Answer library;
  queue.submit({}, [&](Answer answer) { library = std::move(answer); });
  const Request inventoryRequest = withInventory({});
  NvmlSurvey nvml(inventoryRequest, *runner);
  runner->runUntil([&] { return queue.isIdle() && nvml.isDone(); });
  const NvmlInventory inventory = nvml.inventory();

  if (library.error || !library.records.front().cells.front().available()) return std::nullopt;
  if (!inventory.isComplete || inventory.devices.empty()) return std::nullopt;
  const Cell& capability = inventory.devices.front().at(field::computeCapability);
  const auto isWholeAndAlike = [&](const Record& gpu) {
    return gpu.get<bool>(field::migMode) == false && gpu.at(field::computeCapability).value == capability.value;
  };
  if (!capability.available() || !std::ranges::all_of(inventory.devices, isWholeAndAlike)) return std::nullopt;
  return Machine{.host = library.records.front(), .devices = {{{{&field::index, 0}, capability}}}};
}

}  // namespace

Machine askCheapestSource(const Request& request, const Isolation& isolation) {
  if (!remembered::canAnswer(request)) return askAndForgetOnFailure(request, isolation);

  const Answer evidence = readFingerprint(isolation);
  if (evidence.error && evidence.error->status == Status::timedOut) {
    remembered::forgetAll();
    return {.error = explained(*evidence.error)};
  }
  const auto fingerprint = evidence.error ? std::nullopt : evidence.records.front().get<std::string>(fingerprintField);
  if (!fingerprint) return askAndForgetOnFailure(request, isolation);
  if (auto machine = recall(*fingerprint, request, isolation)) return std::move(*machine);

  std::optional<Machine> machine = capabilityFromNvml(request, isolation);
  if (!machine) {
    machine = askAndForgetOnFailure({.fields = unionOf({remembered::everyFact(), request.fields}),
                                     .selection = request.selection,
                                     .takesInventory = dependsOnWhichGpus(request),
                                     .triesOtherGpus = true},
                                    isolation);
  }
  remembered::store(*fingerprint, *machine);
  return std::move(*machine);
}

}  // namespace cuquery
