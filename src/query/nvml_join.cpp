#include "query/nvml_join.hpp"

#include <algorithm>

#include "core/table.hpp"
#include "driver/nvml_device.hpp"
#include "query/device_reader.hpp"
#include "query/field_table.hpp"

namespace cuquery {

std::vector<Record> readFromNvml(int index, const FieldList& fields) {
  std::vector<Record> records;
  for (const NvmlDevice& device : NvmlDevice::ofGpu(index)) {
    Record& record = records.emplace_back();
    record.cells.push_back({&tableField("uuid"), device.uuid()});
    for (const Field* field : fields) {
      record.cells.push_back({field, checked(*field, (device.*std::get<FromNvml>(sourceOf(*field)))())});
    }
  }
  return records;
}

FieldList cudaShareOf(const FieldList& fields) {
  FieldList share = fields;
  if (std::erase_if(share, comesFrom<FromNvml>) > 0) addFields(share, {&tableField("uuid")});
  // A context that cannot be created ends the reading, so it comes last.
  std::stable_partition(share.begin(), share.end(), std::not_fn(comesFrom<FromContext>));
  return share;
}

void joinNvml(Record& device, const FieldList& fields, std::span<const Record> nvmlRecords,
              const std::string& whyAbsent) {
  const auto uuid = device.get<std::string>("uuid");
  const auto match = std::ranges::find_if(
      nvmlRecords, [&](const Record& record) { return uuid && record.get<std::string>("uuid") == uuid; });
  for (const Field* field : fields) {
    device.cells.push_back(match != nvmlRecords.end() ? match->at(field->name) : Cell{field, Unavailable{whyAbsent}});
  }
}

}  // namespace cuquery
