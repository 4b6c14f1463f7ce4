#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cuquery/record.hpp"
#include "query/selection.hpp"

namespace cuquery {

/// What a command wants to know. Nothing else is read.
struct Request {
  FieldList fields = {};  ///< Of the host and of each GPU.
  Selection selection = {};
  bool needsDevices = true;   ///< If not, the driver is not even started.
  FieldList linkFields = {};  ///< Of each ordered pair of GPUs, starting with `from` and `to`; empty for no links.
  bool mayUseRemembered = false;
  bool explainsItself = false;  ///< The command reports on the environment, so it needs no warning about it.
};

/// What NVML said of the whole machine, which can hold GPUs that CUDA does not see.
struct NvmlSurvey {
  std::vector<Record> devices = {};
  std::optional<Error> error = {};

  /// It hung or crashed, which unlike its absence is a fault.
  [[nodiscard]] bool brokeDown() const { return error && error->status != Status::unavailable; }
};

/// One host's answer, from the driver or from a snapshot.
struct Machine {
  Record host = {};
  std::vector<Record> devices = {};  ///< Each has `index`, also one that failed.
  std::vector<Record> peers = {};
  std::optional<Error> error = {};  ///< The host failed as a whole, and has no devices.
  std::optional<NvmlSurvey> nvml = {};
  std::string source = {};  ///< The snapshot's file; empty for this machine.
};

}  // namespace cuquery
