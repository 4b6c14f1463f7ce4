#include "query/nvml_answers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.hpp"
#include "diagnose/diagnosis.hpp"
#include "diagnose/health.hpp"
#include "driver/cuda_errors.hpp"
#include "driver/nvml_reasons.hpp"
#include "fields/field_table.hpp"
#include "fields/peer_fields.hpp"
#include "record/table.hpp"
#include "record/uuid.hpp"

namespace cuquery {
namespace {

using Entry = NvmlAnswers::Entry;

const std::string sourceName = "NVML";

/// A hang or a crash is a fault. A refusal, such as that for another job's GPU, is not.
bool isFault(const Error& error) { return error.status != Status::unavailable; }

/// Every field is unavailable, for the error's reason.
Record withoutValues(const FieldList& fields, const Error& error) {
  Record record;
  for (const Field* field : fields) record.cells.push_back({field, Unavailable{error.what()}});
  return record;
}

std::optional<Error> lossIn(const Error& error) { return lossOf(withoutValues({&field::recoveryAction}, error)); }

class Joiner {
 public:
  Joiner(const NvmlAnswers& answers, const Request& request, const FieldList& fields)
      : answers_(answers), request_(request), fields_(fields) {}

  void joinHost(Machine& machine) const {
    const Answer& start = *answers_.start;
    if (start.error && isFault(*start.error)) {
      machine.host.faults.push_back({sourceName, *start.error});
    }
    if (start.error) return;
    if (const auto version = start.records.front().get<std::string>(field::driverVersion)) {
      for (Cell& cell : machine.host.cells) {
        if (cell.field == &field::driverVersion) cell.value = *version;
      }
    }
  }

  void joinDevice(Record& device) const {
    const Entry* entry = answers_.entryFor(joiningKeyOf(device));
    const std::optional<Error> failure = entry != nullptr ? entry->reading->error : whyNotListed();
    const Record reading = failure ? withoutValues(fields_, *failure) : entry->reading->records.front();
    append(device.cells, reading.cells);
    // If NVML failed as a whole, the fault is the host's.
    if (failure && isFault(*failure) && !answers_.start->error) device.faults.push_back({sourceName, *failure});

    if (std::ranges::any_of(request_.fields, comesFrom<FromVerdict>)) {
      const std::vector<Record> siblings = entry != nullptr ? sameModelAs(entry->index) : std::vector<Record>{};
      append(device.cells, judgeHealth({reading, siblings}));
    }
    if (request_.failsLostGpus && !device.error) device.error = lossOf(reading);
  }

  void joinLinks(Machine& machine) const {
    std::vector<const Entry*> entryOfOrdinal;
    for (const Record& device : machine.devices) entryOfOrdinal.push_back(answers_.entryFor(joiningKeyOf(device)));
    const auto entryAt = [&](const Cell& ordinal) { return entryOfOrdinal.at(ordinal.as<std::size_t>()); };
    for (Record& link : machine.peers) {
      if (!link.error) joinLink(link, entryAt(link.at(peerField::from)), entryAt(link.at(peerField::to)));
    }
  }

  /// A GPU that CUDA does not list has no other record than the host's.
  void addMissedGpus(Machine& machine) const {
    for (const int index : answers_.missed) {
      const std::optional<Error> failure = failureOfMissed(index);
      if (!failure) continue;
      machine.host.faults.push_back(
          {std::string(unlistedGpuSource), failure->about(fmt::format("nvidia-smi's GPU {}", index))});
      // To say that there is no GPU would let a script carry on without one.
      if (machine.error && machine.error->driverError == cudaError::noDevice) {
        machine.error->status = Status::driverFailed;
      }
    }
  }

 private:
  /// A GPU that would not say who it is may be the missing one.
  [[nodiscard]] Error whyNotListed() const {
    if (answers_.start->error) return *answers_.start->error;
    for (const auto& [index, error] : answers_.unidentified) {
      if (isFault(error) || lossIn(error)) return error;
    }
    return answers_.unidentified.empty() ? Error(Status::unavailable, "NVML does not list this GPU")
                                         : answers_.unidentified.begin()->second;
  }

