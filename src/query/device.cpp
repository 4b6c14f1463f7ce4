#include "cuquery/device.hpp"

#include <fmt/format.h>

#include "core/table.hpp"
#include "driver/nvml_device.hpp"
#include "query/device_reader.hpp"
#include "query/field_table.hpp"
#include "query/nvml_join.hpp"
#include "query/peer_fields.hpp"
#include "query/selection.hpp"

namespace cuquery {
namespace {

/// Asks NVML about each GPU's UUID, and only about the matching GPU for the rest.
void addNvmlFields(Record& device, const FieldList& fields) {
  std::vector<Record> records;
  std::string whyAbsent(notListedByNvml);
  int count = 0;
  try {
    count = nvmlGpuCount();
  } catch (const Error& error) {
    whyAbsent = error.what();
  }
  for (int index = 0; index < count && records.empty(); ++index) {
    try {
      for (const Record& candidate : readFromNvml(index, {})) {
        if (candidate.get<std::string>("uuid") == device.get<std::string>("uuid")) {
          records = readFromNvml(index, fields);
        }
      }
    } catch (const Error& error) {
      whyAbsent = error.what();
    }
  }
  joinNvml(device, fields, records, whyAbsent);
}

}  // namespace

int deviceCount() { return cudaDeviceCount(); }

Device::Device(int ordinal) : ordinal_(ordinal) {
  if (const int count = deviceCount(); ordinal < 0 || ordinal >= count) {
    throw Error(Status::badInput, fmt::format("there is no GPU {}; CUDA sees {}", ordinal, count));
  }
}

Device Device::find(std::string_view spelling) {
  const Selection selection({std::string(spelling)});
  std::vector<Record> identities;
  for (int ordinal = 0, count = deviceCount(); ordinal < count; ++ordinal) {
    identities.push_back(readFromCuda(ordinal, selection.identifyingFields()));
  }
  const std::vector<Record> picked = selection.pick(std::move(identities));
  if (picked.size() != 1) throw Error(Status::badInput, fmt::format("'{}' names {} GPUs", spelling, picked.size()));
  return Device(static_cast<int>(picked.front().at("index").as<std::int64_t>()));
}

Device Device::atPciLocation(int domain, int bus, int device) {
  return find(fmt::format("{:04x}:{:02x}:{:02x}.0", domain, bus, device));
}

Record Device::read(const FieldList& fields) const {
  Record record = readFromCuda(ordinal_, cudaShareOf(fields));
  if (const FieldList fromNvml = fieldsFrom<FromNvml>(fields); !fromNvml.empty()) addNvmlFields(record, fromNvml);
  return projected(fields, record);
}

Cell Device::cell(const Field& field) const {
  const Record record = read({&field});
  if (record.error) throw Error(*record.error);
  return record.cells.front();
}

ComputeCapability Device::capability() const { return DeviceReader(ordinal_).capability(); }

Record Device::linkTo(const Device& peer) const { return readLink(ordinal_, peer.ordinal_, peerFields()); }

bool Device::canAccess(const Device& peer) const { return linkTo(peer).at("access").as<bool>(); }

}  // namespace cuquery
