#pragma once

#include <map>
#include <set>
#include <vector>

#include "driver/nvml_device.hpp"
#include "query/nvml_answers.hpp"

namespace cuquery {

/// Asks NVML for its share of a request. Each GPU is asked who it is, but only those that are wanted are asked for
/// more. Its callbacks can outlast `isDone`, so the runner must not run again once the survey is gone.
class NvmlSurvey {
 public:
  static bool isNeededFor(const Request& request);

  NvmlSurvey(const Request& request, Runner& runner);

  /// Reads this one of CUDA's GPUs, now or as soon as NVML lists it.
  void readAlso(const Record& cudaDevice);

  /// Reads the GPUs that CUDA should have listed and did not.
  void readMissed(const Machine& cuda);

  /// Every task has its answer or seems to hang.
  [[nodiscard]] bool isSettled() const { return queue_.isSettled(); }

  /// Whether it is done, if no more GPUs will be wanted.
  [[nodiscard]] bool isDone() const;

  [[nodiscard]] NvmlInventory inventory() const { return inventoryOf(answers_); }

  void joinInto(Machine& machine);

 private:
  using Entry = NvmlAnswers::Entry;

  // These run in the worker, if there is one.
  std::vector<Record> perform(const Task& task);
  const std::vector<NvmlDevice>& devicesOf(int index);

  [[nodiscard]] bool isOnlyInventory() const;
  void acceptStart(Answer answer);
  void acceptIdentities(int index, Answer answer);
  void read(Entry& entry);
  void acceptReading(Entry& entry, Answer answer);
  void readEveryPcieLink();
  void readPcieLink(int index);
  void readPairsOf(int index);

  const Request& request_;
  const FieldList fields_;
  const FieldList identityFields_;
  const bool wantsVersion_;
  const bool wantsEveryGpu_;
  TaskQueue& queue_;
  std::map<int, std::vector<NvmlDevice>> opened_;

  NvmlAnswers answers_;
  bool comparesPcieLinks_ = false;
  std::set<int> paired_;  ///< The GPUs whose links to each other have been asked for.
  int readsInFlight_ = 0;
};

}  // namespace cuquery
