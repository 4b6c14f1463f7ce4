#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cuquery/capability.hpp"

namespace cuquery {

/// Which features code may use beyond the baseline of its capability, and so where else it can run.
enum class FeatureSet { baseline, family, specific };

/// What a compiler is told to build for: `sm_90`, `sm_100f`, `sm_90a`.
struct Target {
  ComputeCapability capability;
  FeatureSet features = FeatureSet::baseline;

  /// Reads any spelling that `cc --as` writes for one target.
  static std::optional<Target> parse(std::string_view text);

  /// "90a".
  [[nodiscard]] std::string number() const;
  /// "9.0a".
  [[nodiscard]] std::string dotted() const;

  auto operator<=>(const Target&) const = default;
};

bool hasFeatureSet(ComputeCapability capability, FeatureSet features);

/// One name for a capability that a toolkit renamed.
ComputeCapability currentName(ComputeCapability capability);

/// Whether a GPU has all the features that code for a target may use.
bool hasFeaturesOf(ComputeCapability gpu, Target target);

/// Reads one known capability, or every capability of an architecture such as `hopper`. Throws `Error`.
std::vector<Target> parseKnownTargets(std::string_view text);

}  // namespace cuquery
