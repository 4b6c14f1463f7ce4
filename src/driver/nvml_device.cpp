#include "driver/nvml_device.hpp"

#include <fmt/format.h>

#include <array>
#include <thread>

#include "cuquery/capability.hpp"
#include "driver/cuda_device.hpp"
#include "driver/nvml_call.hpp"

/// For the functions that write a text about a device.
#define NVML_TEXT(function, device)                                                                            \
  [&] {                                                                                                        \
    std::array<char, NVML_DEVICE_NAME_V2_BUFFER_SIZE> buffer{};                                                \
    const NvmlResult result = NVML_CALL(function, device, buffer.data(), unsigned{buffer.size()});             \
    return result.give(buffer.front() != '\0' ? Value(textIn(buffer))                                          \
                                              : Unavailable{"NVML gives an empty text", Cause::notSupported}); \
  }()

namespace cuquery {
namespace {

void start() {
  static const NvmlResult started = NVML_CALL(nvmlInitWithFlags, 0U);
  started.require();
}

Value clockOf(nvmlDevice_t gpu, nvmlClockType_t clock) {
  Value rate = NVML_NUMBER(unsigned, nvmlDeviceGetClockInfo, gpu, clock);
  constexpr int kilohertzPerMegahertz = 1000;
  if (auto* megahertz = std::get_if<std::int64_t>(&rate)) *megahertz *= kilohertzPerMegahertz;
  return rate;
}

Value clockEventsOf(nvmlDevice_t gpu) {
  unsigned long long events = 0;
  NvmlResult result = callNewerNvml("nvmlDeviceGetCurrentClocksEventReasons", gpu, &events);
  if (result.isTooOld()) result = NVML_CALL(nvmlDeviceGetCurrentClocksThrottleReasons, gpu, &events);
  return result.give(static_cast<std::int64_t>(events));
}

/// nvml.h does not promise the type of any field.
Value numberOfField(const nvmlFieldValue_t& field) {
  constexpr int signedInt = 5;  // Newer than the oldest nvml.h that cuquery builds with.
  switch (numberIn(field.valueType)) {
    case NVML_VALUE_TYPE_UNSIGNED_INT:
    case signedInt: return numberIn(field.value.uiVal);
    case NVML_VALUE_TYPE_UNSIGNED_LONG: return static_cast<std::int64_t>(field.value.ulVal);  // 32 bits on Windows.
    case NVML_VALUE_TYPE_UNSIGNED_LONG_LONG:
    case NVML_VALUE_TYPE_SIGNED_LONG_LONG: return static_cast<std::int64_t>(field.value.ullVal);
    default:
      return Unavailable{fmt::format("NVML gives field {} in an unexpected type", field.fieldId), Cause::implausible};
  }
}

}  // namespace

int nvmlGpuCount() {
  start();
  unsigned count = 0;
  NVML_CALL(nvmlDeviceGetCount, &count).require();
  if (count > mostDevices) {
    throw Error(Status::unavailable, Cause::implausible, fmt::format("NVML counts {} GPUs", count));
  }
  return static_cast<int>(count);
}

Value nvmlDriverVersion() {
  start();
  std::array<char, NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE> buffer{};
  const NvmlResult result = NVML_CALL(nvmlSystemGetDriverVersion, buffer.data(), unsigned{buffer.size()});
  return result.give(textIn(buffer));
}

std::vector<NvmlDevice> NvmlDevice::ofGpu(int index, const std::shared_ptr<XidLog>& log) {
  nvmlDevice_t gpu = nullptr;
  NVML_CALL(nvmlDeviceGetHandleByIndex, static_cast<unsigned>(index), &gpu).require();
  std::vector<NvmlDevice> devices{{index, gpu, gpu, log}};
  unsigned slots = 0;
  if (devices.front().migMode() != Value(1) || !NVML_CALL(nvmlDeviceGetMaxMigDeviceCount, gpu, &slots).succeeded()) {
    return devices;
  }
  for (unsigned slot = 0; slot < std::min<unsigned>(slots, mostDevices); ++slot) {
    nvmlDevice_t instance = nullptr;
    if (NVML_CALL(nvmlDeviceGetMigDeviceHandleByIndex, gpu, slot, &instance).succeeded()) {
      devices.push_back({index, gpu, instance, log});
    }
  }
  return devices;
}

Value NvmlDevice::uuid() const { return NVML_TEXT(nvmlDeviceGetUUID, self_); }
Value NvmlDevice::model() const { return NVML_TEXT(nvmlDeviceGetName, gpu_); }
Value NvmlDevice::serialNumber() const { return NVML_TEXT(nvmlDeviceGetSerial, gpu_); }
Value NvmlDevice::vbiosVersion() const { return NVML_TEXT(nvmlDeviceGetVbiosVersion, gpu_); }

Value NvmlDevice::computeCapability() const {
  ComputeCapability capability;
  const NvmlResult result = NVML_CALL(nvmlDeviceGetCudaComputeCapability, gpu_, &capability.major, &capability.minor);
  const bool isPlausible =
      capability.major >= 1 && capability.major <= 99 && capability.minor >= 0 && capability.minor <= 9;
  return result.give(isPlausible ? Value(capability.text())
                                 : Unavailable{"the driver's answer makes no sense", Cause::implausible});
}

Value NvmlDevice::totalMemory() const {
  nvmlMemory_t memory{};
  const NvmlResult result = NVML_CALL(nvmlDeviceGetMemoryInfo, self_, &memory);
  return result.give(static_cast<std::int64_t>(memory.total));
}

Value NvmlDevice::freeMemory() const {
  nvmlMemory_t memory{};
  const NvmlResult result = NVML_CALL(nvmlDeviceGetMemoryInfo, self_, &memory);
  return result.give(static_cast<std::int64_t>(memory.free));
}

// Version 1 counts what the driver reserves as used, so free and used would not add up to CUDA's total.
Value NvmlDevice::usedMemory() const {
  nvmlMemory_v2_t memory{};
  memory.version = nvmlMemory_v2;
  const NvmlResult result = NVML_CALL(nvmlDeviceGetMemoryInfo_v2, self_, &memory);
  if (result.code) return result.give(static_cast<std::int64_t>(memory.used));
  nvmlMemory_t before510{};
  const NvmlResult older = NVML_CALL(nvmlDeviceGetMemoryInfo, self_, &before510);
  return older.give(static_cast<std::int64_t>(before510.used));
}

Value NvmlDevice::utilization(bool ofMemory) const {
  if (!utilization_) {
    nvmlUtilization_t rates{};
    const NvmlResult result = NVML_CALL(nvmlDeviceGetUtilizationRates, self_, &rates);
    utilization_ = {result.give(static_cast<int>(rates.gpu)), result.give(static_cast<int>(rates.memory))};
  }
  return ofMemory ? utilization_->second : utilization_->first;
}

Value NvmlDevice::fieldValue(unsigned id) const {
  nvmlFieldValue_t field{.fieldId = id};
  auto result = NVML_CALL(nvmlDeviceGetFieldValues, gpu_, 1, &field);
  if (result.succeeded()) result.code = numberIn(field.nvmlReturn);
  // That is how a driver answers for a field that is newer than it.
  if (result.code == NVML_ERROR_INVALID_ARGUMENT) return unreportedByNvml();
  return result.give(numberOfField(field));
}

Value NvmlDevice::sumOfFields(unsigned first, unsigned second) const {
  std::int64_t sum = 0;
  for (const unsigned id : {first, second}) {
    Value part = fieldValue(id);
    const auto* count = std::get_if<std::int64_t>(&part);
    if (count == nullptr || *count < 0) return part;
    sum += std::min<std::int64_t>(*count, INT32_MAX);
  }
  return sum;
}

Value NvmlDevice::temperature() const {
  return NVML_NUMBER(unsigned, nvmlDeviceGetTemperature, gpu_, NVML_TEMPERATURE_GPU);
}

Value NvmlDevice::memoryTemperature() const {
  const Value celsius = fieldValue(NVML_FI_DEV_MEMORY_TEMP);
  // A card without the sensor can answer 0.
  return celsius == Value(0) ? unreportedByNvml() : celsius;
}

Value NvmlDevice::fanSpeed() const { return NVML_NUMBER(unsigned, nvmlDeviceGetFanSpeed, gpu_); }
Value NvmlDevice::powerDraw() const { return NVML_NUMBER(unsigned, nvmlDeviceGetPowerUsage, gpu_); }

Value NvmlDevice::instantPowerDraw() const {
  constexpr unsigned instantPowerField = 186;  // Newer than the oldest nvml.h that cuquery builds with.
  return fieldValue(instantPowerField);
}

Value NvmlDevice::powerLimit() const { return NVML_NUMBER(unsigned, nvmlDeviceGetEnforcedPowerLimit, gpu_); }

Value NvmlDevice::defaultPowerLimit() const {
  return NVML_NUMBER(unsigned, nvmlDeviceGetPowerManagementDefaultLimit, gpu_);
}

Value NvmlDevice::smClock() const { return clockOf(gpu_, NVML_CLOCK_SM); }
Value NvmlDevice::memoryClock() const { return clockOf(gpu_, NVML_CLOCK_MEM); }

Value NvmlDevice::performanceState() const {
  const Value state = NVML_NUMBER(nvmlPstates_t, nvmlDeviceGetPerformanceState, gpu_);
  return state == Value(int{NVML_PSTATE_UNKNOWN}) ? unreportedByNvml() : state;
}

Value NvmlDevice::clockEvents() const {
  Value events = clockEventsOf(gpu_);
  const auto* bits = std::get_if<std::int64_t>(&events);
  if (bits == nullptr || (*bits & clockEvent::hardwareSlowdown) == 0) return events;
  // nvml.h warns that this bit is also set while a clock changes, so it must be seen twice.
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return clockEventsOf(gpu_);
}

Value NvmlDevice::migModeOf(bool pending) const {
  unsigned now = 0;
  unsigned next = 0;
  const NvmlResult result = NVML_CALL(nvmlDeviceGetMigMode, gpu_, &now, &next);
  if (result.code == NVML_ERROR_NOT_SUPPORTED) return 0;  // A GPU without MIG is not in MIG mode.
  return result.give(numberIn(pending ? next : now));
}

Value NvmlDevice::pendingEccMode() const {
  nvmlEnableState_t now{};
  return NVML_NUMBER(nvmlEnableState_t, nvmlDeviceGetEccMode, gpu_, &now);
}

Value NvmlDevice::persistenceMode() const { return NVML_NUMBER(nvmlEnableState_t, nvmlDeviceGetPersistenceMode, gpu_); }

Value NvmlDevice::driverModel() const {
  int now = 0;
  int next = 0;
  NvmlResult result = callNewerNvml("nvmlDeviceGetDriverModel_v2", gpu_, &now, &next);
  if (result.isTooOld()) result = callNewerNvml("nvmlDeviceGetDriverModel", gpu_, &now, &next);
  // WSL has one too, so NVML is asked on every system.
  if (result.code == NVML_ERROR_NOT_SUPPORTED) return Unavailable{"only Windows' driver has one", Cause::notSupported};
  return result.give(now);
}

Value NvmlDevice::virtualizationMode() const {
  return NVML_NUMBER(nvmlGpuVirtualizationMode_t, nvmlDeviceGetVirtualizationMode, gpu_);
}

}  // namespace cuquery
