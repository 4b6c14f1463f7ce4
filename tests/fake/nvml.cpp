// A libnvidia-ml.so.1 over the same recording as the fake libcuda. Like the real one it orders GPUs by PCI address.
// Every GPU repeats what a real one answered, in FAKE_NVML, and GPU n (by CUDA's ordinal) has n GiB more in use,
// unless the machine's own recording holds those answers.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <deque>
#include <mutex>
#include <numeric>

#include "replay.hpp"

using fake::deviceAt;
using fake::enter;
using fake::give;
using fake::Json;

namespace {

constexpr int invalidArgument = 2, notSupported = 3, notFound = 6, functionNotFound = 13, versionMismatch = 25;
constexpr std::uint64_t gibibyte = 1 << 30;

struct Handle {
  int ordinal;
  bool isParent;  ///< Of the MIG instance that the recording describes.
};

Handle* handleOf(int ordinal, bool isParent) {
  static std::mutex handlesLock;
  static std::deque<Handle> handles;
  const std::lock_guard lock(handlesLock);
  return &handles.emplace_back(Handle{ordinal, isParent});
}

/// What the recording cannot give: a serial number, which is private, and what needs several GPUs.
Json madeUpAnswer(const std::string& key) {
  if (key == "nvmlDeviceGetSerial") return "1650000000007";
  if (key.starts_with("nvmlDeviceGetTopologyCommonAncestor")) return {40};
  if (key.starts_with("nvmlDeviceGetP2PStatus")) return {0};
  // An older driver knows neither a newer function, nor a newer argument of an old one.
  const bool isOfFunction = key.find(' ') == std::string::npos || key.starts_with("nvmlDeviceGetNvLinkRemote");
  return {{"error", isOfFunction ? functionNotFound : invalidArgument}};
}

/// The key is the function's name, and then its arguments.
Json answerOf(const Handle* gpu, std::string key, std::initializer_list<int> arguments = {}) {
  for (const int argument : arguments) key += " " + std::to_string(argument);
  const Json answer = fake::nvmlAnswer(gpu->ordinal, key);
  return answer.is_null() ? madeUpAnswer(key) : answer;
}

/// Writes the numbers of an answer, one to each place.
template <class... Out>
int giveNumbers(fake::Call call, const Json& answer, Out*... places) {
  if (call.error != 0) return call.error;
  if (answer.is_object()) return answer.at("error");
  [[maybe_unused]] std::size_t next = 0;
  (give(call, places, answer.at(next++).get<std::int64_t>()), ...);
  return 0;
}

template <class... Out>
int replay(const char* function, const Handle* gpu, std::initializer_list<int> arguments, Out*... places) {
  return giveNumbers(enter(function, gpu->ordinal), answerOf(gpu, function, arguments), places...);
}

int replayForPair(const char* function, const Handle* gpu, const Handle* peer, int* place) {
  return giveNumbers(enter(function, gpu->ordinal, peer->ordinal), answerOf(gpu, function, {peer->ordinal}), place);
}

int replayText(const char* function, const Handle* gpu, char* text, unsigned size) {
  const fake::Call call = enter(function, gpu->ordinal);
  const Json answer = answerOf(gpu, function);
  return answer.is_object() ? giveNumbers(call, answer) : fake::giveText(call, answer, text, size);
}

/// A call about the whole machine is answered by its first GPU.
template <class... Out>
int replayForSystem(const char* function, Out*... places) {
  const Handle first{0, false};
  return giveNumbers(enter(function), answerOf(&first, function), places...);
}

std::string driverVersion() { return fake::machine().value("nvidia_driver", "580.178.04"); }

struct Process {
  unsigned id;
  std::uint64_t usedMemory;
  unsigned instances[2];
};

int replayProcesses(const char* function, const Handle* gpu, unsigned* count, char* list) {
  const fake::Call call = enter(function, gpu->ordinal);
  const Json answer = answerOf(gpu, function);
  if (answer.is_object()) return giveNumbers(call, answer);
  // These drivers write a further number after each record.
  const bool isLonger = driverVersion().starts_with("535.54") || driverVersion().starts_with("535.86");
  for (std::size_t i = 0; 2 * i < answer.size(); ++i) {
    const Process process{answer[2 * i], answer[2 * i + 1]};
    std::memcpy(list + i * (isLonger ? 32 : 24), &process, sizeof process);
  }
  return give(call, count, answer.size() / 2);
}

struct PciInfo {
  char legacyText[16];
  unsigned domain, bus, device;
};

void writeAddress(int ordinal, PciInfo* pci) {
  const std::string address = deviceAt(ordinal).at("pci_bus_id");
  const auto partAt = [&](std::size_t place) {
    return static_cast<unsigned>(std::stoul(address.substr(place), nullptr, 16));
  };
  *pci = {{}, partAt(0), partAt(address.find(':') + 1), partAt(address.rfind(':') + 1)};
}

/// NVML takes a structure only if its first member holds its size and version.
bool isVersion(unsigned first, unsigned version, unsigned size) { return first == (version << 24 | size); }

bool isMig(int ordinal) { return deviceAt(ordinal).contains("parent_uuid"); }

std::uint64_t total(const Handle* gpu) {
  return gpu->isParent ? 80 * gibibyte : deviceAt(gpu->ordinal).at("total_mem").get<std::uint64_t>();
}

bool lacksMemory(const Handle* gpu) { return answerOf(gpu, "nvmlDeviceGetMemoryInfo_v2").is_object(); }

std::uint64_t reserved(const Handle* gpu) { return answerOf(gpu, "nvmlDeviceGetMemoryInfo_v2").at(1); }

std::uint64_t used(const Handle* gpu) {
  const std::uint64_t recorded = answerOf(gpu, "nvmlDeviceGetMemoryInfo_v2").at(3);
  const bool hasOwnAnswers = fake::machine().contains("idle");
  return std::min(recorded + (hasOwnAnswers ? 0 : static_cast<std::uint64_t>(gpu->ordinal) * gibibyte), total(gpu));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NVML's names.
#pragma GCC visibility push(default)
extern "C" {

int nvmlInitWithFlags(unsigned /*flags*/) { return enter("nvmlInitWithFlags").error; }

int nvmlSystemGetDriverVersion(char* version, unsigned size) {
  return fake::giveText(enter("nvmlSystemGetDriverVersion"), driverVersion(), version, size);
}

int nvmlSystemGetConfComputeState(unsigned* state) { return replayForSystem(__func__, state, &state[1], &state[2]); }

int nvmlSystemGetConfComputeSettings(unsigned* settings) {
  if (!isVersion(settings[0], 1, 20)) return versionMismatch;
  return replayForSystem(__func__, &settings[1], &settings[2], &settings[3], &settings[4]);
}

int nvmlSystemGetConfComputeGpusReadyState(unsigned* isReady) { return replayForSystem(__func__, isReady); }

int nvmlDeviceGetCount_v2(unsigned* count) { return give(enter("nvmlDeviceGetCount_v2"), count, fake::deviceCount()); }

int nvmlDeviceGetHandleByIndex_v2(unsigned index, Handle** gpu) {
  std::vector<int> ordinals(static_cast<std::size_t>(fake::deviceCount()));
  std::iota(ordinals.begin(), ordinals.end(), 0);
  std::stable_sort(ordinals.begin(), ordinals.end(), [](int left, int right) {
    return deviceAt(left).at("pci_bus_id") < deviceAt(right).at("pci_bus_id");
  });
  *gpu = handleOf(ordinals.at(index), isMig(ordinals.at(index)));
  return enter("nvmlDeviceGetHandleByIndex_v2", ordinals.at(index)).error;
}

int nvmlDeviceGetUUID(Handle* gpu, char* uuid, unsigned size) {
  std::string digits = deviceAt(gpu->ordinal).at(gpu->isParent ? "parent_uuid" : "uuid");
  for (const std::size_t place : {20U, 16U, 12U, 8U}) digits.insert(place, "-");
  return fake::giveText(
      enter("nvmlDeviceGetUUID", gpu->ordinal),
      (isMig(gpu->ordinal) && !gpu->isParent ? "MIG-" : fake::machine().value("nvml_uuid_prefix", "GPU-")) + digits,
      uuid, size);
}

int nvmlDeviceGetMigMode(Handle* gpu, unsigned* current, unsigned* pending) {
  const int error = replay(__func__, gpu, {}, current, pending);
  if (gpu->isParent) *current = *pending = 1;
  return error == 0 && deviceAt(gpu->ordinal).at("attributes").at("75") < 8 ? notSupported : error;
}

int nvmlDeviceGetMaxMigDeviceCount(Handle* gpu, unsigned* count) {
  return give(enter("nvmlDeviceGetMaxMigDeviceCount", gpu->ordinal), count, 7);
}

int nvmlDeviceGetMigDeviceHandleByIndex(Handle* gpu, unsigned slot, Handle** instance) {
  if (slot != 2) return notFound;
  *instance = handleOf(gpu->ordinal, false);
  return enter("nvmlDeviceGetMigDeviceHandleByIndex", gpu->ordinal).error;
}

/// Total, free, used.
int nvmlDeviceGetMemoryInfo(Handle* gpu, std::uint64_t* memory) {
  if (lacksMemory(gpu)) return giveNumbers(enter(__func__, gpu->ordinal), answerOf(gpu, "nvmlDeviceGetMemoryInfo_v2"));
  memory[0] = total(gpu) + reserved(gpu);
  memory[2] = used(gpu) + reserved(gpu);
  return give(enter("nvmlDeviceGetMemoryInfo", gpu->ordinal), &memory[1], total(gpu) - used(gpu));
}

/// Version, total, reserved, free, used.
int nvmlDeviceGetMemoryInfo_v2(Handle* gpu, std::uint64_t* memory) {
  if (!isVersion(static_cast<unsigned>(memory[0]), 2, 40)) return versionMismatch;
  if (lacksMemory(gpu)) return replay(__func__, gpu, {});
  memory[1] = total(gpu) + reserved(gpu);
  memory[2] = reserved(gpu);
  memory[3] = total(gpu) - used(gpu);
  return give(enter("nvmlDeviceGetMemoryInfo_v2", gpu->ordinal), &memory[4], used(gpu));
}

int nvmlDeviceGetUtilizationRates(Handle* gpu, unsigned* rates) {
  return isMig(gpu->ordinal) ? notSupported : replay(__func__, gpu, {}, rates, &rates[1]);
}

int nvmlDeviceGetName(Handle* gpu, char* text, unsigned size) {
  return fake::giveText(enter(__func__, gpu->ordinal), deviceAt(gpu->ordinal).at("name"), text, size);
}

int nvmlDeviceGetCudaComputeCapability(Handle* gpu, int* major, int* minor) {
  const Json& attributes = deviceAt(gpu->ordinal).at("attributes");
  return giveNumbers(enter(__func__, gpu->ordinal), {attributes.at("75"), attributes.at("76")}, major, minor);
}

int nvmlDeviceGetPciInfo_v3(Handle* gpu, PciInfo* pci) {
  writeAddress(gpu->ordinal, pci);
  return enter(__func__, gpu->ordinal).error;
}

/// The answer is the ordinal of the GPU at the other end.
int nvmlDeviceGetNvLinkRemotePciInfo_v2(Handle* gpu, int link, PciInfo* pci) {
  int peer = 0;
  const int error = replay(__func__, gpu, {link}, &peer);
  writeAddress(std::max(peer, 0), pci);
  return error;
}

int nvmlDeviceGetFieldValues(Handle* gpu, int /*count*/, unsigned* field) {
  constexpr std::size_t typeWord = 6, resultWord = 7, valueWord = 8;
  const fake::Call call = enter(__func__, gpu->ordinal);
  const Json answer = answerOf(gpu, __func__, {static_cast<int>(field[0])});
  field[resultWord] = static_cast<unsigned>(giveNumbers(call, answer, &field[typeWord], &field[valueWord]));
  return call.error;
}

int nvmlDeviceGetGpuFabricInfoV(Handle* gpu, unsigned* fabric) {
  const bool isThird = isVersion(fabric[0], 3, 40);
  if (isThird ? deviceAt(gpu->ordinal).contains("nvml_before_580") : !isVersion(fabric[0], 2, 36)) {
    return versionMismatch;
  }
  unsigned spare = 0;
  return replay(__func__, gpu, {}, &fabric[7], &fabric[5], &fabric[8], isThird ? &fabric[9] : &spare);
}

int nvmlDeviceGetGpuFabricInfo(Handle* gpu, unsigned* fabric) {
  return giveNumbers(enter(__func__, gpu->ordinal), answerOf(gpu, "nvmlDeviceGetGpuFabricInfoV"), &fabric[6],
                     &fabric[4]);
}

int nvmlDeviceGetRepairStatus(Handle* gpu, unsigned* status) {
  return isVersion(status[0], 1, 12) ? replay(__func__, gpu, {}, &status[1], &status[2]) : versionMismatch;
}

int nvmlDeviceGetSramEccErrorStatus(Handle* gpu, unsigned* status) {
  return isVersion(status[0], 1, 104) ? replay(__func__, gpu, {}, &status[24]) : versionMismatch;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(Handle* gpu, std::uint64_t* events) {
  return giveNumbers(enter(__func__, gpu->ordinal), answerOf(gpu, "nvmlDeviceGetCurrentClocksEventReasons"), events);
}

int nvmlDeviceGetCurrentClocksEventReasons(Handle* gpu, std::uint64_t* events) {
  return replay(__func__, gpu, {}, events);
}
int nvmlDeviceGetTotalEccErrors(Handle* gpu, int kind, int period, std::uint64_t* count) {
  return replay(__func__, gpu, {kind, period}, count);
}
int nvmlDeviceGetRemappedRows(Handle* gpu, unsigned* correctable, unsigned* uncorrectable, unsigned* pending,
                              unsigned* failed) {
  return replay(__func__, gpu, {}, correctable, uncorrectable, pending, failed);
}
int nvmlDeviceGetEccMode(Handle* gpu, unsigned* current, unsigned* pending) {
  return replay(__func__, gpu, {}, current, pending);
}
int nvmlDeviceGetTopologyCommonAncestor(Handle* gpu, Handle* peer, int* level) {
  return replayForPair(__func__, gpu, peer, level);
}
int nvmlDeviceGetP2PStatus(Handle* gpu, Handle* peer, int /*capability*/, int* status) {
  return replayForPair(__func__, gpu, peer, status);
}
int nvmlDeviceGetComputeRunningProcesses_v3(Handle* gpu, unsigned* count, char* list) {
  return replayProcesses(__func__, gpu, count, list);
}
int nvmlDeviceGetMPSComputeRunningProcesses_v3(Handle* gpu, unsigned* count, char* list) {
  return replayProcesses(__func__, gpu, count, list);
}
int nvmlDeviceGetGraphicsRunningProcesses_v3(Handle* gpu, unsigned* count, char* list) {
  return replayProcesses(__func__, gpu, count, list);
}
int nvmlDeviceGetDriverModel_v2(Handle* gpu, unsigned* current, unsigned* pending) {
  return replay(__func__, gpu, {}, current, pending);
}
int nvmlDeviceGetSerial(Handle* gpu, char* text, unsigned size) { return replayText(__func__, gpu, text, size); }
int nvmlDeviceGetVbiosVersion(Handle* gpu, char* text, unsigned size) { return replayText(__func__, gpu, text, size); }
int nvmlDeviceValidateInforom(Handle* gpu) { return replay(__func__, gpu, {}); }
int nvmlDeviceGetTemperature(Handle* gpu, int sensor, unsigned* value) {
  return replay(__func__, gpu, {sensor}, value);
}
int nvmlDeviceGetClockInfo(Handle* gpu, int clock, unsigned* value) { return replay(__func__, gpu, {clock}, value); }
int nvmlDeviceGetNvLinkState(Handle* gpu, int link, unsigned* value) { return replay(__func__, gpu, {link}, value); }
int nvmlDeviceGetNvLinkRemoteDeviceType(Handle* gpu, int link, unsigned* value) {
  return replay(__func__, gpu, {link}, value);
}
int nvmlDeviceGetFanSpeed(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetPowerUsage(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetEnforcedPowerLimit(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetPowerManagementDefaultLimit(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetPerformanceState(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetPersistenceMode(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetVirtualizationMode(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetCurrPcieLinkGeneration(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetMaxPcieLinkGeneration(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetCurrPcieLinkWidth(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetMaxPcieLinkWidth(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetPcieReplayCounter(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetRetiredPagesPendingStatus(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
int nvmlDeviceGetUnrepairableMemoryFlag_v1(Handle* gpu, unsigned* value) { return replay(__func__, gpu, {}, value); }
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
