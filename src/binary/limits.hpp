#pragma once

#include <cstdint>

// What the readers refuse. The largest cubin seen in NVIDIA's libraries has about 110 MiB.
namespace cuquery {

inline constexpr std::uint64_t largestImage = 1 << 30;  ///< One cubin or PTX text, after decompression.
inline constexpr std::uint64_t longestKernelName = 1 << 20;
inline constexpr std::uint64_t longestDemangledName = 1 << 16;
inline constexpr int deepestArchiveNesting = 4;

}  // namespace cuquery
