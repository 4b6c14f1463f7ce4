// A libcuda.so.1 that replays a recording. It includes no CUDA header, so a wrong symbol version in cuquery shows.
#include <algorithm>
#include <cstdint>
#include <cstring>

#include "cuda_work.hpp"

using fake::currentDevice;
using fake::deviceAt;
using fake::enter;
using fake::give;
using fake::hasPeerAccess;
using fake::Json;

namespace {

constexpr int invalidValue = 1, invalidContext = 201, unsupportedLimit = 215, notFound = 500;

int giveMember(fake::Call call, auto* out, const Json& object, const std::string& key, int otherwise) {
  if (call.error != 0) return call.error;
  return object.contains(key) ? give(call, out, object.at(key).get<std::int64_t>()) : otherwise;
}

int giveUuid(fake::Call call, unsigned char* uuid, const std::string& digits) {
  for (std::size_t i = 0; i < 16; ++i) {
    uuid[i] = static_cast<unsigned char>(std::stoi(digits.substr(2 * i, 2), nullptr, 16));
  }
  return call.error;
}

/// Published recordings have no context, and get an empty one.
Json context() { return deviceAt(currentDevice()).value("context", Json::object()); }

const Json& kernelOf(void* function) { return *static_cast<const Json*>(function); }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the driver's names.
#pragma GCC visibility push(default)
extern "C" {

int cuInit(unsigned /*flags*/) { return enter("cuInit").error; }

int cuDriverGetVersion(int* version) {
  return giveMember(enter("cuDriverGetVersion"), version, fake::machine(), "driver_version", invalidValue);
}

/// `cuda_device_count` makes CUDA leave out the last GPUs, which NVML still has.
int cuDeviceGetCount(int* count) {
  return give(enter("cuDeviceGetCount"), count, fake::machine().value("cuda_device_count", fake::deviceCount()));
}

int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return enter("cuDeviceGet", ordinal).error;
}

int cuDeviceGetName(char* name, int size, int device) {
  return fake::giveText(enter("cuDeviceGetName", device), deviceAt(device).at("name"), name,
                        static_cast<std::size_t>(size));
}

int cuDeviceGetPCIBusId(char* address, int size, int device) {
  return fake::giveText(enter("cuDeviceGetPCIBusId", device), deviceAt(device).at("pci_bus_id"), address,
                        static_cast<std::size_t>(size));
}

int cuDeviceGetUuid_v2(unsigned char* uuid, int device) {
  return giveUuid(enter("cuDeviceGetUuid_v2", device), uuid, deviceAt(device).at("uuid"));
}

int cuDeviceGetUuid(unsigned char* uuid, int device) {
  const Json& gpu = deviceAt(device);
  return giveUuid(enter("cuDeviceGetUuid", device), uuid, gpu.at(gpu.contains("parent_uuid") ? "parent_uuid" : "uuid"));
}

/// No recording has one. A made-up `luid` is the number whose bytes it is.
int cuDeviceGetLuid(char* luid, unsigned* nodeMask, int device) {
  constexpr int notSupported = 801;
  *nodeMask = 1;
  std::int64_t number = 0;
  const int error = giveMember(enter("cuDeviceGetLuid", device), &number, deviceAt(device), "luid", notSupported);
  std::memcpy(luid, &number, sizeof number);
  return error;
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int device) {
  return giveMember(enter("cuDeviceTotalMem_v2", device), bytes, deviceAt(device), "total_mem", invalidValue);
}

int cuDeviceTotalMem(unsigned* bytes, int device) {
  return give(enter("cuDeviceTotalMem", device), bytes,
              std::min<std::uint64_t>(deviceAt(device).at("total_mem").get<std::uint64_t>(), UINT32_MAX));
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  return giveMember(enter("cuDeviceGetAttribute", device), value, deviceAt(device).at("attributes"),
                    std::to_string(attribute), invalidValue);
}

int cuDeviceCanAccessPeer(int* can, int from, int to) {
  return give(enter("cuDeviceCanAccessPeer", from, to), can, hasPeerAccess(from, to));
}

/// Recordings hold only access. The rank, the atomics and the arrays are made distinct, so that a mix-up shows.
int cuDeviceGetP2PAttribute(int* value, int attribute, int from, int to) {
  const bool linked = hasPeerAccess(from, to);
  const int answers[] = {0, from + 10 * to, linked, linked && from < to, linked};
  return give(enter("cuDeviceGetP2PAttribute", from, to), value, answers[attribute]);
}

int cuDevicePrimaryCtxRetain(const void** handle, int device) {
  *handle = &deviceAt(device);
  return enter("cuDevicePrimaryCtxRetain", device).error;
}

int cuDevicePrimaryCtxRelease_v2(int device) { return enter("cuDevicePrimaryCtxRelease_v2", device).error; }

int cuCtxGetLimit(std::size_t* value, int limit) {
  if (currentDevice() < 0) return invalidContext;
  return giveMember(enter("cuCtxGetLimit", currentDevice()), value, context().value("limits", Json::object()),
                    std::to_string(limit), unsupportedLimit);
}

int cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  const Json range = context().value("stream_priority_range", Json{0, 0});
  *least = range.at(0);
  return give(enter("cuCtxGetStreamPriorityRange", currentDevice()), greatest, range.at(1).get<int>());
}

