#include "query/cuda_survey.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "driver/cuda_device.hpp"
#include "driver/system.hpp"
#include "fields/device_reader.hpp"
#include "fields/field_table.hpp"
#include "fields/peer_fields.hpp"
#include "record/table.hpp"

namespace cuquery {
namespace {

enum Step : int { hostStep, countStep, identityStep, deviceStep, contextStep, linkStep };

/// Those that can be read before CUDA has started.
FieldList hostFieldsOf(const Request& request) {
  FieldList fields = fieldsFrom<FromHost>(request.fields);
  std::erase(fields, &field::deviceCount);
  // If CUDA will not start, the diagnosis needs to know which library that was.
  if (request.needsDevices) addFields(fields, {&field::libcudaPath});
  return fields;
}

FieldList deviceFieldsOf(const Request& request) {
  FieldList fields = unionOf({request.selection.identifyingFields(), fieldsNotFrom<FromHost>(request.fields)});
  std::erase_if(fields, needsNvml);
  if (request.joinsNvml()) addFields(fields, {&field::uuid});
  return fieldsNotFrom<FromBench>(fieldsNotFrom<FromContext>(fields));
}

/// A field that fails costs only itself: the hostname is still known where there is no driver.
Record readHost(const FieldList& fields) {
  Record host;
  for (const Field* field : fields) {
    const Record one = readFromCuda(0, {field});
    host.cells.push_back(one.error ? Cell{field, Unavailable{one.error->what()}} : one.cells.front());
    if (!host.error) host.error = one.error;
  }
  return host;
}

std::vector<Record> justOne(Record record) {
  std::vector<Record> records;
  records.push_back(std::move(record));
  return records;
}

/// What was known of the GPU stays if its task hung or crashed.
void update(Record& device, Answer answer) {
  if (answer.error) {
    device.error = answer.error;
  } else {
    device = std::move(answer.records.front());
  }
}

Record failedLink(int from, int to, const Error& error) {
  return {{{&peerField::from, from}, {&peerField::to, to}}, error};
}

}  // namespace

CudaSurvey::CudaSurvey(const Request& request, Runner& runner, std::function<void(const Record&)> onDevice)
    : request_(request),
      hostFields_(hostFieldsOf(request)),
      deviceFields_(deviceFieldsOf(request)),
      contextFields_(fieldsFrom<FromContext>(request.fields)),
      onDevice_(std::move(onDevice)),
      queue_(runner.open({.subject = "the driver",
                          .vocabulary = unionOf({deviceFields_,
                                                 contextFields_,
                                                 hostFields_,
                                                 {&field::deviceCount},
                                                 request.linkFields,
                                                 request.bench ? BenchWorker::vocabulary() : FieldList{}}),
                          .perform = [this](const Task& task) { return justOne(perform(task)); },
                          .resume = cudaDeviceCount})) {
  queue_.submit({hostStep}, [this](Answer answer) { acceptHost(std::move(answer)); });
}

Record CudaSurvey::perform(const Task& task) {
  switch (task.kind) {
    case hostStep: return readHost(hostFields_);
    case countStep: return {{{&field::deviceCount, cudaDeviceCount()}}};
    case identityStep: return readFromCuda(task.first, request_.selection.identifyingFields());
    case deviceStep: return readFromCuda(task.first, deviceFields_);
    case contextStep: return readFromCuda(task.first, contextFields_);
    case linkStep: return cuquery::readLink(task.first, task.second, request_.linkFields);
    default: return bench_.perform(task);
  }
}

void CudaSurvey::acceptHost(Answer answer) {
  if (answer.error) {
    machine_.error = answer.error;
    return;
  }
  machine_.host = std::move(answer.records.front());
  const std::optional<Error> hostError = std::exchange(machine_.host.error, std::nullopt);
  if (request_.needsDevices) {
    // Starting CUDA will fail too if it matters, and with a better message.
    queue_.submit({countStep}, [this](const Answer& count) { acceptCount(count); });
  } else {
    machine_.error = hostError;
  }
}

void CudaSurvey::acceptCount(const Answer& answer) {
  machine_.error = answer.error;
  if (answer.error) return;
  isCounted_ = true;
  const int count = answer.records.front().at(field::deviceCount).as<int>();
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    machine_.devices.push_back({{{&field::index, ordinal}}});
    if (request_.selection.isByOrdinal()) {
      readIfSelected(ordinal);
    } else {
      identify(ordinal);
    }
  }
  if (request_.triesOtherGpus) readUnselected();
}

