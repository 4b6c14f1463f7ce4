#include "query/remembered.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/file.hpp"
#include "base/text.hpp"
#include "driver/cuda_device.hpp"
#include "driver/fingerprint.hpp"
#include "driver/system.hpp"
#include "fields/field_table.hpp"
#include "isolate/wire.hpp"
#include "record/table.hpp"

namespace cuquery::remembered {
namespace {

// Fingerprints share a fixed set of files, which bounds the store however many hosts use one home.
constexpr std::size_t slotCount = 64;
constexpr std::size_t mostBytes = 256 << 10;
const std::string failureMark = "failed";

/// Those of a GPU that hold only while NVML lists the same GPUs.
FieldList factsOfEachGpu() { return {&field::index, &field::uuid, &field::pciAddress, &field::totalGlobalMem}; }

std::string checksum(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes)); }

std::string slotName(const std::string& fingerprint) {
  return fmt::format("facts-{}", std::hash<std::string>{}(fingerprint) % slotCount);
}

bool isPrivate(const File& file) {
  const struct stat status = file.status();
  return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/// The XDG specification says to ignore a relative path.
std::string cacheHome() {
  if (std::string cache = environmentValue("XDG_CACHE_HOME"); cache.starts_with('/')) return cache;
  const std::string home = environmentValue("HOME");
  return home.starts_with('/') ? home + "/.cache" : "";
}

/// Makes a directory only inside one that this user owns, so that sudo leaves nothing in somebody's home.
void makeOwnDirectory(const std::string& path) {
  struct stat parent {};
  if (stat(path.substr(0, path.rfind('/') + 1).c_str(), &parent) != 0) return;
  if (parent.st_uid == geteuid() || (parent.st_mode & S_ISVTX) != 0) mkdir(path.c_str(), S_IRWXU);
}

std::optional<File> openStore(bool create) {
  const std::string cache = cacheHome();
  if (cache.empty()) return std::nullopt;
  const std::string path = cache + "/cuquery";
  if (create) {
    makeOwnDirectory(cache);
    makeOwnDirectory(path);
  }
  auto directory = File::tryOpen(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  if (!directory || !isPrivate(*directory)) return std::nullopt;
  return directory;
}

std::optional<File> openIn(const File& directory, const std::string& name, int flags) {
  const int descriptor =
      openat(directory.descriptor(), name.c_str(), flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR);
  return descriptor < 0 ? std::nullopt : std::optional<File>(std::in_place, descriptor, name);
}

/// The loader's cache can lead to a library outside its search path, so the library's own identity is part of the key.
std::string seal(const std::string& fingerprint, const Record& host) {
  return fmt::format("{} {}", fingerprint, fileIdentity(host.get<std::string>(field::libcudaPath).value_or("")));
}

std::optional<std::string> readSlot(const std::string& fingerprint) {
  const auto directory = openStore(false);
  const auto file = directory ? openIn(*directory, slotName(fingerprint), O_RDONLY) : std::nullopt;
  if (!file || !isPrivate(*file) || !S_ISREG(file->status().st_mode)) return std::nullopt;
  const std::string contents = file->readUpTo(mostBytes);
  const std::size_t newline = contents.find('\n');
  std::string body = contents.substr(newline + 1);
  return contents.substr(0, newline) == checksum(body) ? std::optional(std::move(body)) : std::nullopt;
}

void writeSlot(const std::string& fingerprint, const std::string& body) {
  const auto directory = openStore(true);
  if (!directory) return;
  // One draft for each slot: a writer that finds it taken gives way, and clears it in case its owner died.
  const std::string name = slotName(fingerprint);
  const std::string draft = name + ".draft";
  const auto file = openIn(*directory, draft, O_WRONLY | O_CREAT | O_EXCL);
  const bool saved = file && writeAll(file->descriptor(), checksum(body) + '\n' + body) &&
                     renameat(directory->descriptor(), draft.c_str(), directory->descriptor(), name.c_str()) == 0;
  if (!saved) unlinkat(directory->descriptor(), draft.c_str(), 0);
  unlinkat(directory->descriptor(), failureMark.c_str(), 0);
}

Record sharedFactsOf(Record device) {
  std::erase_if(device.cells, [](const Cell& cell) { return !isSharedByEqualGpus(cell.field); });
  return {std::move(device.cells)};
}

bool isWorthKeeping(const Machine& machine) {
  if (machine.error || machine.devices.empty() || !std::ranges::all_of(machine.host.cells, &Cell::available)) {
    return false;
  }
  const Record facts = sharedFactsOf(machine.devices.front());
  return std::ranges::all_of(machine.devices, [&](const Record& device) {
    const bool isPartOfGpu =
        device.get<bool>(field::migInstance) == true || device.get<bool>(field::mpsEnabled) == true;
    return !device.error && !isPartOfGpu &&
           std::ranges::equal(sharedFactsOf(device).cells, facts.cells, {}, &Cell::value, &Cell::value);
  });
}

FieldList neededOfCuda(const Request& request) {
  FieldList fields = request.fields;
  std::erase_if(fields, needsNvml);
  return request.joinsNvml() ? unionOf({fields, {&field::uuid}}) : fields;
}

}  // namespace

// Only MIG changes a name, and then nothing is remembered.
bool isSharedByEqualGpus(const Field* field) { return field->stability == Stability::fixed || field == &field::name; }

FieldList everyFact() {
  FieldList fields = tableFields();
  std::erase_if(fields, std::not_fn(isSharedByEqualGpus));
  return unionOf({fields, hostFields(), factsOfEachGpu(), {&field::migInstance, &field::mpsEnabled}});
}

bool canAnswer(const Request& request) {
  if (!request.mayUseRemembered || !request.needsDevices || !request.linkFields.empty() ||
      !request.selection.isByOrdinal()) {
    return false;
  }
  return std::ranges::all_of(neededOfCuda(request), [](const Field* field) {
    return isSharedByEqualGpus(field) || comesFrom<FromHost>(field) || contains(factsOfEachGpu(), *field);
  });
}

std::string inventoryText(const Machine& machine) {
  if (!machine.nvml || !machine.nvml->isComplete) return "";
  std::string text;
  for (const Record& device : machine.nvml->devices) {
    if (!std::ranges::all_of(device.cells, &Cell::available)) return "";
    for (const Cell& cell : device.cells) text += cell.text() + '\n';
  }
  return text;
}

std::optional<Memory> recall(const std::string& fingerprint, const Request& request) try {
  const auto body = readSlot(fingerprint);
  if (!body) return std::nullopt;
  // Another build numbers its fields differently, so the fingerprint, which covers the build, is compared first.
  WireReader wire(*body, tableFields());
  const std::string storedSeal = wire.text();
  if (!storedSeal.starts_with(fingerprint)) return std::nullopt;
  Memory memory{.machine = {.host = wire.record()}, .inventory = wire.text()};
  Machine& machine = memory.machine;
  if (storedSeal != seal(fingerprint, machine.host)) return std::nullopt;
  // The fingerprint does not cover the machine's name.
  std::erase_if(machine.host.cells, [](const Cell& cell) { return cell.field == &field::hostname; });
  machine.host.cells.push_back({&field::hostname, hostname()});

  const FieldList needed = unionOf({{&field::index}, neededOfCuda(request)});
  const Record shared = projected(needed, wire.record(), machine.host);
  for (auto left = std::min<std::int64_t>(wire.integer(), mostDevices); left > 0; --left) {
    const Record& device = machine.devices.emplace_back(projected(needed, wire.record(), shared));
    // A driver that once declined to answer may not do so again.
    if (!std::ranges::all_of(device.cells, &Cell::available)) return std::nullopt;
  }
  return memory;
} catch (const Error&) {
  return std::nullopt;
}

void store(const std::string& fingerprint, const Machine& machine) try {
  if (!isWorthKeeping(machine)) return;
  WireWriter wire(tableFields());
  wire.text(seal(fingerprint, machine.host));
  wire.record(machine.host);
  wire.text(inventoryText(machine));
  wire.record(sharedFactsOf(machine.devices.front()));
  wire.integer(std::ssize(machine.devices));
  for (const Record& device : machine.devices) wire.record(projected(factsOfEachGpu(), device));
  writeSlot(fingerprint, wire.bytes());
} catch (const Error&) {
  return;
}

void noteFailure() try {
  if (const auto directory = openStore(true)) std::ignore = openIn(*directory, failureMark, O_WRONLY | O_CREAT);
} catch (const Error&) {
  return;
}

bool hasSeenFailure() try {
  const auto directory = openStore(false);
  return directory && openIn(*directory, failureMark, O_RDONLY);
} catch (const Error&) {
  return true;
}

void forgetAll() try {
  const auto directory = openStore(false);
  if (!directory) return;
  for (const std::string& name : entriesOf(directory->name())) {
    if (name.starts_with("facts-")) unlinkat(directory->descriptor(), name.c_str(), 0);
  }
} catch (const Error&) {
  return;
}

}  // namespace cuquery::remembered
