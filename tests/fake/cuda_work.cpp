// The part of the fake libcuda that does work: contexts, memory, copies, kernels and their timing.
// Work moves its GPU's own clock on by as long as that GPU would need, at 90% of its peak. It takes no real time,
// unless FAKE_REAL_TIME is set; see latencies.hpp. A device of the recording can have these members.
//   speed       a factor for `memory`, `copies`, `clock`, `fp64`, `tensor` or `links`, and `hot` for arithmetic once
//               the GPU has worked for a second
//   link_speed  a further factor for its copies to one GPU, by that one's ordinal
// Copies between GPUs take the NVLinks that NVML shows only once peer access has been enabled. Without it they go
// through the host.
#include "cuda_work.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>
#include <set>

#include "latencies.hpp"
#include "system.hpp"

using fake::currentDevice;
using fake::deviceAt;
using fake::enter;
using fake::give;
using fake::Json;

namespace {

constexpr int outOfMemory = 2, invalidContext = 201, peerAccessUnsupported = 217, peerAccessAlreadyEnabled = 704;
constexpr double efficiency = 0.9, pcie5Bandwidth = 63e9;

// No thread_local here has a destructor, which MinGW would run on freed memory.
thread_local std::array<int, 1024> contextStack;
thread_local std::size_t contextCount = 0;

/// A whole number, so that how long some work takes does not depend on the work before it.
using Picoseconds = std::uint64_t;

struct Allocation {
  int device;
  std::size_t size;

  /// The pattern kernels touch no memory. What they wrote is noted instead, and copies between GPUs pass that on.
  struct Pattern {
    std::uint64_t key = 0;
    std::uint64_t origin = 0;
    std::size_t size = 0;
  } pattern = {};
};

struct Copy {
  void* destination;
  const void* source;
  std::size_t size;