void CudaSurvey::readUnselected() {
  for (int ordinal = 0; ordinal < std::ssize(machine_.devices); ++ordinal) {
    if (request_.selection.includes(deviceAt(ordinal))) continue;
    queue_.submit({deviceStep, ordinal},
                  [this, ordinal](Answer answer) { update(deviceAt(ordinal), std::move(answer)); });
  }
}

void CudaSurvey::identify(int ordinal) {
  queue_.submit({identityStep, ordinal}, [this, ordinal](Answer answer) {
    update(deviceAt(ordinal), std::move(answer));
    readIfSelected(ordinal);
  });
}

void CudaSurvey::readIfSelected(int ordinal) {
  if (!request_.selection.includes(deviceAt(ordinal))) return;
  ++readsInFlight_;
  queue_.submit({deviceStep, ordinal}, [this, ordinal](Answer answer) { acceptDevice(ordinal, std::move(answer)); });
}

void CudaSurvey::acceptDevice(int ordinal, Answer answer) {
  --readsInFlight_;
  const bool isReachable = !answer.error;
  update(deviceAt(ordinal), std::move(answer));
  onDevice_(deviceAt(ordinal));
  if (!contextFields_.empty() && !deviceAt(ordinal).error) awaitingContext_.push_back(ordinal);
  if (mayCreateContexts_) readContexts();
  if (request_.linkFields.empty()) return;
  if (!isReachable) return unreachable_.push_back(ordinal);
  for (const int other : reachable_) {
    readLink(other, ordinal);
    readLink(ordinal, other);
  }
  reachable_.push_back(ordinal);
}

void CudaSurvey::readContexts() {
  mayCreateContexts_ = true;
  for (const int ordinal : std::exchange(awaitingContext_, {})) {
    ++readsInFlight_;
    queue_.submit({contextStep, ordinal}, [this, ordinal](Answer answer) {
      --readsInFlight_;
      Record& device = deviceAt(ordinal);
      device.error = answer.error ? answer.error : answer.records.front().error;
      if (!answer.error) append(device.cells, std::move(answer.records.front().cells));
    });
  }
}

void CudaSurvey::readLink(int from, int to) {
  ++readsInFlight_;
  queue_.submit({linkStep, from, to}, [this, from, to](Answer answer) {
    --readsInFlight_;
    linkAt(from, to) = answer.error ? failedLink(from, to, *answer.error) : std::move(answer.records.front());
  });
}

/// They were not tried, since each would hang or crash another worker.
void CudaSurvey::failLinksOf(int ordinal) {
  const Error& error = *deviceAt(ordinal).error;
  for (const std::vector<int>* others : {&reachable_, &unreachable_}) {
    for (const int other : *others) {
      if (other == ordinal) continue;
      linkAt(ordinal, other) = failedLink(ordinal, other, error);
      linkAt(other, ordinal) = failedLink(other, ordinal, error);
    }
  }
}

/// Until the end there is a place for every pair, so that links are in order whenever they arrive.
Record& CudaSurvey::linkAt(int from, int to) {
  const auto count = std::ssize(machine_.devices);
  machine_.peers.resize(static_cast<std::size_t>(count * count));
  return machine_.peers[static_cast<std::size_t>(from * count + to)];
}

bool CudaSurvey::isSettled() const { return queue_.isIdle() || (isCounted_ && queue_.isSettled()); }

bool CudaSurvey::isDone() const {
  if (queue_.isIdle()) return true;
  // What still hangs is a GPU that nobody wants, unless one that is wanted has not been found.
  return isCounted_ && readsInFlight_ == 0 && queue_.isSettled() && request_.selection.isFoundIn(machine_.devices);
}

Machine CudaSurvey::takeMachine() {
  std::vector<Cell>& host = machine_.host.cells;
  // The name must survive a driver that hangs as it loads, or a cluster's snapshot would not say whose it is.
  if (machine_.host.find(field::hostname) == nullptr) host.push_back({&field::hostname, hostname()});
  if (request_.needsDevices) {
    const Value count = machine_.error ? Value(Unavailable{machine_.error->what()}) : std::ssize(machine_.devices);
    host.push_back({&field::deviceCount, count});
  }
  for (const int ordinal : unreachable_) failLinksOf(ordinal);
  std::erase_if(machine_.peers, [](const Record& link) { return link.cells.empty(); });
  return std::move(machine_);
}

}  // namespace cuquery
