#pragma once

#include <optional>
#include <string>
#include <variant>

#include "binary/kernel_info.hpp"
#include "binary/occupancy.hpp"

namespace cuquery {

/// One kernel for one target: the subject of `kernelFields`, which are rows of `Column<KernelRow>`.
struct KernelRow {
  const std::string& file;
  const Module& module;
  const Image& image;
  const KernelInfo& kernel;
  ComputeCapability gpu;
  const Launch& launch;
  std::string_view whyNoFigures = "PTX is not compiled yet; --load asks the driver";
  mutable std::optional<std::variant<Occupancy, Unavailable>> occupancy = {};  ///< Worked out when first needed.
};

}  // namespace cuquery
