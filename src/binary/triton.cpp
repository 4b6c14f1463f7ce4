#include "binary/triton.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "system/file.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

using Json = nlohmann::json;

/// Triton writes about 1 KiB.
constexpr std::uint64_t largestMetadata = 1 << 20;

std::string withExtension(const std::string& path, const char* extension) {
  return path.substr(0, path.rfind('.')) + extension;
}

/// Triton names a variant's directory by a SHA-256 in base 32.
bool isNamedByTriton(const Path& directory) {
  const std::string name = directory.name();
  return name.size() == 52 && name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == std::string::npos;
}

/// Whether anything but NAME.json shows that the cubin is in Triton's cache.
bool isAmongTritonsFiles(const std::string& cubinPath, Folder& folder) {
  const Path cubin(cubinPath);
  const Path group = cubin.parent() / ("__grp__" + cubin.stem() + ".json");
  return isNamedByTriton(cubin.parent()) || folder.has(group) || folder.has(withExtension(cubinPath, ".ttir")) ||
         folder.has(withExtension(cubinPath, ".ttgir"));
}

bool hasTritonsKey(const Json& metadata) { return metadata.contains("num_warps") || metadata.contains("num_stages"); }

/// For a file that cannot be parsed.
bool mentionsTritonsKey(const Bytes& file) {
  constexpr std::string_view key = "\"num_warps\"";
  for (std::uint64_t start = 0; start < file.size(); start += largestMetadata) {
    if (file.clipped(start, largestMetadata + key.size()).text().find(key) != std::string::npos) return true;
  }
  return false;
}

/// Whether the text is the start of an object or is blank, so that what is lost may have been Triton's.
bool isCutShort(std::string text) {
  text.resize(std::min(text.size(), text.find('\0')));  // A crash can leave zeros in place of the end.
  if (!trimmed(text).empty() && !trimmed(text).starts_with('{')) return false;
  try {
    return Json::parse(text).is_discarded();
  } catch (const Json::parse_error& error) {
    return error.byte > text.size();
  } catch (const Json::exception&) {
    return false;
  }
}

TritonLaunch launchIn(const Json& metadata, const std::string& path) {
  const auto numberAt = [&](const char* key, int least, int most) -> std::optional<int> {
    const auto member = metadata.find(key);
    if (member == metadata.end() || !member->is_number_unsigned()) return std::nullopt;
    const auto number = member->get<std::uint64_t>();
    if (std::cmp_less(number, least) || std::cmp_greater(number, most)) return std::nullopt;
    return static_cast<int>(number);
  };
  const auto required = [&](const char* key, int least, int most) {
    if (const auto number = numberAt(key, least, most)) return *number;
    throw Error(Status::badInput, fmt::format("{} has no {} from {} to {}", path, inQuotes(key), least, most));
  };
  return {required("num_warps", 1, 32), required("shared", 0, 1 << 20), numberAt("num_stages", 0, 1000)};
}

std::optional<TritonLaunch> launchBeside(const std::string& cubinPath, Folder& folder) {
  const std::string path = withExtension(cubinPath, ".json");
  const auto faultIf = [&](bool mayBeTritons, const char* problem) {
    if (mayBeTritons || isAmongTritonsFiles(cubinPath, folder)) throw Error(Status::badInput, path + ' ' + problem);
    return std::nullopt;
  };
  if (!folder.has(path)) return faultIf(false, "is missing");
  const Bytes file = folder.read(path);
  if (file.size() > largestMetadata) return faultIf(mentionsTritonsKey(file), "is larger than the limit of 1 MiB");
  const std::string text = file.text();
  const Json metadata = Json::parse(text, nullptr, false);
  if (metadata.is_discarded() && isCutShort(text)) return faultIf(true, "is cut short");
  if (!metadata.is_object()) return faultIf(mentionsTritonsKey(file), "is not a JSON object");
  if (!hasTritonsKey(metadata)) return faultIf(false, "holds no launch");
  return launchIn(metadata, path);
}

bool holdsTritonCubin(const Path& path, int depth) {
  DiskFolder disk;
  if (!isDirectory(path)) return isTritonCubin(path, disk);
  std::error_code ignored;
  return depth > 0 && std::ranges::any_of(sortedEntries(path, ignored),
                                          [&](const Path& entry) { return holdsTritonCubin(entry, depth - 1); });
}

}  // namespace

void TritonLaunch::applyTo(KernelFile& file) const {
  std::string label = counted(static_cast<std::size_t>(warps), "warp");
  if (stages) label += ", " + counted(static_cast<std::size_t>(*stages), "stage");
  for (Module& module : file.modules) module.name = label;

  Launch& launch = file.launch;
  if (launch.dynamicSharedBytes == 0 && !launch.replacesStoredShared) launch.dynamicSharedBytes = sharedBytes;
  launch.blockSize = launch.blockSize.value_or(32 * warps);
  launch.optIn = true;
}

std::optional<TritonLaunch> tritonLaunchOf(const std::string& cubinPath, Folder& folder) {
  if (!cubinPath.ends_with(".cubin")) return std::nullopt;
  try {
    return launchBeside(cubinPath, folder);
  } catch (Error& error) {
    error.hint =
        "Triton keeps a kernel's launch in that file. Compile the kernel again, or copy the cubin elsewhere to "
        "read it as an ordinary one.";
    throw;
  }
}

std::optional<TritonLaunch> tritonLaunchOf(const std::string& cubinPath) {
  const std::string target = resolvedPath(cubinPath);
  if (target.empty()) return std::nullopt;  // It is in a wheel.
  DiskFolder disk;
  if (auto launch = tritonLaunchOf(cubinPath, disk)) return launch;
  return target == cubinPath ? std::nullopt : tritonLaunchOf(target, disk);
}

bool isTritonCubin(const std::string& path, Folder& folder) try {
  return tritonLaunchOf(path, folder).has_value();
} catch (const Error&) {
  return true;
}

bool isTritonByProduct(const std::string& path, Folder& folder) {
  if (!path.ends_with(".ptx")) return false;
  const std::string cubin = withExtension(path, ".cubin");
  if (!folder.has(cubin)) return false;
  try {
    return tritonLaunchOf(cubin, folder).has_value();
  } catch (const Error&) {
    // A broken JSON of unknown origin must not hide ordinary PTX.
    return isAmongTritonsFiles(cubin, folder);
  }
}

bool isInTritonCache(const std::string& path) { return holdsTritonCubin(path, 2); }

}  // namespace cuquery
