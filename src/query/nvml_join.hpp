#pragma once

#include <span>
#include <string>
#include <vector>

#include "cuquery/record.hpp"

namespace cuquery {

/// A record for the GPU with nvidia-smi's index and for each of its MIG instances: the UUID, then these NVML fields.
std::vector<Record> readFromNvml(int index, const FieldList& fields);

/// What CUDA must be asked so that a record can be completed: all but NVML's fields, and the UUID to join them by.
FieldList cudaShareOf(const FieldList& fields);

/// Adds the NVML fields from the record with the same UUID, or else `whyAbsent`.
void joinNvml(Record& device, const FieldList& fields, std::span<const Record> nvmlRecords,
              const std::string& whyAbsent);

inline constexpr std::string_view notListedByNvml = "NVML does not list this GPU";

}  // namespace cuquery
