#pragma once

#include <vector>

#include "cuquery/field.hpp"
#include "cuquery/record.hpp"

namespace cuquery {

struct ListedProcess {
  std::int64_t id;
  std::string description;

  // These are empty unless their fields were read and know them.
  std::string user;
  std::string name;
  std::optional<std::int64_t> bytes;
};

/// What `computingProcesses` reads.
FieldList processEvidence();

/// The processes that NVML lists on a GPU, without those of a desktop. Windows lists every program with a window.
std::vector<ListedProcess> computingProcesses(const Record& gpu);

}  // namespace cuquery
