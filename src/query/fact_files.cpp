#include "query/fact_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "system/fingerprint.hpp"
#include "system/kernel_driver.hpp"
#include "system/paths.hpp"
#include "system/private_store.hpp"

namespace cuquery::remembered {
namespace {

constexpr std::size_t slotsOfHost = 32, mostFiles = 2048;
constexpr std::size_t mostBytes = 256 << 10;

std::string checksum(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes)); }

std::string hostPrefix() { return checksum(bootId().value_or("")) + '-'; }

std::string slotName(const std::string& fingerprint) {
  return fmt::format("{}facts-{}", hostPrefix(), std::hash<std::string>{}(fingerprint) % slotsOfHost);
}

std::string failureMark() { return hostPrefix() + "failed"; }

/// Nothing else clears the files of earlier boots.
void removeOldestIfFull(const PrivateStore& store) {
  const std::vector<std::string> names = entriesOf(store.path());
  if (names.size() <= mostFiles) return;
  std::vector<std::pair<std::filesystem::file_time_type, std::string>> byAge;
  for (const std::string& name : names) {
    std::error_code ignored;
    byAge.emplace_back(std::filesystem::last_write_time(store.path() + '/' + name, ignored), name);
  }
  std::ranges::sort(byAge);
  byAge.resize(byAge.size() - mostFiles / 2);
  for (const auto& [time, name] : byAge) store.remove(name);
}

}  // namespace

std::optional<std::string> readSlot(const std::string& fingerprint) {
  const auto store = PrivateStore::open();
  const auto contents = store ? store->read(slotName(fingerprint), mostBytes) : std::nullopt;
  if (!contents) return std::nullopt;
  const std::size_t newline = contents->find('\n');
  std::string body = contents->substr(newline + 1);
  return contents->substr(0, newline) == checksum(body) ? std::optional(std::move(body)) : std::nullopt;
}

void writeSlot(const std::string& fingerprint, const std::string& body) {
  const auto store = PrivateStore::create();
  if (!store) return;
  store->write(slotName(fingerprint), checksum(body) + '\n' + body);
  store->remove(failureMark());
  removeOldestIfFull(*store);
}

void noteFailure() {
  if (!kernelModuleVersion()) return;  // Without a driver, as on a login node, there is nothing to forget.
  const auto store = PrivateStore::create();
  if (!store) return;
  const std::string prefix = hostPrefix();
  for (const std::string& name : entriesOf(store->path())) {
    if (name.starts_with(prefix)) store->remove(name);
  }
  store->write(failureMark(), "");
  removeOldestIfFull(*store);
}

bool hasSeenFailure() {
  const auto store = PrivateStore::open();
  return store && store->read(failureMark(), 0);
}

}  // namespace cuquery::remembered
