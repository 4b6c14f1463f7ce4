#include "environment/packages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "binary/module.hpp"
#include "system/parallel.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

std::string recordAt(const Path& path) {
  constexpr std::size_t largestRecord = 64 << 20;
  const Bytes bytes = Bytes::ofFile(path);
  if (bytes.size() > largestRecord) {
    throw Error(Status::badInput, fmt::format("{} is larger than 64 MiB", path.text()));
  }
  return bytes.text();
}

std::optional<Package> packageNamed(const std::string& stem) {
  const std::vector<std::string_view> parts = split(stem, "-");
  if (parts.size() < 2 || !isDigit(parts[1].front())) return std::nullopt;
  Package package{std::string(parts[0]), std::string(parts[1])};
  std::ranges::replace(package.name, '_', '-');
  return package;
}

void readPipRecord(Distribution& distribution) {
  const Path record = distribution.record / "RECORD";
  if (!pathExists(record)) return;  // Linux distributions leave it out.
  const std::string text = recordAt(record);
  distribution.files = aboutFile(record, [&] { return filesInRecord(text); });
}

void readCondaRecord(Distribution& distribution) {
  using Json = nlohmann::json;
  const auto isNeeded = [](int depth, Json::parse_event_t event, const Json& parsed) {
    return event != Json::parse_event_t::key ||
           (depth == 1 && (parsed == "name" || parsed == "version" || parsed == "files" || parsed == "depends"));
  };
  Json record = Json::parse(recordAt(distribution.record), isNeeded, false);
  if (!record.is_object() || !record["name"].is_string() || !record["version"].is_string()) {
    throw corrupt("it is no record of conda").about(distribution.record);
  }
  distribution.package = {record["name"], record["version"]};
  for (const Json& path : record["files"]) {
    if (path.is_string() && !isNeverBinary(path.get_ref<const std::string&>())) distribution.files.push_back(path);
  }
  for (const Json& dependency : record["depends"]) {
    if (dependency.is_string()) distribution.condaDependencies.push_back(dependency);
  }
}

/// A damaged one lists no files, which are then judged without an owner.
Distribution filledIn(Distribution distribution) {
  try {
    (distribution.record.extension() == ".json" ? readCondaRecord : readPipRecord)(distribution);
  } catch (const Error& error) {
    distribution.damage = error;
  }
  return distribution;
}

}  // namespace

std::optional<Package> packageOfWheel(const Path& wheel) {
  return wheel.extension() == ".whl" || wheel.extension() == ".egg" ? packageNamed(wheel.stem()) : std::nullopt;
}

bool isSamePackageName(std::string_view left, std::string_view right) {
  const std::string first = lowered(left);
  const std::string second = lowered(right);
  return split(first, "-_.") == split(second, "-_.");
}

// Each line is a path, a hash and a size.
Texts filesInRecord(std::string_view record) {
  consume(record, byteOrderMark);
  Texts files;
  for (const std::string_view line : split(record, "\n")) {
    if (line.find(',') == std::string_view::npos || line.find('\0') != std::string_view::npos) {
      throw corrupt(fmt::format("{} is no path with a hash and a size", inQuotes(line)));
    }
    const bool isQuoted = line.starts_with('"');
    const std::string_view path = isQuoted ? line.substr(1, line.find('"', 1) - 1) : line.substr(0, line.find(','));
    if (!isNeverBinary(path)) files.emplace_back(path);
  }
  return files;
}

std::vector<Path> sitesOf(const Path& prefix) {
  std::vector<Path> sites;
  const auto add = [&](const Path& site) {
    const auto isSame = [&](const Path& known) { return resolvedPath(known) == resolvedPath(site); };
    if (isDirectory(site) && std::ranges::none_of(sites, isSame)) sites.push_back(site);
  };
  std::error_code ignored;
  for (const char* libraries : {"local/lib", "lib", "lib64"}) {
    for (const Path& python : sortedEntries(prefix / libraries, ignored)) {
      const std::string name = python.name();
      // conda links lib/python3.1 to lib/python3.11.
      if ((!name.starts_with("python") && !name.starts_with("pypy")) || isLink(python)) continue;
      add(python / "site-packages");
      add(python / "dist-packages");
    }
  }
  add(prefix / "Lib/site-packages");
  return sites;
}

const std::vector<Distribution>& PackageIndex::distributionsIn(const Path& directory) {
  const Path base = resolvedPath(directory);
  const std::lock_guard lock(mutex_);
  const auto [entry, isNew] = distributions_.try_emplace(base);
  std::vector<Distribution>& distributions = entry->second;
  if (!isNew || base.empty()) return distributions;

  std::vector<Distribution> found;
  std::error_code ignored;
  for (const Path& path : sortedEntries(base, ignored)) {
    const auto package = path.extension() == ".dist-info" ? packageNamed(path.stem()) : std::nullopt;
    if (package) found.push_back({*package, base, path});
  }
  for (const Path& path : sortedEntries(base / "conda-meta", ignored)) {
    if (path.extension() == ".json") found.push_back({{}, base, path});
  }
  constexpr std::size_t fewRecords = 16;
  inParallel(
      found.size(), found.size() > fewRecords, [&](std::size_t i) { return filledIn(found[i]); },
      [&](std::size_t /*index*/, Distribution read) { distributions.push_back(std::move(read)); });
  return distributions;
}

const PackageIndex::Owners& PackageIndex::ownersIn(const Path& directory) {
  const std::lock_guard lock(mutex_);
  const auto [entry, isNew] = owners_.try_emplace(directory);
  Owners& owners = entry->second;
  if (!isNew) return owners;
  for (const Distribution& distribution : distributionsIn(directory)) {
    for (const std::string& file : distribution.files) owners.emplace(file, &distribution);
  }
  // A package of Python can also install into the rest of its prefix, as in ../../../bin/tool.
  for (const Path& site : sitesOf(directory)) {
    for (const Distribution& distribution : distributionsIn(site)) {
      for (const std::string& file : distribution.files) {
        if (!file.starts_with("../")) continue;
        owners.emplace((site.relativeTo(directory) / file).normal(), &distribution);
      }
    }
  }
  return owners;
}

const Distribution* PackageIndex::ownerOf(const Path& file, const Path& root, const Filter& accepts) {
  for (Path directory = file.parent();; directory = directory.parent()) {
    const Path relative = directory.empty() ? file : file.relativeTo(directory);
    const Distribution* owner = nullptr;
    for (auto [listed, end] = ownersIn(root / directory).equal_range(relative); listed != end; ++listed) {
      const bool comesFirst = owner == nullptr || listed->second->record < owner->record;
      if (comesFirst && accepts(*listed->second)) owner = listed->second;
    }
    if (owner != nullptr || directory.name().empty()) return owner;
  }
}

const Distribution* PackageIndex::ownerOf(const Path& file) {
  return ownerOf(file, {}, [](const Distribution& /*any*/) { return true; });
}

}  // namespace cuquery
