#include "cli/live_machine.hpp"

#include <algorithm>

#include "cli/supervisor.hpp"
#include "diagnose/diagnosis.hpp"
#include "driver/fingerprint.hpp"
#include "driver/nvml_device.hpp"
#include "query/device_reader.hpp"
#include "query/field_table.hpp"
#include "query/nvml_join.hpp"
#include "query/peer_fields.hpp"
#include "query/remembered.hpp"

namespace cuquery {
namespace {

const Field& countField() { return tableField("deviceCount"); }
const Field& versionField() { return tableField("driverVersion"); }

/// What can be known before the driver starts; the first failure is the record's error.
Record readHost(const FieldList& fields) {
  Record host;
  for (const Field* field : fields) {
    if (field == &countField()) continue;
    const Record one = readFromCuda(0, {field});
    host.cells.push_back(one.error ? Cell{field, Unavailable{one.error->what()}} : one.cells.front());
    if (!host.error) host.error = one.error;
  }
  return host;
}

Record readDevice(int ordinal, const Selection& selection, const FieldList& fields) {
  if (!selection.isEverything()) {
    Record identity = readFromCuda(ordinal, selection.identifyingFields());
    if (!selection.includes(identity)) return identity;
  }
  return readFromCuda(ordinal, fields);
}

/// Each GPU is an item; then, if asked for, the links from each GPU.
Job cudaJob(const Request& request, const FieldList& hostFields) {
  FieldList fields = request.selection.identifyingFields();
  addFields(fields, request.fields);
  std::erase_if(fields, comesFrom<FromHost>);
  fields = cudaShareOf(fields);
  FieldList vocabulary = fields;
  addFields(vocabulary, hostFields);
  addFields(vocabulary, request.linkFields);
  // Counted in the worker; a later call there could give another number.
  static int count = 0;
  return {
      .vocabulary = vocabulary,
      .introduce = [&] { return readHost(hostFields); },
      .countItems =
          [&] { return request.needsDevices ? (count = cudaDeviceCount()) * (request.linkFields.empty() ? 1 : 2) : 0; },
      .read =
          [&request, fields](int item) {
            if (item < count) return std::vector{readDevice(item, request.selection, fields)};
            std::vector<Record> links;
            for (int to = 0; to < count; ++to) {
              if (to != item - count) links.push_back(readLink(item - count, to, request.linkFields));
            }
            return links;
          }};
}

/// NVML gets a process of its own, where it overlaps with `cuInit`; on a second thread it does not.
Job nvmlJob(const FieldList& fields) {
  FieldList vocabulary = fields;
  addFields(vocabulary, {&tableField("uuid"), &versionField()});
  return {.vocabulary = vocabulary,
          .introduce =
              [] {
                return Record{{{&versionField(), checked(versionField(), nvmlDriverVersion())}}};
              },
          .countItems = [&] { return fields.empty() ? 0 : nvmlGpuCount(); },
          .read = [&](int index) { return readFromNvml(index, fields); }};
}

void takeDevices(Machine& machine, std::vector<ItemResult> items, bool withPeers) {
  const auto count = std::ssize(items) / (withPeers ? 2 : 1);
  for (std::int64_t item = 0; item < std::ssize(items); ++item) {
    ItemResult& result = items[static_cast<std::size_t>(item)];
    if (item < count) {
      machine.devices.push_back(result.error ? Record{{{&tableField("index"), item}}, result.error}
                                             : std::move(result.records.front()));
      continue;
    }
    for (std::int64_t to = 0; to < count && result.error; ++to) {
      if (to != item - count) {
        result.records.push_back({{{peerFields()[0], item - count}, {peerFields()[1], to}}, result.error});
      }
    }
    std::ranges::move(result.records, std::back_inserter(machine.peers));
  }
}

void takeNvml(Machine& machine, JobResult result, const FieldList& fields) {
  NvmlSurvey& survey = machine.nvml.emplace(NvmlSurvey{.error = result.error});
  for (ItemResult& item : result.items) {
    std::ranges::move(item.records, std::back_inserter(survey.devices));
    if (item.error && !survey.brokeDown()) survey.error = item.error;
  }
  const std::string whyAbsent(survey.error ? survey.error->what() : notListedByNvml);
  for (Record& device : machine.devices) {
    if (device.find("uuid") != nullptr) joinNvml(device, fields, survey.devices, whyAbsent);
  }
  const Cell* version = result.introduction.find(versionField().name);
  for (Cell& cell : machine.host.cells) {
    if (cell.field == &versionField() && !cell.available() && version != nullptr && version->available()) {
      cell = *version;
    }
  }
}

/// Gives each failure the cause that doctor would name, and drops what was remembered of a healthier machine.
void explainFailures(Machine& machine) {
  const auto hintFrom = [](const Finding& finding) {
    return finding.summary + ". 'cuquery doctor' shows the evidence and the fix.";
  };
  bool anyFailed = machine.error.has_value();
  if (machine.error) {
    const SystemEvidence system = gatherSystemEvidence(machine.host.get<std::string>("libcudaPath").value_or(""));
    machine.error->hint = hintFrom(explainStartFailure({machine, system}, *machine.error));
  }
  for (Record& device : machine.devices) {
    if (device.error) device.error->hint = hintFrom(explainDeviceFailure(device));
    anyFailed = anyFailed || device.error;
  }
  if (anyFailed) remembered::forgetAll();
}

Machine askDriver(const Request& request, Seconds timeout) {
  FieldList hostFields = fieldsFrom<FromHost>(request.fields);
  if (request.needsDevices) addFields(hostFields, {&tableField("libcudaPath")});
  const FieldList nvmlFields = fieldsFrom<FromNvml>(request.fields);
  std::vector<Job> jobs{cudaJob(request, hostFields)};
  // WSL and some sandboxes hide the kernel module, and then only NVML knows the driver's version.
  const bool versionFromNvml = std::ranges::count(hostFields, &versionField()) > 0 && !kernelModuleVersion();
  if (!nvmlFields.empty() || versionFromNvml) jobs.push_back(nvmlJob(nvmlFields));
  std::vector<JobResult> results = supervise(jobs, timeout);

  JobResult& cuda = results.front();
  Machine machine{.host = std::move(cuda.introduction), .error = cuda.error};
  if (const auto hostError = std::exchange(machine.host.error, std::nullopt); !request.needsDevices && !machine.error) {
    machine.error = hostError;
  }
  // The name must survive a driver that hangs as it loads, or a cluster's snapshot would not say whose it is.
  if (machine.host.find("hostname") == nullptr) machine.host.cells.push_back({&tableField("hostname"), hostname()});
  takeDevices(machine, std::move(cuda.items), !request.linkFields.empty());
  if (request.needsDevices) {
    machine.host.cells.push_back(
        {&countField(), machine.error ? Value(Unavailable{machine.error->what()}) : std::ssize(machine.devices)});
  }
  if (results.size() > 1) takeNvml(machine, std::move(results.back()), nvmlFields);
  explainFailures(machine);
  return machine;
}

}  // namespace

Error explained(const Error& failure) {
  Machine machine{.error = failure};
  explainFailures(machine);
  return *machine.error;
}

Machine askThisMachine(const Request& request, Seconds timeout) {
  if (!remembered::canAnswer(request)) return askDriver(request, timeout);

  static constexpr Field fingerprintField{.name = "fingerprint", .type = Type::text};
  const Job job{.vocabulary = {&fingerprintField}, .introduce = [] {
                  return Record{{{&fingerprintField, valueOr(machineFingerprint(), "")}}};
                }};
  const JobResult evidence = supervise({&job, 1}, timeout).front();
  if (evidence.error && evidence.error->status == Status::timedOut) return {.error = explained(*evidence.error)};
  const auto fingerprint = evidence.introduction.get<std::string>(fingerprintField.name);
  if (!fingerprint) return askDriver(request, timeout);
  if (auto machine = remembered::recall(*fingerprint, request)) return std::move(*machine);
  Machine machine = askDriver(remembered::everyFixedFact(), timeout);
  remembered::store(*fingerprint, machine);
  return machine;
}

}  // namespace cuquery
