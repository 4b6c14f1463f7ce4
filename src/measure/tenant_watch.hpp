#pragma once

#include <set>

#include "cuquery/record.hpp"

namespace cuquery {

/// Tells a tenant that arrives during the tests from the process that runs them.
class TenantWatch {
 public:
  /// What each look reads.
  static FieldList fields();

  /// For a GPU that had no tenant before the tests, with its `tenantEvidence`.
  explicit TenantWatch(const Record& before);

  /// The tenant, if one has come. The worker holds its context, and of its buffers at most `ownBytes`.
  std::optional<std::string> look(Record now, std::int64_t workerId, std::int64_t ownBytes);

 private:
  void meetWorker(const Record& now, std::int64_t workerId);

  std::set<std::int64_t> ownIds_;
  std::optional<std::int64_t> workerId_;
  std::optional<std::int64_t> usualMemory_;
  bool awaitsMpsServer_;
  bool memoryTells_;
  Record fromCuda_;  ///< The part of the evidence that NVML does not give.
};

}  // namespace cuquery
