#include "query/nvml_phases.hpp"

#include <algorithm>

#include "diagnose/link_health.hpp"
#include "diagnose/nvlink_health.hpp"
#include "fields/field_table.hpp"
#include "query/missed_gpus.hpp"
#include "query/nvml_tasks.hpp"
#include "record/table.hpp"
#include "system/process.hpp"

namespace cuquery {
namespace {

bool wantsEveryGpu(const Survey& survey) {
  return survey.selection().isEverything() && !cudaVariables().contains("CUDA_VISIBLE_DEVICES");
}

/// The joining keys of CUDA's selected GPUs.
std::set<std::string> wantedKeys(Survey& survey) {
  std::set<std::string> keys;
  for (const int ordinal : survey.selectedGpus()) keys.insert(joiningKeyOf(survey.gpu(ordinal)));
  keys.erase("");
  return keys;
}

bool holdsAll(const Batch<int>::Answers& identities, std::set<std::string> keys) {
  for (const auto& [index, answer] : identities) {
    for (const Record& identity : answer.records) keys.erase(joiningKeyOf(identity));
  }
  return keys.empty();
}

void keepIdentities(NvmlAnswers& nvml, int index, const Answer& answer) {
  if (answer.error) {
    nvml.unidentified.emplace(index, *answer.error);
  } else if (const auto absence = absenceOf(answer.records.front(), field::uuid)) {
    nvml.unidentified.emplace(index, absence->asError());
  } else {
    int position = 0;
    for (const Record& identity : answer.records) {
      nvml.devices.insert({{index, position}, {index, position, identity, joiningKeyOf(identity)}});
      ++position;
    }
  }
}

void keepReadings(NvmlAnswers& nvml, Batch<int>::Answers readings) {
  for (auto& [place, device] : nvml.devices) {
    const auto found = readings.find(device.index);
    if (found == readings.end()) continue;
    Answer& answer = found->second;
    const auto position = static_cast<std::size_t>(place.second);
    device.reading = answer.error ? Record{.error = answer.error} : std::move(answer.records.at(position));
  }
}

/// What the GPUs that were read need to know of the others.
FieldList fieldsToCompare(const NvmlAnswers& nvml) {
  FieldList ofPcie;
  FieldList ofNvLinks;
  std::map<std::int64_t, int> gpusByLinkCount;
  for (const auto& [place, device] : nvml.devices) {
    if (!device.reading) continue;
    if (hasSlowLink(*device.reading)) ofPcie = linkComparisonFields();
    const auto count = device.reading->get<std::int64_t>(field::nvlinkCount);
    if (count) addFields(ofNvLinks, nvLinkComparisonFields(*device.reading));
    if (count && place.second == 0) ++gpusByLinkCount[*count];
  }
  const bool allHaveOneCount = !gpusByLinkCount.empty() && gpusByLinkCount.begin()->second == nvml.gpuCount;
  return allHaveOneCount ? ofPcie : unionOf({ofPcie, ofNvLinks});
}

}  // namespace

Batch<int> beginNvmlStart(Survey& survey) {
  const Plan& plan = survey.plan;
  Batch<int> start(survey.workers);
  if (plan.joinsNvml() || !plan.nvmlIdentity.empty()) start.add(0, ofNvml(StartNvml{plan.needsDriverVersion}));
  if (contains(plan.nvmlReading, field::xidIncidents)) start.add(1, ofNvml(ReadXidLog{}));
  return start;
}

void finishNvmlStart(Survey& survey, Batch<int> start) {
  Batch<int>::Answers answers = survey.plan.joinsNvml() ? start.finish() : start.finishUnlessHung();
  if (!answers.contains(0)) return;
  const Record& started = survey.nvml.start.emplace(std::move(answers.at(0)).single());
  if (started.error || survey.plan.nvmlIdentity.empty()) return;
  survey.nvml.gpuCount = started.at(field::deviceCount).as<int>();
  survey.workers.repeatInNewWorkers(ofNvml(StartNvml{}));
}

NvmlListing beginNvmlListing(Survey& survey) {
  const Plan& plan = survey.plan;
  const int count = survey.nvml.gpuCount;
  NvmlListing listing{Batch<int>(survey.workers), Batch<int>(survey.workers)};
  for (int index = 0; index < count; ++index) {
    listing.identities.add(index, ofNvml(ReadNvmlGpu{index, plan.nvmlIdentity}));
  }
  if (plan.nvmlReading.empty() || !(count == 1 || wantsEveryGpu(survey))) return listing;
  for (int index = 0; index < count; ++index) listing.readings.add(index, ofNvml(ReadNvmlGpu{index, plan.nvmlReading}));
  return listing;
}

void finishNvmlListing(Survey& survey, NvmlListing listing) {
  // What still hangs is a GPU that nobody wants, unless one that is wanted is missing.
  const auto holdsWanted = [&](const Batch<int>::Answers& soFar) {
    if (survey.plan.nvmlReading.empty()) return true;
    return !wantsEveryGpu(survey) && holdsAll(soFar, wantedKeys(survey));
  };
  for (const auto& [index, answer] : listing.identities.finishWhen(holdsWanted)) {
    keepIdentities(survey.nvml, index, answer);
  }
  if (!survey.nvml.devices.empty()) {
    keepReadings(survey.nvml, listing.readings.finish());
  } else if (!survey.workers.hasOwnProcesses()) {
    listing.readings.finishUnlessHung();  // They are of no use, but a thread cannot be stopped.
  }
}

void readNvmlGpus(Survey& survey) {
  if (survey.plan.nvmlReading.empty()) return;
  NvmlAnswers& nvml = survey.nvml;
  nvml.missed = missedGpus(nvml, survey.machine, survey.selection());
  const std::set<std::string> wanted = wantedKeys(survey);
  // A driver that has just cost one deadline is not given another for GPUs that nobody asked about.
  const Deadline deadline{.isShort = endedWorker(survey.machine.error)};

  Batch<NvmlAnswers::Place> readings(survey.workers);
  for (const auto& [place, device] : nvml.devices) {
    const bool isMissed = place.second == 0 && nvml.missed.contains(device.index);
    if (device.reading || !(isMissed || wanted.contains(device.key))) continue;
    readings.add(place, ofNvml(ReadNvmlDevice{place.first, place.second, survey.plan.nvmlReading}), deadline);
  }
  for (auto& [place, answer] : readings.finish()) nvml.devices.at(place).reading = std::move(answer).single();
}

// Also those of GPUs that are not selected, so that a verdict does not depend on the selection.
void compareEquals(Survey& survey) {
  NvmlAnswers& nvml = survey.nvml;
  const FieldList fields = survey.plan.judgesHealth() && nvml.gpuCount > 1 ? fieldsToCompare(nvml) : FieldList{};
  if (fields.empty()) return;

  const Error silent(Status::timedOut, "NVML did not answer for another GPU, whose link would tell");
  Batch<int> links(survey.workers);
  for (int index = 0; index < nvml.gpuCount; ++index) {
    const auto refusal = nvml.unidentified.find(index);
    if (refusal != nvml.unidentified.end() && refusal->second.cause == Cause::denied) continue;  // Another job's.
    nvml.forComparison[index] = {.error = refusal != nvml.unidentified.end() ? refusal->second : silent};
    const auto device = nvml.devices.find({index, 0});
    if (device == nvml.devices.end()) continue;
    const std::optional<Record>& reading = device->second.reading;
    if (!reading || !endedWorker(reading->error)) links.add(index, ofNvml(ReadNvmlDevice{index, 0, fields}));
  }
  for (auto& [index, answer] : links.finishUnlessHung()) nvml.forComparison[index] = std::move(answer).single();
}

}  // namespace cuquery
