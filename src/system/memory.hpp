#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "system/file.hpp"

namespace cuquery {

/// Zeroed memory that is quick to fill.
std::shared_ptr<char[]> largeMemory(std::uint64_t size);

/// Zeroed memory that can be shared with a `ChildProcess`.
struct SharedMemory {
  std::shared_ptr<char[]> bytes;
  File::Handle mapping = 0;  ///< Where a child is not a fork, it maps this. It is open for as long as `bytes` live.
};
SharedMemory sharedMemory(std::uint64_t size);

/// What programs could take of the machine's memory now, with the caches that would be given up for them.
std::optional<std::int64_t> availableSystemMemory();

}  // namespace cuquery