  bool operator==(const Copy&) const = default;
};

std::mutex stateLock;  ///< Guards what follows.
std::map<void*, Allocation> allocations;
std::map<int, Picoseconds> clocks;
std::set<std::pair<int, int>> enabledPeers;
std::map<int, Copy> lastCopies;  ///< Each GPU's last asynchronous copy, while nothing has changed its two buffers.

struct Kernel {
  std::string_view name;
  double clocksPerRound = 0;  ///< For a thread, if the SM had one FP32 unit.
};
constexpr Kernel kernels[] = {{"squares"},          {"writePattern"},      {"checkPattern"},
                              {"fp32", 4096},       {"fp64", 4096},        {"mma_m8n8k4", 128},
                              {"mma_m16n8k8", 256}, {"mma_m16n8k16", 512}, {"wgmma_m64n64k16", 256}};

const Json& gpu() { return deviceAt(currentDevice()); }
double attribute(int number) { return gpu().at("attributes").value(std::to_string(number), 2.0); }
double factorOf(const char* part) { return gpu().value("speed", Json::object()).value(part, 1.0); }
double speedOf(const char* part) { return efficiency * factorOf(part); }

int deviceOf(const void* context) { return static_cast<int>(static_cast<const Json*>(context) - &deviceAt(0)); }

Picoseconds now() {
  const std::lock_guard lock(stateLock);
  return clocks[currentDevice()];
}

void spend(double seconds) {
  fake::occupyGpu(currentDevice(), seconds);
  const std::lock_guard lock(stateLock);
  clocks[currentDevice()] += static_cast<Picoseconds>(std::llround(seconds * 1e12));
}

/// The caller holds the lock.
void forgetCopiesOf(const void* buffer) {
  std::erase_if(lastCopies,
                [&](const auto& last) { return last.second.destination == buffer || last.second.source == buffer; });
}

/// Notes the copy, and says whether it would change anything. Only asynchronous copies are repeated to time them.
bool isNew(const Copy& copy, bool isAsync) {
  const std::lock_guard lock(stateLock);
  if (isAsync && lastCopies[currentDevice()] == copy) return false;
  forgetCopiesOf(copy.destination);
  lastCopies[currentDevice()] = isAsync ? copy : Copy{};
  return true;
}

std::size_t freeMemory() {
  const std::lock_guard lock(stateLock);
  auto free = gpu().at("total_mem").get<std::size_t>();
  for (const auto& [address, allocation] : allocations) {
    free -= allocation.device == currentDevice() ? allocation.size : 0;
  }
  return free;
}

int allocate(fake::Call call, void** address, std::size_t size, int device) {
  if (call.error != 0) return call.error;
  *address = fake::reserve(size);
  if (*address == nullptr) return outOfMemory;
  const std::lock_guard lock(stateLock);
  allocations[*address] = {device, size};
  return 0;
}

int release(fake::Call call, void* address) {
  const std::lock_guard lock(stateLock);
  forgetCopiesOf(address);
  fake::giveBack(address, allocations.extract(address).mapped().size);
  return call.error;
}

/// With nonsense, one bit flips.
int copy(std::string_view function, void* destination, const void* source, std::size_t size) {
  const fake::Call call = enter(function, currentDevice());
  if (isNew({destination, source, size}, function.find("Async") != std::string_view::npos)) {
    std::memcpy(destination, source, size);
    if (call.nonsense) static_cast<unsigned char*>(destination)[size / 2] ^= 1;
  }
  spend(static_cast<double>(size) / (pcie5Bandwidth * speedOf("copies")));
  if (function.find("Async") == std::string_view::npos) fake::awaitGpu(currentDevice());
  return call.error;
}

/// Those of a GPU's NVLinks that are up and lead to the peer or to a switch.
int nvLinksBetween(int from, int to) {
  static std::map<std::pair<int, int>, int> known;
  static std::mutex knownLock;
  const std::lock_guard lock(knownLock);
  if (known.contains({from, to})) return known[{from, to}];
  int& count = known[{from, to}];
  for (int link = 0; link < 36; ++link) {
    const auto answerTo = [&](const std::string& call) {
      return fake::nvmlAnswer(from, call + ' ' + std::to_string(link));
    };
    const Json end = answerTo("nvmlDeviceGetNvLinkRemotePciInfo_v2");
    if (answerTo("nvmlDeviceGetNvLinkState") == Json{1} && (!end.is_array() || end == Json{to})) ++count;
  }
  return count;
}

double bandwidthTo(int peer) {
  const double overPcie = pcie5Bandwidth * speedOf("copies");
  if (const std::lock_guard lock(stateLock); !enabledPeers.contains({currentDevice(), peer})) return overPcie / 2;
  const double ofOneLink = attribute(75) >= 10 ? 50e9 : 25e9;
  const int links = nvLinksBetween(currentDevice(), peer);
  const double ofPeer = deviceAt(peer).value("speed", Json::object()).value("links", 1.0);
  const double ofPair = gpu().value("link_speed", Json::object()).value(std::to_string(peer), 1.0);
  return (links > 0 ? links * ofOneLink * efficiency : overPcie) * std::min(factorOf("links"), ofPeer) * ofPair;
}

/// Whether the memory holds what a kernel that checks patterns expects. One that writes them makes it so.
bool matchesPattern(bool writes, void* address, Allocation::Pattern expected) {
  const std::lock_guard lock(stateLock);
  Allocation::Pattern& held = allocations.at(address).pattern;
  if (writes) held = expected;
  return held.key == expected.key && held.origin == expected.origin && held.size >= expected.size;
}

double secondsFor(const Kernel& kernel, double blocks, double rounds) {
  constexpr int smCount = 16, coreClock = 13, integrated = 18, memoryClock = 36, busWidth = 37, fp64Ratio = 87;
  if (kernel.clocksPerRound == 0) {
    constexpr double ofIntegratedGpu = 100e9;  // Its recording has no usable figures.
    const double bandwidth =
        attribute(integrated) != 0 ? ofIntegratedGpu : attribute(memoryClock) * 2000 * attribute(busWidth) / 8;
    return blocks * 16384 / (bandwidth * speedOf("memory"));
  }
  const int capability = static_cast<int>(10 * attribute(75) + attribute(76));
  const bool has64Units = capability == 60 || (capability >= 70 && capability <= 80);
  const double units = (has64Units ? 64 : 128) / (kernel.name == "fp64" ? attribute(fp64Ratio) / factorOf("fp64") : 1);
  const double ofKind = kernel.name.find("mma") != std::string_view::npos ? factorOf("tensor") : 1;
  const double ofHeat = now() > Picoseconds{1'000'000'000'000} ? factorOf("hot") : 1;
  return blocks * 256 * rounds * kernel.clocksPerRound /
         (attribute(smCount) * units * attribute(coreClock) * 1000 * speedOf("clock") * ofKind * ofHeat);
}

template <class Parameter>
Parameter parameterAt(void** parameters, int position) {
  Parameter value{};
  std::memcpy(&value, parameters[position], sizeof value);
  return value;
}

}  // namespace

