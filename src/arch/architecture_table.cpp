#include "arch/architecture_table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuquery {
namespace {

constexpr int ampere = fp16 | bf16 | tf32;
constexpr int ada = ampere | fp8;
constexpr int blackwell = ada | fp6 | fp4;

// Limits and number formats from 7.5 on are those of the "Compute Capabilities" appendix of the CUDA Programming Guide
// (September 2026), which no longer covers older GPUs. Cores agree with NVIDIA's samples from 3.0 on, and the targets
// of CUDA 12.4 and 13.0 with their ptxas. A test compares the table with every recording, which reach back to 3.7; rows
// before that rest on secondary sources. Where sources disagree or products differ:
//   3.5, 9.0  FP64 varies by product, so the peak is the lower of the table's and that of the driver's ratio.
//   7.2       Sources give 32 or 2 FP64 units in each SM, so there is none here, and the peak follows the driver.
//   7.5       GTX 16 and the small Quadros have no tensor cores, so `tensorCores` goes by the name.
//   8.8       NVIDIA documents no generation, cores or number formats.
//   10.1      CUDA 13 renamed it 11.0, and code for either counts for both. That has not been tried on a Thor.
//   10.3      2 FP64 units in each SM, as in the guide; XLA says 64.
//   10.7      328 KiB of shared memory needs the "oversized" mode; without it there are 228.
//   12.0      100 KiB of shared memory in each SM, as a real RTX 5090 reports; the tuning guide says 128.
// clang-format off
constexpr CapabilityFacts table[] = {
    {.capability = {1, 0}, .architecture = "Tesla", .fp32Cores = 8, .fp64Cores = 0, .tensorCores = 0, .precisions = 0,
     .threads = 768, .blocks = 8, .registers = 8192, .blockRegisters = 8192, .threadRegisters = 124, .sharedKiB = 16,
     .blockSharedKiB = 16, .firstToolkit = Version{1, 0}, .lastToolkit = Version{6, 5}},
    {.capability = {1, 1}, .architecture = "Tesla", .fp32Cores = 8, .fp64Cores = 0, .tensorCores = 0, .precisions = 0,
     .threads = 768, .blocks = 8, .registers = 8192, .blockRegisters = 8192, .threadRegisters = 124, .sharedKiB = 16,
     .blockSharedKiB = 16, .firstToolkit = Version{1, 0}, .lastToolkit = Version{6, 5}},
    {.capability = {1, 2}, .architecture = "Tesla", .fp32Cores = 8, .fp64Cores = 0, .tensorCores = 0, .precisions = 0,
     .threads = 1024, .blocks = 8, .registers = 16384, .blockRegisters = 16384, .threadRegisters = 124,
     .sharedKiB = 16, .blockSharedKiB = 16, .firstToolkit = Version{2, 0}, .lastToolkit = Version{6, 5}},
    {.capability = {1, 3}, .architecture = "Tesla", .fp32Cores = 8, .fp64Cores = 1, .tensorCores = 0, .precisions = 0,
     .threads = 1024, .blocks = 8, .registers = 16384, .blockRegisters = 16384, .threadRegisters = 124,
     .sharedKiB = 16, .blockSharedKiB = 16, .firstToolkit = Version{2, 0}, .lastToolkit = Version{6, 5}},
    {.capability = {2, 0}, .architecture = "Fermi", .fp32Cores = 32, .fp64Cores = 16, .tensorCores = 0,
     .precisions = 0, .threads = 1536, .blocks = 8, .registers = 32768, .blockRegisters = 32768,
     .threadRegisters = 63, .sharedKiB = 48, .blockSharedKiB = 48, .firstToolkit = Version{3, 0},
     .lastToolkit = Version{8, 0}},
    {.capability = {2, 1}, .architecture = "Fermi", .fp32Cores = 48, .fp64Cores = 4, .tensorCores = 0,
     .precisions = 0, .threads = 1536, .blocks = 8, .registers = 32768, .blockRegisters = 32768,
     .threadRegisters = 63, .sharedKiB = 48, .blockSharedKiB = 48, .lastToolkit = Version{8, 0}},
    {.capability = {3, 0}, .architecture = "Kepler", .fp32Cores = 192, .fp64Cores = 8, .tensorCores = 0,
     .precisions = 0, .threads = 2048, .blocks = 16, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 63, .sharedKiB = 48, .blockSharedKiB = 48, .firstToolkit = Version{4, 2},
     .lastToolkit = Version{10, 2}, .inKokkos = true},
    {.capability = {3, 2}, .architecture = "Kepler", .fp32Cores = 192, .fp64Cores = 8, .tensorCores = 0,
     .precisions = 0, .threads = 2048, .blocks = 16, .registers = 65536, .blockRegisters = 32768,
     .threadRegisters = 255, .sharedKiB = 48, .blockSharedKiB = 48, .firstToolkit = Version{6, 0},
     .lastToolkit = Version{10, 2}, .tegra = true, .inKokkos = true},
    {.capability = {3, 5}, .architecture = "Kepler", .fp32Cores = 192, .fp64Cores = 64, .tensorCores = 0,
     .precisions = 0, .threads = 2048, .blocks = 16, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 48, .blockSharedKiB = 48, .firstToolkit = Version{5, 0},
     .lastToolkit = Version{11, 8}, .fp64VariesByProduct = true, .inKokkos = true},
    {.capability = {3, 7}, .architecture = "Kepler", .fp32Cores = 192, .fp64Cores = 64, .tensorCores = 0,
     .precisions = 0, .threads = 2048, .blocks = 16, .registers = 131072, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 112, .blockSharedKiB = 48, .firstToolkit = Version{6, 5},
     .lastToolkit = Version{11, 8}, .inKokkos = true},
    {.capability = {5, 0}, .architecture = "Maxwell", .fp32Cores = 128, .fp64Cores = 4, .tensorCores = 0,
     .precisions = 0, .threads = 2048, .blocks = 32, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 64, .blockSharedKiB = 48, .reservedSharedKiB = 0,
     .firstToolkit = Version{6, 0}, .lastToolkit = Version{12, 9}, .inKokkos = true},
    {.capability = {5, 2}, .architecture = "Maxwell", .fp32Cores = 128, .fp64Cores = 4, .tensorCores = 0,
     .precisions = 0, .threads = 2048, .blocks = 32, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 96, .blockSharedKiB = 48, .reservedSharedKiB = 0,
     .firstToolkit = Version{6, 5}, .lastToolkit = Version{12, 9}, .inKokkos = true},
    {.capability = {5, 3}, .architecture = "Maxwell", .fp32Cores = 128, .fp64Cores = 4, .tensorCores = 0,
     .precisions = fp16, .threads = 2048, .blocks = 32, .registers = 65536, .blockRegisters = 32768,
     .threadRegisters = 255, .sharedKiB = 64, .blockSharedKiB = 48, .reservedSharedKiB = 0,
     .firstToolkit = Version{7, 0}, .lastToolkit = Version{12, 9}, .tegra = true, .inKokkos = true},
    {.capability = {6, 0}, .architecture = "Pascal", .fp32Cores = 64, .fp64Cores = 32, .tensorCores = 0,
     .precisions = fp16, .threads = 2048, .blocks = 32, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 64, .blockSharedKiB = 48, .reservedSharedKiB = 0,
     .firstToolkit = Version{8, 0}, .lastToolkit = Version{12, 9}, .inKokkos = true},
    {.capability = {6, 1}, .architecture = "Pascal", .fp32Cores = 128, .fp64Cores = 4, .tensorCores = 0,
     .precisions = fp16, .threads = 2048, .blocks = 32, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 96, .blockSharedKiB = 48, .reservedSharedKiB = 0,
     .firstToolkit = Version{8, 0}, .lastToolkit = Version{12, 9}, .inKokkos = true},
    {.capability = {6, 2}, .architecture = "Pascal", .fp32Cores = 128, .fp64Cores = 4, .tensorCores = 0,
     .precisions = fp16, .threads = 2048, .blocks = 32, .registers = 65536, .blockRegisters = 32768,
     .threadRegisters = 255, .sharedKiB = 64, .blockSharedKiB = 48, .reservedSharedKiB = 0,
     .firstToolkit = Version{8, 0}, .lastToolkit = Version{12, 9}, .tegra = true},
    {.capability = {7, 0}, .architecture = "Volta", .fp32Cores = 64, .fp64Cores = 32, .tensorCores = 8,
     .precisions = fp16, .threads = 2048, .blocks = 32, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 96, .blockSharedKiB = 96, .reservedSharedKiB = 0,
     .firstToolkit = Version{9, 0}, .lastToolkit = Version{12, 9}, .inKokkos = true},
    {.capability = {7, 2}, .architecture = "Volta", .fp32Cores = 64, .tensorCores = 8,
     .precisions = fp16, .threads = 2048, .blocks = 32, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 96, .blockSharedKiB = 96, .firstToolkit = Version{9, 1},
     .lastToolkit = Version{12, 9}, .tegra = true, .inKokkos = true},
    {.capability = {7, 5}, .architecture = "Turing", .fp32Cores = 64, .fp64Cores = 2, .tensorCores = 8,
     .precisions = fp16, .threads = 1024, .blocks = 16, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 64, .blockSharedKiB = 64, .reservedSharedKiB = 0,
     .firstToolkit = Version{10, 0}, .tensorCoresVaryByProduct = true, .inKokkos = true},
    {.capability = {8, 0}, .architecture = "Ampere", .fp32Cores = 64, .fp64Cores = 32, .tensorCores = 4,
     .precisions = ampere, .threads = 2048, .blocks = 32, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 164, .blockSharedKiB = 163, .reservedSharedKiB = 1,
     .firstToolkit = Version{11, 0}, .inKokkos = true},
    {.capability = {8, 6}, .architecture = "Ampere", .fp32Cores = 128, .fp64Cores = 2, .tensorCores = 4,
     .precisions = ampere, .threads = 1536, .blocks = 16, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 100, .blockSharedKiB = 99, .reservedSharedKiB = 1,
     .firstToolkit = Version{11, 1}, .inKokkos = true},
    {.capability = {8, 7}, .architecture = "Ampere", .fp32Cores = 128, .fp64Cores = 2, .tensorCores = 4,
     .precisions = ampere, .threads = 1536, .blocks = 16, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 164, .blockSharedKiB = 163, .reservedSharedKiB = 1,
     .firstToolkit = Version{11, 4}, .tegra = true, .inKokkos = true},
    {.capability = {8, 8}, .threads = 1536, .blocks = 16, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 100, .blockSharedKiB = 99, .reservedSharedKiB = 1,
     .firstToolkit = Version{13, 0}, .tegra = true},
    {.capability = {8, 9}, .architecture = "Ada", .fp32Cores = 128, .fp64Cores = 2, .tensorCores = 4,
     .precisions = ada, .threads = 1536, .blocks = 24, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 100, .blockSharedKiB = 99, .reservedSharedKiB = 1,
     .firstToolkit = Version{11, 8}, .inKokkos = true},
    {.capability = {9, 0}, .architecture = "Hopper", .fp32Cores = 128, .fp64Cores = 64, .tensorCores = 4,
     .precisions = ada, .threads = 2048, .blocks = 32, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 228, .blockSharedKiB = 227, .reservedSharedKiB = 1,
     .firstToolkit = Version{11, 8}, .inKokkos = true},
    {.capability = {10, 0}, .architecture = "Blackwell", .fp32Cores = 128, .fp64Cores = 64, .tensorCores = 4,
     .precisions = blackwell, .threads = 2048, .blocks = 32, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 228, .blockSharedKiB = 227, .reservedSharedKiB = 1,
     .firstToolkit = Version{12, 8}, .inKokkos = true},
    {.capability = {10, 1}, .architecture = "Blackwell", .fp32Cores = 128, .precisions = blackwell, .threads = 1536,
     .blocks = 24, .registers = 65536, .blockRegisters = 65536, .threadRegisters = 255, .sharedKiB = 228,
     .firstToolkit = Version{12, 8}, .lastToolkit = Version{12, 9}, .tegra = true,
     .renamedTo = ComputeCapability{11, 0}},
    {.capability = {10, 3}, .architecture = "Blackwell", .fp32Cores = 128, .fp64Cores = 2, .tensorCores = 4,
     .precisions = blackwell, .threads = 2048, .blocks = 32, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 228, .blockSharedKiB = 227, .reservedSharedKiB = 1,
     .firstToolkit = Version{12, 9}, .inKokkos = true},
    {.capability = {10, 7}, .architecture = "Rubin", .fp32Cores = 128, .fp64Cores = 32, .tensorCores = 4,
     .precisions = blackwell, .threads = 1024, .blocks = 16, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 328, .blockSharedKiB = 327, .reservedSharedKiB = 1,
     .firstToolkit = Version{13, 4}, .inKokkos = true},
    {.capability = {11, 0}, .architecture = "Blackwell", .fp32Cores = 128, .fp64Cores = 2, .precisions = blackwell,
     .threads = 1536, .blocks = 24, .registers = 65536, .blockRegisters = 65536, .threadRegisters = 255,
     .sharedKiB = 228, .blockSharedKiB = 227, .reservedSharedKiB = 1, .firstToolkit = Version{13, 0}, .tegra = true},
    {.capability = {12, 0}, .architecture = "Blackwell", .fp32Cores = 128, .fp64Cores = 2, .tensorCores = 4,
     .precisions = blackwell, .threads = 1536, .blocks = 24, .registers = 65536, .blockRegisters = 65536,
     .threadRegisters = 255, .sharedKiB = 100, .blockSharedKiB = 99, .reservedSharedKiB = 1,
     .firstToolkit = Version{12, 8}, .inKokkos = true},
    {.capability = {12, 1}, .architecture = "Blackwell", .fp32Cores = 128, .fp64Cores = 2, .precisions = blackwell,
     .threads = 1536, .blocks = 24, .registers = 65536, .blockRegisters = 65536, .threadRegisters = 255,
     .sharedKiB = 100, .blockSharedKiB = 99, .reservedSharedKiB = 1, .firstToolkit = Version{12, 9}, .inKokkos = true},
};
// clang-format on
static_assert(std::ranges::is_sorted(table, {}, &CapabilityFacts::capability));

struct ToolkitDriver {
  Version toolkit;
  std::string_view driver;
};

constexpr ToolkitDriver toolkitDrivers[] = {
    {{7, 0}, "346.46"},     {{7, 5}, "352.31"},     {{8, 0}, "367.48"},     {{9, 0}, "384.81"},
    {{9, 1}, "390.46"},     {{9, 2}, "396.26"},     {{10, 0}, "410.48"},    {{10, 1}, "418.39"},
    {{10, 2}, "440.33"},    {{11, 0}, "450.51.05"}, {{11, 1}, "455.23"},    {{11, 2}, "460.27.03"},
    {{11, 3}, "465.19.01"}, {{11, 4}, "470.42.01"}, {{11, 5}, "495.29.05"}, {{11, 6}, "510.39.01"},
    {{11, 7}, "515.43.04"}, {{11, 8}, "520.61.05"}, {{12, 0}, "525.60.13"}, {{12, 1}, "530.30.02"},
    {{12, 2}, "535.54.03"}, {{12, 3}, "545.23.06"}, {{12, 4}, "550.54.14"}, {{12, 5}, "555.42.02"},
    {{12, 6}, "560.28.03"}, {{12, 8}, "570.26"},    {{12, 9}, "575.51.03"}, {{13, 0}, "580.65.06"},
    {{13, 1}, "590.44.01"}, {{13, 2}, "595.45.04"}, {{13, 3}, "610.43.02"},
};

}  // namespace

std::span<const CapabilityFacts> allCapabilityFacts() { return table; }

const CapabilityFacts* factsOf(ComputeCapability capability) {
  const auto* found = std::ranges::find(table, capability, &CapabilityFacts::capability);
  return found == std::end(table) ? nullptr : found;
}

std::string notInTable(ComputeCapability capability) {
  return fmt::format("not known for compute capability {}", capability.text());
}

std::optional<std::string> driverOfToolkit(Version toolkit) {
  const auto* found = std::ranges::find(toolkitDrivers, toolkit, &ToolkitDriver::toolkit);
  return found == std::end(toolkitDrivers) ? std::nullopt : std::optional<std::string>(found->driver);
}

std::optional<Version> cudaOfDriver(Version driver) {
  constexpr int firstCudaNumber = 1000;  // As in 12040.
  std::optional<Version> cuda;
  for (const ToolkitDriver& each : toolkitDrivers) {
    if (Version::parse(each.driver)->major <= driver.major && driver.major < firstCudaNumber) cuda = each.toolkit;
  }
  return cuda;
}

Version newestKnownToolkit() { return *std::ranges::max(table, {}, &CapabilityFacts::firstToolkit).firstToolkit; }

}  // namespace cuquery
