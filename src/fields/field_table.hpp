#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "cuquery/record.hpp"
#include "record/display.hpp"

namespace cuquery {

class CudaContext;
class DeviceReader;
class NvmlDevice;

using FromHost = Value (*)();
using FromDevice = Value (*)(DeviceReader&);
using FromContext = Value (*)(const CudaContext&);
using FromNvml = Value (NvmlDevice::*)() const;

/// The verdict on a GPU's health, which the engine draws from NVML's fields.
struct FromVerdict {};

/// The tests of `bench`, in the order in which they run. The verdict needs all that come before `allMemory`.
enum class BenchTest { memory, hostCopies, fp32, fp64, tensor, allMemory, heldLoad, verdict };

struct FromBench {
  BenchTest test;
};

/// Where a value comes from. A row with an attribute number needs no other source.
using Source = std::variant<std::monostate, FromHost, FromDevice, FromContext, FromNvml, FromVerdict, FromBench>;

struct DeviceField : DisplayedField {
  constexpr DeviceField(const Field& field, const Display& own, Source from = {})
      : DisplayedField(field, own), source(from) {}
  constexpr DeviceField(const Field& field, Source from = {}) : DeviceField(field, Display{}, from) {}

  Source source;
};

/// Every field of hosts and GPUs, in the order that pages show them.
std::span<const DeviceField> fieldTable();

/// The whole table as a list.
const FieldList& tableFields();

/// The rows that code names. To name another, add it here and below the table.
namespace field {
// NOLINTBEGIN(readability-identifier-naming): ECCEnabled is spelled as in cudaDeviceProp.
extern const Field &hostname, &deviceCount, &driverVersion, &cudaDriverVersion, &libcudaPath, &index, &name,
    &computeCapability, &major, &minor, &uuid, &pciAddress, &nvmlIndex, &migInstance, &pciDomainID, &pciBusID,
    &pciDeviceID, &multiProcessorCount, &cudaCoresPerMultiProcessor, &cudaCores, &clockRate, &peakFp32Flops,
    &singleToDoublePrecisionPerfRatio, &totalGlobalMem, &freeMem, &memoryBandwidth, &memoryClockRate, &memoryBusWidth,
    &l2CacheSize, &ECCEnabled, &integrated, &totalConstMem, &memPitch, &sharedMemPerBlock, &sharedMemPerMultiprocessor,
    &warpSize, &maxThreadsPerBlock, &maxThreadsPerMultiProcessor, &regsPerBlock, &maxThreadsDim, &maxGridSize,
    &computeMode, &migMode, &kernelExecTimeoutEnabled, &mpsEnabled, &deviceOverlap, &asyncEngineCount,
    &computePreemptionSupported, &cooperativeLaunch, &unifiedAddressing, &canMapHostMemory, &managedMemory,
    &textureAlignment, &maxTexture1D, &maxTexture1DLayeredWidth, &maxTexture1DLayeredLayers, &maxTexture2D,
    &maxTexture2DLayeredWidth, &maxTexture2DLayeredHeight, &maxTexture2DLayeredLayers, &maxTexture3D, &surfaceAlignment,
    &launches, &cpuAffinity, &usedMem, &gpuUtilization, &temperature, &powerDraw, &powerLimit, &defaultPowerLimit,
    &currentSmClock, &currentMemoryClock, &clockEvents, &performanceState, &pcieGeneration, &maxPcieGeneration,
    &pcieWidth, &maxPcieWidth, &processes, &health, &healthy, &healthIssues, &healthUnchecked, &recoveryAction,
    &uncorrectedEccErrors, &lifetimeUncorrectedEccErrors, &remappedRowsUncorrectable, &remapPending, &remapFailed,
    &retiredPages, &retirementPending, &repairPending, &unrepairableMemory, &sramThresholdExceeded, &fabricState,
    &inforomValid, &pendingMigMode, &pendingEccEnabled, &virtualizationMode, &peakFp64Flops, &delivers, &deliveryIssues,
    &measuredMemoryBandwidth, &measuredHostToDevice, &measuredDeviceToHost, &measuredFp32Flops, &measuredFp64Flops,
    &measuredTensorFlops, &tensorInstruction, &loadedPcieGeneration, &loadedPcieWidth, &loadedPcieBandwidth,
    &loadedSmClock, &loadedClockEvents, &verifiedMemory, &heldFlops, &heldSmClocks, &heldTemperatures, &heldPowerDraws,
    &processIds, &tensorCores, &pageableMemoryAccessUsesHostPageTables;
// NOLINTEND(readability-identifier-naming)
}  // namespace field

/// `deviceField` by name, in a form that can be passed as a `FieldFinder`.
const Field& findDeviceField(std::string_view name);

/// Throws if the field is not a host's or a GPU's.
const Source& sourceOf(const Field& field);

template <class Kind>
bool comesFrom(const Field* field) {
  return std::holds_alternative<Kind>(sourceOf(*field));
}

inline bool needsNvml(const Field* field) { return comesFrom<FromNvml>(field) || comesFrom<FromVerdict>(field); }

template <class Kind>
FieldList fieldsFrom(FieldList fields = tableFields()) {
  std::erase_if(fields, [](const Field* field) { return !comesFrom<Kind>(field); });
  return fields;
}

template <class Kind>
FieldList fieldsNotFrom(FieldList fields) {
  std::erase_if(fields, comesFrom<Kind>);
  return fields;
}

/// The fields that these tests give.
FieldList fieldsMeasuredBy(const std::vector<BenchTest>& tests);

/// What `--context` adds: the context's fields without the test launch.
FieldList contextFields();

}  // namespace cuquery
