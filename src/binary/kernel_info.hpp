#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "binary/module.hpp"

namespace cuquery {

/// The numbers of `CUfunction_attribute`.
namespace functionAttribute {
enum : int {
  maxThreads,
  sharedBytes,
  constBytes,
  localBytes,
  registers,
  ptxVersion,
  binaryVersion,
  cacheModeCa,
  maxDynamicSharedBytes,
  carveout,
  clusterMustBeSet,
  clusterWidth,
  clusterHeight,
  clusterDepth,
  nonPortableCluster,
  clusterPolicy,
  count
};
}  // namespace functionAttribute

struct KernelInfo {
  std::string name;
  std::array<std::optional<std::int64_t>, functionAttribute::count> attributes = {};  ///< Mostly empty for PTX.
  int requiredThreads = 0;  ///< If not 0, the only block size that it can be launched with.
  int barriers = 0;
  int virtualResources = 0;
  bool relocatable = false;
};

/// Decompresses the image if it must. None for a kind of code that cannot be read.
std::vector<KernelInfo> kernelsIn(const Image& image);

}  // namespace cuquery
