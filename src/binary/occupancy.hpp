#pragma once

#include <variant>

#include "binary/kernel_info.hpp"
#include "cuquery/kernel.hpp"

namespace cuquery {

/// Beside cuda_occupancy.h's limiting factors: the kernel cannot be launched with this block size.
inline constexpr unsigned limitedByLaunchBounds = 0x100;

struct Occupancy {
  int bestBlockSize = 0;
  int blockSize = 0;
  int blocks = 0;
  int threadsPerMultiprocessor = 0;
  std::optional<unsigned> limits = {};

  /// The share of a multiprocessor's warps that are in use.
  [[nodiscard]] double share() const;
};

bool canLaunchWith(const KernelInfo& kernel, int blockSize);

/// By the toolkit's own calculator.
std::variant<Occupancy, Unavailable> occupancyOf(const KernelInfo& kernel, ComputeCapability gpu, const Launch& launch);

}  // namespace cuquery