int cuCtxGetSharedMemConfig(int* config) {
  return giveMember(enter("cuCtxGetSharedMemConfig", currentDevice()), config, context(), "shared_mem_config",
                    invalidValue);
}

int cuCtxGetCacheConfig(int* config) { return give(enter("cuCtxGetCacheConfig", currentDevice()), config, 0); }

int cuDevicePrimaryCtxGetState(int device, unsigned* flags, int* active) {
  *active = 1;
  return giveMember(enter("cuDevicePrimaryCtxGetState", device), flags, context(), "primary_flags", invalidValue);
}

int cuModuleLoadData(void** /*module*/, const void* /*image*/) {
  return currentDevice() < 0 ? invalidContext : enter("cuModuleLoadData", currentDevice()).error;
}

int cuModuleUnload(void* /*module*/) { return enter("cuModuleUnload", currentDevice()).error; }

/// FAKE_KERNELS names what a real driver said of some kernels.
int cuModuleGetFunction(const void** function, void* /*module*/, const char* name) {
  static const Json kernels = fake::documentIn("FAKE_KERNELS").value("kernels", Json::object());
  *function = kernels.contains(name) ? &kernels.at(name) : fake::ownKernel(name);
  if (*function == nullptr) return notFound;
  return enter("cuModuleGetFunction", currentDevice()).error;
}

int cuFuncGetAttribute(int* value, int attribute, void* function) {
  return give(enter("cuFuncGetAttribute", currentDevice()), value,
              kernelOf(function).at("attributes").at(static_cast<std::size_t>(attribute)).get<int>());
}

int cuFuncSetAttribute(void* /*function*/, int /*attribute*/, int /*value*/) {
  return enter("cuFuncSetAttribute", currentDevice()).error;
}

int cuOccupancyMaxPotentialBlockSize(int* /*grid*/, int* block, void* function, void* /*sizer*/, std::size_t /*shared*/,
                                     int /*limit*/) {
  return giveMember(enter("cuOccupancyMaxPotentialBlockSize", currentDevice()), block, kernelOf(function),
                    "best_block_size", invalidValue);
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void* function, int blockSize, std::size_t shared) {
  if (fake::isOwnKernel(function)) return give(enter(__func__, currentDevice()), blocks, 4);
  return giveMember(enter("cuOccupancyMaxActiveBlocksPerMultiprocessor", currentDevice()), blocks,
                    kernelOf(function).at("blocks_per_sm"), std::to_string(blockSize) + "," + std::to_string(shared),
                    invalidValue);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
