#include "driver/cuda_device.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>
#include <span>

#include "driver/cuda_call.hpp"
#include "record/pci_address.hpp"
#include "system/operating_system.hpp"

namespace cuquery {
namespace {

// For a MIG instance the first gives the instance's UUID, and the second its parent's.
constexpr const char* instanceUuid = "cuDeviceGetUuid_v2";
constexpr const char* physicalUuid = "cuDeviceGetUuid";

Value plausible(bool isPlausible, Value value) {
  return isPlausible ? std::move(value) : Unavailable{"the driver's answer makes no sense", Cause::implausible};
}

}  // namespace

Value cudaDriverVersion() {
  int version = 0;
  const CudaResult result = CUDA_CALL(cuDriverGetVersion, &version);
  return result.give(plausible(version > 0, version));
}

Value libcudaPath() { return libcuda().path(); }

int cudaDeviceCount() {
  static const CudaResult started = CUDA_CALL(cuInit, 0U);
  started.require();
  int count = 0;
  CUDA_CALL(cuDeviceGetCount, &count).require();
  if (count == 0) throw Error(Status::noGpu, "no GPU is visible (the driver counts none)", {}, CUDA_ERROR_NO_DEVICE);
  if (count < 0 || count > mostDevices) {
    throw Error(Status::driverFailed, Cause::implausible, fmt::format("the driver counts {} GPUs", count));
  }
  return count;
}

CudaDevice::CudaDevice(int ordinal) { CUDA_CALL(cuDeviceGet, &handle_, ordinal).require(); }

Value CudaDevice::attribute(int number) const {
  int value = 0;
  // The number may lie outside the enumeration that this was compiled with, so it travels as an int.
  const CudaResult result = callBySymbol("cuDeviceGetAttribute", &value, number, handle_);
  return result.give(value);
}

Value CudaDevice::name() const {
  std::array<char, 256> buffer{};
  const CudaResult result = CUDA_CALL(cuDeviceGetName, buffer.data(), int{buffer.size()}, handle_);
  return result.give(plausible(buffer.front() != '\0', textIn(buffer)));
}

Value CudaDevice::uuidDigits(const char* symbol) const {
  CUuuid uuid{};
  const CudaResult result{physicalUuid,
                          libcuda().call<decltype(cuDeviceGetUuid)>(physicalUuid, symbol, &uuid, handle_)};
  const auto bytes = std::bit_cast<std::array<unsigned char, 16>>(uuid);
  const auto part = [&](std::size_t first, std::size_t count) {
    return fmt::join(std::span(bytes).subspan(first, count), "");
  };
  return result.give(
      fmt::format("{:02x}-{:02x}-{:02x}-{:02x}-{:02x}", part(0, 4), part(4, 2), part(6, 2), part(8, 2), part(10, 6)));
}

bool CudaDevice::isMigInstance() const {
  const Value instance = uuidDigits(instanceUuid);
  const Value physical = uuidDigits(physicalUuid);
  if (instance.index() == physical.index() && instance != physical) return true;
  const Value model = name();
  return std::holds_alternative<std::string>(model) && std::get<std::string>(model).find(" MIG ") != std::string::npos;
}

Value CudaDevice::uuid() const {
  const bool isInstance = isMigInstance();
  Value digits = uuidDigits(instanceUuid);
  if (std::holds_alternative<Unavailable>(digits) && !isInstance) digits = uuidDigits(physicalUuid);
  if (auto* text = std::get_if<std::string>(&digits)) text->insert(0, isInstance ? "MIG-" : "GPU-");
  return digits;
}

Value CudaDevice::pciAddress() const {
  std::array<char, 32> buffer{};
  const CudaResult result = CUDA_CALL(cuDeviceGetPCIBusId, buffer.data(), int{buffer.size()}, handle_);
  return result.give(plausible(PciAddress::parse(textIn(buffer)).has_value(), textIn(buffer)));
}

std::pair<Value, Value> CudaDevice::luidAndMask() const {
  const auto none = [](const char* why) {
    const Unavailable absence{why, Cause::notSupported};
    return std::pair<Value, Value>(absence, absence);
  };
  if (thisSystem.kind != OperatingSystem::windows) return none("Windows only");
  if (attribute(CU_DEVICE_ATTRIBUTE_TCC_DRIVER) == Value(1)) return none("a GPU under TCC is no adapter of Windows");
  std::array<unsigned char, 8> bytes{};
  unsigned mask = 0;
  const CudaResult result = CUDA_CALL(cuDeviceGetLuid, reinterpret_cast<char*>(bytes.data()), &mask, handle_);
  if (result.succeeded() && bytes == decltype(bytes){}) return none("the driver gives no LUID");
  return {result.give(fmt::format("{:02x}", fmt::join(bytes, ""))), result.give(std::int64_t{mask})};
}

Value CudaDevice::totalMemory() const {
  std::size_t size = 0;
  const CudaResult result = CUDA_CALL(cuDeviceTotalMem, &size, handle_);
  const auto bytes = static_cast<std::int64_t>(size);
  return result.give(plausible(bytes > 0, bytes));
}

Value CudaDevice::canAccess(const CudaDevice& peer) const {
  int value = 0;
  const CudaResult result = CUDA_CALL(cuDeviceCanAccessPeer, &value, handle_, peer.handle_);
  return result.give(plausible(value >= 0, value));
}

Value CudaDevice::linkAttribute(int number, const CudaDevice& peer) const {
  int value = 0;
  const CudaResult result =
      CUDA_CALL(cuDeviceGetP2PAttribute, &value, static_cast<CUdevice_P2PAttribute>(number), handle_, peer.handle_);
  return result.give(plausible(value >= 0, value));
}

}  // namespace cuquery
