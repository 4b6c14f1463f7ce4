#include "query/engine.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "diagnose/diagnosis.hpp"
#include "fields/field_table.hpp"
#include "query/bench_survey.hpp"
#include "query/cuda_survey.hpp"
#include "query/nvml_survey.hpp"

namespace cuquery {
namespace {

std::string hintFrom(const Finding& finding) {
  return finding.summary + ". 'cuquery doctor' shows the evidence and the fix.";
}

void explainFailures(Machine& machine) {
  const auto lacksCause = [](const Record& device) { return device.error && device.error->hint.empty(); };
  if (!machine.error && std::ranges::none_of(machine.devices, lacksCause)) return;

  const SystemEvidence system = systemOf(machine);
  if (machine.error) machine.error->hint = hintFrom(explainStartFailure({machine, system}, *machine.error));
  for (Record& device : machine.devices) {
    if (lacksCause(device)) device.error->hint = hintFrom(explainDeviceFailure({machine, system}, device));
  }
}

}  // namespace

Machine askDriver(const Request& asked, const std::optional<Isolation>& isolation) {
  const Request request = needsMeasuring(asked) ? widenedForMeasuring(asked) : asked;
  // Each source gets a process of its own. There NVML overlaps with cuInit; on a second thread it does not.
  const std::unique_ptr<Runner> runner = startRunner(isolation);
  std::optional<NvmlSurvey> nvml;
  CudaSurvey cuda(request, *runner, [&](const Record& device) {
    if (nvml) nvml->readAlso(device);
  });
  if (NvmlSurvey::isNeededFor(request)) nvml.emplace(request, *runner);

  runner->runUntil([&] { return cuda.isSettled() && (!nvml || nvml->isSettled()); });
  if (nvml) nvml->readMissed(cuda.machineSoFar());
  cuda.readContexts();
  runner->runUntil([&] { return cuda.isDone() && (!nvml || nvml->isDone()); });

  Machine machine = cuda.takeMachine();
  if (nvml) nvml->joinInto(machine);
  if (needsMeasuring(request)) {
    measure(machine, request, *runner, cuda.queue());
  } else {
    markUnmeasured(machine, request);
  }
  explainFailures(machine);
  return machine;
}

Machine askNvmlAlone(Machine remembered, const Request& request, const Isolation& isolation) {
  const std::unique_ptr<Runner> runner = startRunner(isolation);
  NvmlSurvey nvml(request, *runner);
  for (const Record& device : remembered.devices) {
    if (request.selection.includes(device)) nvml.readAlso(device);
  }
  runner->runUntil([&] { return nvml.isDone(); });
  nvml.joinInto(remembered);
  return remembered;
}

int findOrdinal(std::string_view spelling) {
  const Request request{.selection = Selection({std::string(spelling)})};
  Machine machine = askDriver(request, std::nullopt);
  if (machine.error) throw Error(*machine.error);
  keepSelected(machine, request.selection);
  if (machine.devices.size() != 1) {
    throw Error(Status::badInput, fmt::format("{} names {} GPUs", inQuotes(spelling), machine.devices.size()));
  }
  return machine.devices.front().at(field::index).as<int>();
}

SystemEvidence systemOf(const Machine& machine) {
  if (!machine.source.empty()) return {};
  return gatherSystemEvidence(machine.host.get<std::string>(field::libcudaPath).value_or(""));
}

bool simplyHasNoGpu(const Machine& machine) { return isMereAbsence({machine, systemOf(machine)}, *machine.error); }

Error explained(const Error& failure) {
  Machine machine{.error = failure};
  explainFailures(machine);
  return *machine.error;
}

}  // namespace cuquery
