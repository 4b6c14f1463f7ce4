#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "cuquery/version.hpp"
#include "driver/nvml_call.hpp"
#include "driver/nvml_device.hpp"
#include "record/units.hpp"
#include "system/gpu_processes.hpp"

namespace cuquery {
namespace {

constexpr unsigned mostProcesses = 1024;

/// nvmlProcessInfo_t as versions 2 and 3 of the functions write it.
struct ProcessInfo {
  unsigned id;
  unsigned long long usedMemory;
  unsigned gpuInstance;
  unsigned computeInstance;
};

/// Drivers 535.43 to 535.86 follow each record of version 3 with a further number.
constexpr std::size_t longestRecord = sizeof(ProcessInfo) + sizeof(unsigned long long);

std::size_t recordSizeOf(std::string_view function) {
  if (!function.ends_with("_v3")) return sizeof(ProcessInfo);
  const Value text = nvmlDriverVersion();
  const auto version =
      std::holds_alternative<std::string>(text) ? Version::parse(std::get<std::string>(text)) : std::nullopt;
  return version >= Version{535, 0} && version < Version{535, 98} ? longestRecord : sizeof(ProcessInfo);
}

/// Adds to the list only if it succeeds.
NvmlResult listProcesses(const char* function, nvmlDevice_t device, std::vector<ProcessInfo>& list) {
  std::vector<std::byte> room(mostProcesses * longestRecord);
  unsigned count = mostProcesses;
  NvmlResult result = callNewerNvml(function, device, &count, room.data());
  if (result.succeeded() && count > mostProcesses) result.code = NVML_ERROR_INSUFFICIENT_SIZE;
  if (!result.succeeded()) return result;
  const std::size_t size = count > 1 ? recordSizeOf(function) : sizeof(ProcessInfo);
  for (std::size_t i = 0; i < count; ++i) std::memcpy(&list.emplace_back(), &room[i * size], sizeof(ProcessInfo));
  return result;
}

NvmlResult listInEitherVersion(const char* newer, const char* older, nvmlDevice_t device,
                               std::vector<ProcessInfo>& list) {
  const NvmlResult result = listProcesses(newer, device, list);
  return result.isTooOld() ? listProcesses(older, device, list) : result;
}

}  // namespace

const NvmlDevice::Processes& NvmlDevice::processes() const {
  if (processes_) return *processes_;
  std::vector<ProcessInfo> found;
  NvmlResult result = listInEitherVersion("nvmlDeviceGetComputeRunningProcesses_v3",
                                          "nvmlDeviceGetComputeRunningProcesses_v2", self_, found);
  if (!result.succeeded()) return processes_.emplace(Processes{.absence = result.absence()});

  // Under MPS the first list holds only the server.
  if (!found.empty()) {
    result = listProcesses("nvmlDeviceGetMPSComputeRunningProcesses_v3", self_, found);
    const bool hasNoMps = result.isTooOld() || result.code == NVML_ERROR_NOT_SUPPORTED;
    if (!result.succeeded() && !hasNoMps) return processes_.emplace(Processes{.absence = result.absence()});
  }
  Processes& known = processes_.emplace(Processes{});
  for (const ProcessInfo& process : found) {
    const auto bytes = static_cast<std::int64_t>(process.usedMemory);  // -1 where NVML does not know, as on WSL.
    known.list.push_back({process.id, bytes >= 0 ? std::optional(bytes) : std::nullopt});
  }
  return known;
}

Value NvmlDevice::processCount() const {
  return processes().absence ? Value(*processes().absence) : std::ssize(processes().list);
}

Value NvmlDevice::processIds() const {
  if (processes().absence) return *processes().absence;
  Integers ids;
  for (const Process& process : processes().list) ids.push_back(process.id);
  return ids;
}

Value NvmlDevice::desktopProcessIds() const {
  if (processes().absence) return *processes().absence;
  // Only under WDDM do they count as compute processes, and there NVML never knows their memory.
  const auto hasMemory = [](const Process& process) { return process.bytes.has_value(); };
  if (std::ranges::all_of(processes().list, hasMemory)) return Integers{};
  std::vector<ProcessInfo> drawing;
  const NvmlResult result = listInEitherVersion("nvmlDeviceGetGraphicsRunningProcesses_v3",
                                                "nvmlDeviceGetGraphicsRunningProcesses_v2", self_, drawing);
  Integers ids;
  for (const Process& process : processes().list) {
    if (std::ranges::count(drawing, process.id, &ProcessInfo::id) > 0) ids.push_back(process.id);
  }
  return result.give(ids);
}

Value NvmlDevice::ofEachProcess(std::optional<std::string> (*ask)(std::int64_t id)) const {
  if (processes().absence) return *processes().absence;
  Texts answers;
  for (const Process& process : processes().list) answers.push_back(ask(process.id).value_or(""));
  return answers;
}

Value NvmlDevice::processNames() const { return ofEachProcess(nameOfGpuProcess); }

Value NvmlDevice::processUsers() const { return ofEachProcess(userOfGpuProcess); }

Value NvmlDevice::users() const {
  Value ofDesktop = desktopProcessIds();
  if (std::holds_alternative<Unavailable>(ofDesktop)) return ofDesktop;
  std::set<std::string> owners;
  for (const Process& process : processes().list) {
    if (std::ranges::count(std::get<Integers>(ofDesktop), process.id) > 0) continue;
    const std::optional<std::string> owner = userOfGpuProcess(process.id);
    if (!owner) return Unavailable{"the owner of a process cannot be seen from here", Cause::notSupported};
    owners.insert(*owner);
  }
  return Texts(owners.begin(), owners.end());
}

Value NvmlDevice::processMemory() const {
  if (processes().absence) return *processes().absence;
  Integers sizes;
  for (const Process& process : processes().list) {
    if (!process.bytes) return Unavailable{"NVML does not know what each process holds", Cause::notSupported};
    sizes.push_back(*process.bytes);
  }
  return sizes;
}

Value NvmlDevice::processDescriptions() const {
  if (processes().absence) return *processes().absence;
  Texts lines;
  for (const Process& process : processes().list) {
    std::string& line = lines.emplace_back(fmt::format("PID {}", process.id));
    if (const auto name = nameOfGpuProcess(process.id)) line += fmt::format(" ({})", *name);
    if (process.bytes) line += " holds " + scaled(*process.bytes, Unit::bytes);
  }
  return lines;
}

}  // namespace cuquery