int fake::currentDevice() { return contextCount == 0 ? -1 : contextStack.at(contextCount - 1); }

const void* fake::ownKernel(std::string_view name) {
  const Kernel* kernel = std::ranges::find(kernels, name, &Kernel::name);
  return kernel != std::end(kernels) ? kernel : nullptr;
}

bool fake::isOwnKernel(const void* function) {
  return std::ranges::any_of(kernels, [&](const Kernel& kernel) { return &kernel == function; });
}

// NOLINTBEGIN(readability-identifier-naming): the driver's names.
#pragma GCC visibility push(default)
extern "C" {

int cuCtxCreate_v2(const void** handle, unsigned /*flags*/, int device) {
  *handle = &deviceAt(device);
  const int error = enter(__func__, device).error;
  if (error == 0) contextStack.at(contextCount++) = device;
  return error;
}

int cuCtxDestroy_v2(const void* /*handle*/) { return enter(__func__).error; }

int cuCtxPushCurrent_v2(const void* handle) {
  const int error = enter(__func__, deviceOf(handle)).error;
  if (error == 0) contextStack.at(contextCount++) = deviceOf(handle);
  return error;
}

int cuCtxPopCurrent_v2(void** /*handle*/) {
  const int device = currentDevice();
  if (device < 0) return invalidContext;
  --contextCount;
  return enter(__func__, device).error;
}

int cuCtxEnablePeerAccess(const void* peer, unsigned /*flags*/) {
  const int error = enter(__func__, currentDevice(), deviceOf(peer)).error;
  if (!fake::hasPeerAccess(currentDevice(), deviceOf(peer))) return peerAccessUnsupported;
  if (error != 0) return error;
  const std::lock_guard lock(stateLock);
  return enabledPeers.emplace(currentDevice(), deviceOf(peer)).second ? 0 : peerAccessAlreadyEnabled;
}

int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  *total = gpu().at("total_mem");
  return give(enter(__func__, currentDevice()), free, freeMemory());
}

int cuMemAlloc_v2(void** address, std::size_t size) {
  return size > freeMemory() ? outOfMemory : allocate(enter(__func__, currentDevice()), address, size, currentDevice());
}

int cuMemHostAlloc(void** address, std::size_t size, unsigned /*flags*/) {
  return allocate(enter(__func__, currentDevice()), address, size, -1);
}
int cuMemFree_v2(void* address) { return release(enter(__func__, currentDevice()), address); }
int cuMemFreeHost(void* address) { return release(enter(__func__, currentDevice()), address); }

