#include "binary/occupancy_curve.hpp"

#include "arch/architecture_table.hpp"
#include "binary/kernel_fields.hpp"

namespace cuquery {
namespace {

KernelInfo kernelIn(const Record& record) {
  KernelInfo kernel{.requiredThreads = record.get<int>(kernelColumn::requiredBlockSize).value_or(0),
                    .barriers = record.get<int>(kernelColumn::barriers).value_or(0),
                    .virtualResources = record.get<int>(kernelColumn::virtualResources).value_or(0)};
  for (const Field* field : occupancyCurveInputs()) {
    if (field->attribute < 0) continue;
    kernel.attributes.at(static_cast<std::size_t>(field->attribute)) = record.get<std::int64_t>(*field);
  }
  return kernel;
}

}  // namespace

FieldList occupancyCurveInputs() {
  using namespace kernelColumn;
  return {&numRegs,          &sharedSizeBytes,   &maxThreadsPerBlock, &maxDynamicSharedSizeBytes, &barriers,
          &virtualResources, &requiredBlockSize, &binaryVersion,      &dynamicSharedBytes,        &occupancy,
          &bestBlockSize};
}

std::vector<Occupancy> occupancyCurve(const Record& kernel, std::optional<ComputeCapability> gpu, Launch launch) {
  const KernelInfo info = kernelIn(kernel);
  const auto builtFor = ComputeCapability::fromNumber(kernel.get<int>(kernelColumn::binaryVersion).value_or(0));
  launch.dynamicSharedBytes = kernel.at(kernelColumn::dynamicSharedBytes).as<int>();
  std::vector<Occupancy> curve;
  // A chart would mislead where the occupancy is unknown, and be empty where nothing fits.
  if (!kernel.at(kernelColumn::occupancy).available() || kernel.get<int>(kernelColumn::bestBlockSize) == 0) {
    return curve;
  }
  constexpr int step = 2 * warpSize;
  for (int size = warpSize; canLaunchWith(info, size); size = (size / step + 1) * step) {
    launch.blockSize = size;
    const auto result = occupancyOf(info, gpu.value_or(builtFor), launch);
    if (!std::holds_alternative<Occupancy>(result)) return {};
    curve.push_back(std::get<Occupancy>(result));
  }
  return curve;
}

}  // namespace cuquery
