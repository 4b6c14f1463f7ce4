#include "system/gpu_processes.hpp"

#include <fmt/format.h>
#include <pwd.h>

#include <algorithm>
#include <array>

#include "base/activity.hpp"
#include "base/text.hpp"
#include "system/file.hpp"
#include "system/paths.hpp"
#include "system/process.hpp"

namespace cuquery {
namespace {

std::optional<std::string> readOfProcess(std::int64_t id, const char* file) {
  const Path directory = fmt::format("/proc/{}", id);
  const auto isNvidiaNode = [&](const std::string& descriptor) {
    return linkTarget(directory / "fd" / descriptor).value_or("").text().starts_with("/dev/nvidia");
  };
  // In a container the driver may give the host's IDs, which there belong to other processes.
  if (!seesHostProcesses() && std::ranges::none_of(entriesOf(directory / "fd"), isNvidiaNode)) return std::nullopt;
  return readSystemFile(directory / file);
}

/// A user without a name, as in many containers, goes by the number.
std::string nameOfUser(uid_t id) {
  announceActivity("the lookup of a user's name");
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16 << 10> buffer{};
  getpwuid_r(id, &entry, buffer.data(), buffer.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(id);
}

}  // namespace

std::optional<std::string> nameOfGpuProcess(std::int64_t id) { return readOfProcess(id, "comm"); }

std::optional<std::string> userOfGpuProcess(std::int64_t id) {
  const std::string status = readOfProcess(id, "status").value_or("");
  for (const std::string_view line : split(status, "\n")) {
    const std::vector<std::string_view> words = split(line, "\t ");
    const auto owner = words.size() > 1 && words[0] == "Uid:" ? parseNatural(words[1]) : std::nullopt;
    if (owner) return nameOfUser(static_cast<uid_t>(*owner));
  }
  return std::nullopt;
}

}  // namespace cuquery
