#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/target.hpp"
#include "core/version.hpp"

namespace cuquery {

struct BuildTarget {
  Target target;
  bool withPtx = false;
};

struct BuildWishes {
  FeatureSet features = FeatureSet::baseline;  ///< Applied to each target that has such a variant.
  bool ptxForHighest = false;
  std::optional<Version> toolkit = {};
};

/// What to compile so that code runs on each of these GPUs: distinct and ascending.
/// Throws if the toolkit can build nothing that runs on one of them.
std::vector<BuildTarget> buildTargets(std::span<const Target> gpus, const BuildWishes& wishes);

/// How one build system spells a list of targets.
struct Shape {
  std::string_view name;
  std::string_view separator;  ///< Empty if the consumer takes exactly one value.
  std::string (*spell)(const BuildTarget& target, bool anyHasPtx);

  [[nodiscard]] std::string spelling(std::span<const BuildTarget> targets) const;
};

/// One dotted capability on each line.
const Shape& plainShape();

std::vector<std::string_view> shapeNames();
const Shape& shapeNamed(std::string_view name);

}  // namespace cuquery
