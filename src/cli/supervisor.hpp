#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "cuquery/record.hpp"

namespace cuquery {

/// Work for worker processes, in items that can fail alone. The functions run in the worker.
struct Job {
  FieldList vocabulary;  ///< Every field that its records may hold.
  std::function<Record()> introduce = [] { return Record{}; };
  std::function<int()> countItems = [] { return 0; };
  std::function<std::vector<Record>(int item)> read = {};
  bool isLong = false;  ///< The deadline holds for each item, and they are done one at a time.
};

struct ItemResult {
  std::vector<Record> records;
  std::optional<Error> error;
};

struct JobResult {
  Record introduction;
  std::optional<Error> error;  ///< The job failed before it had items.
  std::vector<ItemResult> items;
};

/// Runs the jobs side by side and returns by the deadline. If an item hangs or crashes, another worker takes the rest.
std::vector<JobResult> supervise(std::span<const Job> jobs, std::chrono::duration<double> timeout);

}  // namespace cuquery
