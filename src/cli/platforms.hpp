#pragma once

#include <optional>
#include <string>
#include <vector>

#include "binary/fit.hpp"
#include "cli/session.hpp"

namespace cuquery {

/// A GPU that kernel or compat answers for.
struct AskedGpu {
  Platform platform;
  std::optional<std::int64_t> index = {};    ///< Unless it was given by --cc.
  std::optional<std::string> hostname = {};  ///< In a cluster.
};

/// From `--cc`, or else the selected GPUs of this machine or of snapshots. There is at least one.
std::vector<AskedGpu> askedGpus(Session& session);

}  // namespace cuquery