int cuMemcpyHtoD_v2(void* to, const void* from, std::size_t size) { return copy(__func__, to, from, size); }
int cuMemcpyDtoH_v2(void* to, const void* from, std::size_t size) { return copy(__func__, to, from, size); }
int cuMemcpyHtoDAsync_v2(void* to, const void* from, std::size_t size, void* /*stream*/) {
  return copy(__func__, to, from, size);
}
int cuMemcpyDtoHAsync_v2(void* to, const void* from, std::size_t size, void* /*stream*/) {
  return copy(__func__, to, from, size);
}
int cuMemcpyPeerAsync(void* to, void* toContext, void* from, void* /*fromContext*/, std::size_t size,
                      void* /*stream*/) {
  const fake::Call call = enter(__func__, currentDevice(), deviceOf(toContext));
  spend(static_cast<double>(size) / bandwidthTo(deviceOf(toContext)));
  const std::lock_guard lock(stateLock);
  const Allocation::Pattern& sent = allocations.at(from).pattern;
  Allocation::Pattern& held = allocations.at(to).pattern;
  const std::size_t before = held.key == sent.key ? held.size : 0;
  held = {sent.key ^ (call.nonsense ? 1 : 0), sent.origin, std::max(before, std::min(size, sent.size))};
  return call.error;
}

int cuEventCreate(Picoseconds** event, unsigned /*flags*/) {
  const int error = enter(__func__, currentDevice()).error;
  if (error == 0) *event = new Picoseconds;
  return error;
}

int cuEventDestroy_v2(const Picoseconds* event) {
  delete event;
  return enter(__func__, currentDevice()).error;
}

int cuEventRecord(Picoseconds* event, void* /*stream*/) {
  *event = now();
  return enter(__func__, currentDevice()).error;
}

int cuEventSynchronize(Picoseconds* /*event*/) {
  fake::awaitGpu(currentDevice());
  return enter(__func__, currentDevice()).error;
}

int cuEventElapsedTime(float* milliseconds, const Picoseconds* start, const Picoseconds* stop) {
  return give(enter(__func__, currentDevice()), milliseconds, static_cast<double>(*stop - *start) / 1e9);
}

/// The call is also entered under the kernel's name. With nonsense, one thread gets a wrong result.
int cuLaunchKernel(const Kernel* kernel, unsigned blocks, unsigned /*gridY*/, unsigned /*gridZ*/, unsigned threads,
                   unsigned /*blockY*/, unsigned /*blockZ*/, unsigned /*shared*/, void* /*stream*/, void** parameters,
                   void** /*extra*/) {
  const fake::Call call = enter(__func__, currentDevice());
  auto* out = parameterAt<std::uint32_t*>(parameters, 0);
  if (kernel->name == "squares") {
    for (unsigned i = 0; i < threads - (call.nonsense ? 1 : 0); ++i) {
      out[i] = i * i + parameterAt<std::uint32_t>(parameters, 1);
    }
    return call.error;
  }
  const auto sms = static_cast<unsigned>(attribute(16));
  for (std::size_t sm = 0; sm < sms; ++sm) out[2 * sm + 1] += blocks / sms + (sm < blocks % sms ? 1 : 0);
  bool isWrong = enter(kernel->name, currentDevice()).nonsense || call.nonsense;
  if (kernel->clocksPerRound == 0) {
    const bool writes = kernel->name == "writePattern";
    const std::uint64_t origin =
        parameterAt<std::uint64_t>(parameters, 1) + (writes ? 0 : parameterAt<std::uint64_t>(parameters, 3));
    const Allocation::Pattern pattern{parameterAt<std::uint64_t>(parameters, 2), origin, std::size_t{blocks} * 16384};
    if (!matchesPattern(writes, parameterAt<void*>(parameters, 1), pattern)) isWrong = true;
  }
  if (isWrong) ++out[std::size_t{2} * (sms - 1)];
  const double seconds = secondsFor(*kernel, blocks, static_cast<double>(parameterAt<std::uint64_t>(parameters, 2)));
  // A real watchdog allows two seconds.
  constexpr int watchdog = 17, launchTimeout = 702;
  if (attribute(watchdog) == 1 && seconds > 0.5) return launchTimeout;
  spend(seconds);
  return call.error;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
