#pragma once

#include "fields/capability_fields.hpp"
#include "fields/device_reader.hpp"

/// Fields that are worked out from other fields and the architecture table.
namespace cuquery::derived {

Value cpuAffinity(DeviceReader& gpu);
Value nearestNics(DeviceReader& gpu);
Value computeCapability(DeviceReader& gpu);
Value architecture(DeviceReader& gpu);
Value coresPerMultiprocessor(DeviceReader& gpu);
Value cudaCores(DeviceReader& gpu);
Value tensorCores(DeviceReader& gpu);
Value precisions(DeviceReader& gpu);
Value memoryBandwidth(DeviceReader& gpu);
Value memoryBandwidthInGigabytes(DeviceReader& gpu);
Value peakFp32(DeviceReader& gpu);
Value peakFp64(DeviceReader& gpu);
Value attributeVector(DeviceReader& gpu, std::initializer_list<int> attributes);

template <int... Attributes>
Value vectorOf(DeviceReader& gpu) {
  return attributeVector(gpu, {Attributes...});
}

template <Precision Wanted>
Value computesIn(DeviceReader& gpu) {
  return hasPrecision(gpu.capability(), Wanted);
}

Value toolkitVersion();

}  // namespace cuquery::derived