  [[nodiscard]] std::vector<Record> sameModelAs(int index) const {
    const auto own = answers_.pcieLinks.find(index);
    const auto model = own != answers_.pcieLinks.end() ? own->second.get<std::string>(field::name) : std::nullopt;
    std::vector<Record> siblings;
    for (const auto& [otherIndex, other] : answers_.pcieLinks) {
      if (model && otherIndex != index && other.get<std::string>(field::name) == model) siblings.push_back(other);
    }
    return siblings;
  }

  void joinLink(Record& link, const Entry* from, const Entry* to) const {
    Value& type =
        link.cells.emplace_back(Cell{&peerField::link, Unavailable{"NVML did not answer for both GPUs"}}).value;
    if (from == nullptr || to == nullptr) {
      type = Unavailable{whyNotListed().what()};
      return;
    }
    if (from->index == to->index) type = Unavailable{"both are instances of one GPU"};
    const auto pair = answers_.pairs.find(std::minmax(from->index, to->index));
    if (pair == answers_.pairs.end()) return;
    const std::optional<Error>& error = pair->second.error;
    type = error ? Unavailable{error->what()} : pair->second.records.front().cells.front().value;
    if (error && isFault(*error)) link.faults.push_back({sourceName, *error});
  }

  [[nodiscard]] std::optional<Error> failureOfMissed(int index) const {
    if (const auto unknown = answers_.unidentified.find(index); unknown != answers_.unidentified.end()) {
      return failureOfUnidentified(unknown->second);
    }
    const Answer& reading = *answers_.entries.at({index, 0}).reading;
    if (reading.error) return isFault(*reading.error) ? reading.error : std::nullopt;
    return request_.failsLostGpus ? lossOf(reading.records.front()) : std::nullopt;
  }

  [[nodiscard]] std::optional<Error> failureOfUnidentified(const Error& error) const {
    if (isFault(error)) return error;
    const std::string_view reason = error.what();
    if (!request_.failsLostGpus || reason == nvmlReason::denied || nvmlReason::isLack(reason)) return std::nullopt;
    // A GPU that has fallen off the bus often gives nothing better than "unknown error".
    return lossIn(error).value_or(Error(Status::driverFailed, fmt::format("the driver cannot open it ({})", reason),
                                        "Look for Xid and NVRM lines in dmesg, and power-cycle the machine."));
  }

  const NvmlAnswers& answers_;
  const Request& request_;
  const FieldList& fields_;
};

}  // namespace

const Entry* NvmlAnswers::entryFor(const std::string& key) const {
  for (const auto& [place, entry] : entries) {
    if (!key.empty() && entry.key == key) return &entry;
  }
  return nullptr;
}

// NVML on Tegra writes no `GPU-` before the digits. `MIG-` counts, so that an instance never gets the figures of its
// whole GPU.
std::string joiningKeyOf(const Record& device) {
  const auto uuid = Uuid::parse(device.get<std::string>(field::uuid).value_or(""));
  if (!uuid) return "";
  return uuid->kind == "mig" ? uuid->kind + uuid->digits : uuid->digits;
}

NvmlInventory inventoryOf(const NvmlAnswers& answers) {
  NvmlInventory inventory;
  int identified = 0;
  for (const auto& [place, entry] : answers.entries) {
    inventory.devices.push_back(entry.identity);
    if (entry.position == 0) ++identified;
  }
  const auto isAnothers = [](const auto& entry) { return entry.second.what() == nvmlReason::denied; };
  const auto refused = std::ranges::count_if(answers.unidentified, isAnothers);
  inventory.isComplete = answers.start && !answers.start->error && identified + refused == answers.gpuCount;
  if (answers.start && answers.start->error && !isFault(*answers.start->error)) {
    inventory.whyAbsent = answers.start->error;
  }
  return inventory;
}

void joinNvml(Machine& machine, const NvmlAnswers& answers, const Request& request, const FieldList& fields) {
  const Joiner joiner(answers, request, fields);
  joiner.joinHost(machine);
  for (Record& device : machine.devices) {
    if (device.find(field::uuid) != nullptr && request.selection.includes(device)) joiner.joinDevice(device);
  }
  if (contains(request.linkFields, peerField::link)) joiner.joinLinks(machine);
  joiner.addMissedGpus(machine);
}

}  // namespace cuquery
