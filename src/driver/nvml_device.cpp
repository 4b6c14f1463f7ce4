#include "driver/nvml_device.hpp"

#include <fmt/format.h>
#include <nvml.h>

#include <array>

#include "driver/cuda_device.hpp"
#include "driver/shared_library.hpp"

// Newer headers deprecate nvmlDeviceGetTemperature, but older drivers lack its successor.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define NVML_CALL(function, ...) \
  NvmlResult { #function, libnvml().call < decltype(function)>(#function, CUQUERY_SYMBOL(function), __VA_ARGS__) }

/// For the many functions that give one unsigned number for a device.
#define NVML_NUMBER(function, ...)                                       \
  [&] {                                                                  \
    unsigned number = 0;                                                 \
    const NvmlResult result = NVML_CALL(function, __VA_ARGS__, &number); \
    return result.give(static_cast<int>(number));                        \
  }()

namespace cuquery {
namespace {

const SharedLibrary& libnvml() {
  static const SharedLibrary library("libnvidia-ml.so.1");
  if (!library.loaded()) throw Error(Status::unavailable, "NVML is not installed");
  return library;
}

struct [[nodiscard]] NvmlResult {
  const char* call;
  std::optional<int> code;

  [[nodiscard]] bool succeeded() const { return code == NVML_SUCCESS; }

  [[nodiscard]] std::string reason() const {
    if (!code) return fmt::format("this NVML has no {}", call);
    switch (*code) {
      case NVML_ERROR_NOT_SUPPORTED: return "NVML does not report it for this GPU";
      case NVML_ERROR_NO_PERMISSION: return "NVML denies permission";
      case NVML_ERROR_DRIVER_NOT_LOADED: return "NVML finds no driver";
      case NVML_ERROR_GPU_IS_LOST: return "NVML has lost the GPU";
      case NVML_ERROR_LIB_RM_VERSION_MISMATCH: return "NVML and the kernel module differ in version";
      default: return fmt::format("{} returned {}", call, *code);
    }
  }

  void require() const {
    if (!succeeded()) throw Error(Status::unavailable, reason());
  }

  [[nodiscard]] Value give(Value value) const { return succeeded() ? std::move(value) : Unavailable{reason()}; }
};

void start() {
  static const NvmlResult started = NVML_CALL(nvmlInitWithFlags, 0U);
  started.require();
}

}  // namespace

int nvmlGpuCount() {
  start();
  unsigned count = 0;
  NVML_CALL(nvmlDeviceGetCount, &count).require();
  if (count > mostDevices) throw Error(Status::unavailable, fmt::format("NVML counts {} GPUs", count));
  return static_cast<int>(count);
}

Value nvmlDriverVersion() {
  start();
  std::array<char, NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE> buffer{};
  const NvmlResult result = NVML_CALL(nvmlSystemGetDriverVersion, buffer.data(), unsigned{buffer.size()});
  return result.give(textIn(buffer));
}

std::vector<NvmlDevice> NvmlDevice::ofGpu(int index) {
  nvmlDevice_t gpu = nullptr;
  NVML_CALL(nvmlDeviceGetHandleByIndex, static_cast<unsigned>(index), &gpu).require();
  std::vector<NvmlDevice> devices{{index, gpu, gpu}};
  unsigned slots = 0;
  if (devices.front().migMode() != Value(1) || !NVML_CALL(nvmlDeviceGetMaxMigDeviceCount, gpu, &slots).succeeded()) {
    return devices;
  }
  for (unsigned slot = 0; slot < std::min<unsigned>(slots, mostDevices); ++slot) {
    nvmlDevice_t instance = nullptr;
    if (NVML_CALL(nvmlDeviceGetMigDeviceHandleByIndex, gpu, slot, &instance).succeeded()) {
      devices.push_back({index, gpu, instance});
    }
  }
  return devices;
}

Value NvmlDevice::uuid() const {
  std::array<char, NVML_DEVICE_UUID_V2_BUFFER_SIZE> buffer{};
  const NvmlResult result = NVML_CALL(nvmlDeviceGetUUID, self_, buffer.data(), unsigned{buffer.size()});
  return result.give(textIn(buffer));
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
  nvmlUtilization_t rates{};
  const NvmlResult result = NVML_CALL(nvmlDeviceGetUtilizationRates, self_, &rates);
  return result.give(static_cast<int>(ofMemory ? rates.memory : rates.gpu));
}

Value NvmlDevice::temperature() const { return NVML_NUMBER(nvmlDeviceGetTemperature, gpu_, NVML_TEMPERATURE_GPU); }
Value NvmlDevice::powerDraw() const { return NVML_NUMBER(nvmlDeviceGetPowerUsage, gpu_); }
Value NvmlDevice::powerLimit() const { return NVML_NUMBER(nvmlDeviceGetEnforcedPowerLimit, gpu_); }
Value NvmlDevice::pcieGeneration() const { return NVML_NUMBER(nvmlDeviceGetCurrPcieLinkGeneration, gpu_); }
Value NvmlDevice::maxPcieGeneration() const { return NVML_NUMBER(nvmlDeviceGetMaxPcieLinkGeneration, gpu_); }
Value NvmlDevice::pcieWidth() const { return NVML_NUMBER(nvmlDeviceGetCurrPcieLinkWidth, gpu_); }
Value NvmlDevice::maxPcieWidth() const { return NVML_NUMBER(nvmlDeviceGetMaxPcieLinkWidth, gpu_); }

Value NvmlDevice::activeNvLinks() const {
  // The header's NVML_NVLINK_MAX_LINKS grows with each generation, so ask until the driver refuses.
  constexpr unsigned mostLinks = 64;
  int active = 0;
  for (unsigned link = 0; link < mostLinks; ++link) {
    nvmlEnableState_t state{};
    const NvmlResult result = NVML_CALL(nvmlDeviceGetNvLinkState, gpu_, link, &state);
    if (result.code == NVML_ERROR_INVALID_ARGUMENT) break;
    if (!result.succeeded() && result.code != NVML_ERROR_NOT_SUPPORTED) return Unavailable{result.reason()};
    if (result.succeeded() && numberIn(state) == NVML_FEATURE_ENABLED) ++active;
  }
  return active;
}

Value NvmlDevice::migMode() const {
  unsigned current = 0;
  unsigned pending = 0;
  const NvmlResult result = NVML_CALL(nvmlDeviceGetMigMode, gpu_, &current, &pending);
  if (result.code == NVML_ERROR_NOT_SUPPORTED) return 0;  // A GPU without MIG is not in MIG mode.
  return result.give(static_cast<int>(current));
}

Value NvmlDevice::persistenceMode() const {
  nvmlEnableState_t mode{};
  const NvmlResult result = NVML_CALL(nvmlDeviceGetPersistenceMode, gpu_, &mode);
  return result.give(numberIn(mode));
}

}  // namespace cuquery
