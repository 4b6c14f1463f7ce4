#include "query/nvml_survey.hpp"

#include <algorithm>

#include "diagnose/health.hpp"
#include "driver/system.hpp"
#include "fields/device_reader.hpp"
#include "fields/field_table.hpp"
#include "fields/nvml_reader.hpp"
#include "fields/peer_fields.hpp"
#include "query/missed_gpus.hpp"
#include "record/table.hpp"

namespace cuquery {
namespace {

enum Step : int { startStep, identityStep, readingStep, pcieLinkStep, pairStep };

/// WSL and some sandboxes hide the kernel module, and then only NVML knows the driver's version.
bool needsVersionFromNvml(const Request& request) {
  return contains(request.fields, field::driverVersion) && !kernelModuleVersion();
}

bool wantsVerdict(const Request& request) { return std::ranges::any_of(request.fields, comesFrom<FromVerdict>); }

FieldList nvmlFieldsOf(const Request& request) {
  FieldList fields = fieldsFrom<FromNvml>(request.fields);
  // A driver too old to name a recovery action can tell of a lost GPU only when it is asked for something else.
  if (request.failsLostGpus) addFields(fields, {&field::recoveryAction, &field::performanceState});
  if (wantsVerdict(request)) addFields(fields, healthSignalFields());
  return fields;
}

FieldList identityFieldsOf(const Request& request) {
  FieldList fields = unionOf({{&field::migMode, &field::uuid}, request.selection.identifyingFields()});
  std::erase(fields, &field::index);
  // Turning ECC on or off changes the size of some cards' memory.
  if (request.takesInventory) addFields(fields, {&field::computeCapability, &field::totalGlobalMem});
  return fields;
}

}  // namespace

bool NvmlSurvey::isNeededFor(const Request& request) {
  return request.joinsNvml() || request.takesInventory || needsVersionFromNvml(request);
}

NvmlSurvey::NvmlSurvey(const Request& request, Runner& runner)
    : request_(request),
      fields_(nvmlFieldsOf(request)),
      identityFields_(identityFieldsOf(request)),
      wantsVersion_(needsVersionFromNvml(request)),
      wantsEveryGpu_(request.selection.isEverything() && !cudaVariables().contains("CUDA_VISIBLE_DEVICES")),
      queue_(runner.open({.subject = "the driver",
                          .vocabulary = unionOf({fields_,
                                                 identityFields_,
                                                 linkComparisonFields(),
                                                 {&field::driverVersion, &field::deviceCount, &peerField::link}}),
                          .perform = [this](const Task& task) { return perform(task); },
                          .resume = nvmlGpuCount})) {
  queue_.submit({startStep}, [this](Answer answer) { acceptStart(std::move(answer)); });
}

std::vector<Record> NvmlSurvey::perform(const Task& task) {
  std::vector<Record> records;
  if (task.kind == startStep) {
    std::vector<Cell>& cells = records.emplace_back().cells;
    if (wantsVersion_) cells.push_back({&field::driverVersion, checked(field::driverVersion, nvmlDriverVersion())});
    cells.push_back({&field::deviceCount, request_.joinsNvml() || request_.takesInventory ? nvmlGpuCount() : 0});
    return records;
  }
  const std::vector<NvmlDevice>& devices = devicesOf(task.first);
  if (task.kind == identityStep) {
    for (const NvmlDevice& device : devices) records.push_back(readFromNvml(device, identityFields_));
  } else if (task.kind == readingStep) {
    if (task.second >= std::ssize(devices)) throw Error(Status::unavailable, "its MIG instance is gone");
    records.push_back(readFromNvml(devices[static_cast<std::size_t>(task.second)], fields_));
  } else if (task.kind == pcieLinkStep) {
    records.push_back(readFromNvml(devices.front(), linkComparisonFields()));
  } else {
    records.push_back({{{&peerField::link, devices.front().linkTo(devicesOf(task.second).front())}}});
  }
  return records;
}

const std::vector<NvmlDevice>& NvmlSurvey::devicesOf(int index) {
  if (!opened_.contains(index)) opened_.emplace(index, NvmlDevice::ofGpu(index));
  return opened_.at(index);
}

void NvmlSurvey::acceptStart(Answer answer) {
  const Answer& start = answers_.start.emplace(std::move(answer));
  if (start.error) return;
  answers_.gpuCount = start.records.front().at(field::deviceCount).as<int>();
  for (int index = 0; index < answers_.gpuCount; ++index) {
    queue_.submit({identityStep, index}, [this, index](Answer found) { acceptIdentities(index, std::move(found)); });
  }
}

void NvmlSurvey::acceptIdentities(int index, Answer answer) {
  if (!answer.error) {
    const auto* absence = std::get_if<Unavailable>(&answer.records.front().at(field::uuid).value);
    if (absence != nullptr) answer.error = Error(Status::unavailable, absence->reason);
  }
  if (answer.error) {
    answers_.unidentified.emplace(index, *answer.error);
    return;
  }
  // Where there is no doubt which GPUs CUDA will want, reading them now overlaps with cuInit.
  const bool readsAhead = wantsEveryGpu_ || answers_.gpuCount == 1;
  int position = 0;
  for (const Record& identity : answer.records) {
    Entry& entry = answers_.entries[{index, position}] = {index, position, identity, joiningKeyOf(identity)};
    if (readsAhead || answers_.wantedKeys.contains(entry.key)) read(entry);
    ++position;
  }
  if (comparesPcieLinks_) readPcieLink(index);
}

void NvmlSurvey::readAlso(const Record& cudaDevice) {
  const std::string key = joiningKeyOf(cudaDevice);
  if (key.empty()) return;
  answers_.wantedKeys.insert(key);
  for (auto& [place, entry] : answers_.entries) {
    if (entry.key == key) read(entry);
  }
}

void NvmlSurvey::readMissed(const Machine& cuda) {
  if (cuda.error && cuda.error->status == Status::timedOut) return;  // No time is left.
  for (const int index : missedGpus(answers_, cuda, request_.selection)) {
    if (!answers_.unidentified.contains(index)) read(answers_.entries.at({index, 0}));
  }
}

void NvmlSurvey::read(Entry& entry) {
  if (isOnlyInventory() || std::exchange(entry.isAsked, true)) return;
  ++readsInFlight_;
  queue_.submit({readingStep, entry.index, entry.position},
                [this, &entry](Answer answer) { acceptReading(entry, std::move(answer)); });
}

void NvmlSurvey::acceptReading(Entry& entry, Answer answer) {
  --readsInFlight_;
  const Answer& reading = entry.reading.emplace(std::move(answer));
  if (reading.error) return;
  if (wantsVerdict(request_) && hasSlowLink(reading.records.front())) readEveryPcieLink();
  if (contains(request_.linkFields, peerField::link)) readPairsOf(entry.index);
}

/// Also those of GPUs that are not selected, so that a verdict does not depend on the selection.
void NvmlSurvey::readEveryPcieLink() {
  if (std::exchange(comparesPcieLinks_, true)) return;
  for (const auto& [place, entry] : answers_.entries) {
    if (entry.position == 0) readPcieLink(entry.index);
  }
}

void NvmlSurvey::readPcieLink(int index) {
  queue_.submit({pcieLinkStep, index}, [this, index](Answer answer) {
    if (!answer.error) answers_.pcieLinks[index] = std::move(answer.records.front());
  });
}

void NvmlSurvey::readPairsOf(int index) {
  if (paired_.contains(index)) return;
  for (const int other : paired_) {
    const std::pair<int, int> pair = std::minmax(index, other);
    ++readsInFlight_;
    queue_.submit({pairStep, pair.first, pair.second}, [this, pair](Answer answer) {
      --readsInFlight_;
      answers_.pairs[pair] = std::move(answer);
    });
  }
  paired_.insert(index);
}

bool NvmlSurvey::isDone() const {
  if (queue_.isIdle()) return true;
  if (isOnlyInventory()) return queue_.isSettled();
  if (!answers_.start || wantsEveryGpu_ || readsInFlight_ > 0 || !queue_.isSettled()) return false;
  // What still hangs is a GPU that nobody wants, unless one that is wanted is missing.
  return std::ranges::all_of(answers_.wantedKeys,
                             [&](const std::string& key) { return answers_.entryFor(key) != nullptr; });
}

bool NvmlSurvey::isOnlyInventory() const { return !request_.joinsNvml() && !wantsVersion_; }

void NvmlSurvey::joinInto(Machine& machine) {
  machine.nvml = inventory();
  if (isOnlyInventory()) return;
  answers_.missed = missedGpus(answers_, machine, request_.selection);
  std::erase_if(answers_.missed, [&](int index) {
    return !answers_.unidentified.contains(index) && !answers_.entries.at({index, 0}).reading;
  });
  joinNvml(machine, answers_, request_, fields_);
}

}  // namespace cuquery
