#pragma once

#include <map>
#include <memory>

#include "binary/compatibility.hpp"
#include "cli/compat_rows.hpp"
#include "cli/input_files.hpp"

namespace cuquery {

/// Judges the device code of each file, for each GPU. Files wait until the GPUs are known.
class CodeJudge {
 public:
  explicit CodeJudge(AskedGpus gpus) : gpus_(std::move(gpus)) {}

  /// Says whether the file holds code.
  bool add(const InputFile& file);

  /// The rows of the files since the last call. Those whose code turned out to be damaged go to `search`.
  std::vector<CompatRow> takeRows(InputSearch& search);

 private:
  /// Hard links share one.
  struct Code {
    Maker maker;
    Texts targets;
    std::optional<OperatingSystem> system;
    std::optional<DeviceCode> unjudged;       ///< It keeps its file open.
    std::vector<Compatibility> results = {};  ///< For each GPU.
    std::optional<Error> damage = {};
  };

  void judgeWaiting();

  const AskedGpus gpus_;
  std::vector<std::pair<CompatRow, std::shared_ptr<Code>>> files_;
  std::size_t firstWaiting_ = 0;
  std::map<FileIdentity, std::shared_ptr<Code>> byIdentity_;
};

}  // namespace cuquery
