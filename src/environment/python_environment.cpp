#include "environment/python_environment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "system/file.hpp"
#include "system/operating_system.hpp"
#include "system/paths.hpp"
#include "system/process.hpp"

namespace cuquery {
namespace {

namespace fs = std::filesystem;

std::string textAt(const fs::path& file) { return readSystemFile(textOf(file)).value_or(""); }

bool isSite(const fs::path& path) { return path.filename() == "site-packages" || path.filename() == "dist-packages"; }

bool isPrefix(const fs::path& path) { return pathExists(path / "pyvenv.cfg") || pathExists(path / "conda-meta"); }

bool liesIn(const fs::path& path, const fs::path& directory) {
  return std::mismatch(directory.begin(), directory.end(), path.begin(), path.end()).first == directory.end();
}

std::string settingOf(const fs::path& prefix, std::string_view key) {
  const std::string settings = textAt(prefix / "pyvenv.cfg");
  for (const std::string_view line : split(settings, "\n")) {
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos && lowered(trimmed(line.substr(0, equals))) == key) {
      return std::string(trimmed(line.substr(equals + 1)));
    }
  }
  return "";
}

/// A project's directory also holds its builds and its environments, which Python does not import.
bool isImportable(const fs::path& entry) {
  const std::string name = entry.filename().string();
  if (!isDirectory(entry)) return name.ends_with(".so") || name.ends_with(".pyd");
  const auto isOfName = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return (std::ranges::all_of(name, isOfName) || name.ends_with(".libs")) && name != "build" && !isPrefix(entry);
}

/// The editable installs of a site, by their .dist-info.
using Editables = std::map<fs::path, Package>;

/// Builds `sys.path` as the module `site` does, without running any of the code that it would.
class PathBuilder {
 public:
  explicit PathBuilder(PythonEnvironment& environment) : environment_(environment) {}

  void addSite(const fs::path& site) {
    if (!add(site, std::nullopt)) return;
    std::error_code ignored;
    const std::vector<fs::path> entries = sortedEntries(site, ignored);
    const Editables editables = editablesAmong(entries);
    Texts followed;
    for (const fs::path& entry : entries) {
      const std::string name = entry.filename().string();
      const bool isFinder = name.starts_with("__editable__") && name.ends_with("_finder.py");
      if (entry.extension() != ".pth" && !isFinder) continue;
      const std::optional<Package> package = editablePackageOf(name, editables);
      const bool ledSomewhere = isFinder ? followFinder(entry, package) : followPaths(entry, package);
      if (package && ledSomewhere) followed.push_back(package->name);
    }
    for (const auto& [record, package] : editables) {
      if (std::ranges::count(followed, package.name) > 0) continue;
      environment_.notFollowed.push_back(
          fmt::format("{} is an editable install that only its own code can find", package.name));
    }
  }

  /// False if it is there already, or is no directory.
  bool add(const fs::path& path, const std::optional<Package>& package) {
    const fs::path place = resolvedPath(path);
    if (place.empty() || std::ranges::count(environment_.sites, place) > 0) return false;
    if (!isDirectory(place)) {
      addImport(place, package);  // A zipped egg.
      return false;
    }
    std::error_code ignored;
    if (!liesIn(place, environment_.directory)) {
      for (const fs::path& entry : sortedEntries(place, ignored)) {
        if (isImportable(entry) && !isShadowed(entry)) addImport(entry, package);
      }
    }
    environment_.sites.push_back(place);
    return true;
  }

 private:
  void addImport(const fs::path& entry, const std::optional<Package>& package) {
    if (liesIn(entry, environment_.directory)) return;
    environment_.outside.push_back({entry.parent_path(), textOf(entry.filename()), package});
  }

  /// The parts of a namespace package, which has no __init__.py, do not hide each other.
  [[nodiscard]] bool isShadowed(const fs::path& entry) const {
    const std::string name = entry.filename().string();
    const fs::path owner = name.ends_with(".libs") ? entry.stem() : entry.filename();
    return environment_.siteWith(isDirectory(entry) ? owner / "__init__.py" : owner).has_value();
  }

  bool followPaths(const fs::path& file, const std::optional<Package>& package) {
    bool ledSomewhere = false;
    const std::string text = textAt(file);
    for (const std::string_view line : split(text, "\n")) {
      if (line.starts_with('#') || line.starts_with("import ") || line.starts_with("import\t")) continue;
      ledSomewhere = true;
      if (!isThere(file.parent_path() / line, file)) continue;
      add(file.parent_path() / line, package);
    }
    return ledSomewhere;
  }

  /// setuptools writes a line such as `MAPPING: dict[str, str] = {'name': '/path/to/name'}`.
  bool followFinder(const fs::path& file, const std::optional<Package>& package) {
    bool ledSomewhere = false;
    const std::string text = textAt(file);
    for (const std::string_view line : split(text, "\n")) {
      if (!line.starts_with("MAPPING")) continue;
      for (const std::string_view piece : split(line, "'\"")) {
        if (!fs::path(piece).is_absolute()) continue;
        ledSomewhere = true;
        followModule(piece, file, package);
      }
    }
    return ledSomewhere;
  }

  /// The path of a single module lacks its ending.
  void followModule(const fs::path& module, const fs::path& finder, const std::optional<Package>& package) {
    if (isDirectory(module)) return addImport(resolvedPath(module), package);
    if (!isThere(module.parent_path(), finder)) return;
    std::error_code ignored;
    for (const fs::path& entry : sortedEntries(resolvedPath(module.parent_path()), ignored)) {
      if (entry.filename().string().starts_with(module.filename().string() + '.')) addImport(entry, package);
    }
  }

  bool isThere(const fs::path& path, const fs::path& namedBy) {
    if (!resolvedPath(path).empty()) return true;
    if (liesIn(normalPath(path), environment_.directory)) return false;  // conda lists places that it might use.
    environment_.notFollowed.push_back(
        fmt::format("{} names {}, which is not there", namedBy.filename().string(), textOf(path)));
    return false;
  }

  static std::optional<Package> editablePackageIn(const fs::path& entry) {
    if (entry.extension() != ".dist-info") return std::nullopt;
    std::string source = textAt(entry / "direct_url.json");
    std::erase(source, ' ');
    if (source.find("\"editable\":true") == std::string::npos) return std::nullopt;
    return packageOfWheel(fs::path(entry).replace_extension(".whl"));
  }

  static Editables editablesAmong(const std::vector<fs::path>& entries) {
    Editables editables;
    for (const fs::path& entry : entries) {
      if (const auto package = editablePackageIn(entry)) editables.emplace(entry, *package);
    }
    return editables;
  }

  /// The editable install whose RECORD lists this file.
  static std::optional<Package> editablePackageOf(const std::string& name, const Editables& editables) {
    for (const auto& [record, package] : editables) {
      if (textAt(record / "RECORD").find(name + ',') != std::string::npos) return package;
    }
    return std::nullopt;
  }

  PythonEnvironment& environment_;
};

/// The sites of the Python that a venv was made from, for its version.
void addBaseSites(PathBuilder& path, PythonEnvironment& environment, const fs::path& ownSite, bool isHere) {
  const fs::path python = ownSite.parent_path().filename();
  const std::string home = environmentValue("HOME");
  if (isHere && !home.empty() && environmentValue("PYTHONNOUSERSITE").empty()) {
    path.addSite(fs::path(home) / ".local/lib" / python / "site-packages");
  }
  const fs::path base = fs::path(settingOf(environment.directory, "home")).parent_path();
  if (!isDirectory(base)) {
    return environment.notFollowed.push_back(
        fmt::format("the venv also imports from {}, which is not there", inQuotes(textOf(base))));
  }
  for (const fs::path& site : sitesOf(base)) {
    const fs::path version = site.parent_path().filename();
    if (version == python || version == "python3") path.addSite(site);
  }
}

}  // namespace

std::optional<fs::path> PythonEnvironment::siteWith(const fs::path& relative) const {
  const auto site = std::ranges::find_if(sites, [&](const fs::path& each) { return pathExists(each / relative); });
  return site != sites.end() ? std::optional(*site) : std::nullopt;
}

std::optional<PythonEnvironment> environmentAt(const fs::path& path, bool isHere) {
  const fs::path directory = resolvedPath(path);
  if (!isDirectory(directory)) return std::nullopt;
  std::vector<fs::path> own = sitesOf(directory);
  const auto isRecord = [](const std::string& name) { return name.ends_with(".dist-info"); };
  if (own.empty() && (isSite(directory) || std::ranges::any_of(entriesOf(directory), isRecord))) own = {directory};
  if (own.empty() && !isPrefix(directory)) return std::nullopt;

  PythonEnvironment environment{directory};
  PathBuilder builder(environment);
  const std::string variable = isHere && isPrefix(directory) ? environmentValue("PYTHONPATH") : "";
  for (const std::string_view entry : split(variable, thisSystem.listSeparator)) builder.add(entry, std::nullopt);
  for (const fs::path& site : own) builder.addSite(site);
  if (!own.empty() && lowered(settingOf(directory, "include-system-site-packages")) == "true") {
    addBaseSites(builder, environment, own.front(), isHere);
  }
  return environment;
}

fs::path environmentAround(const fs::path& file) {
  fs::path site;
  for (fs::path directory = file.parent_path(); directory.has_relative_path(); directory = directory.parent_path()) {
    if (isPrefix(directory)) return directory;
    if (site.empty() && isSite(directory)) site = directory;
  }
  return site;
}

fs::path prefixOfInterpreter(const fs::path& path) {
  const fs::path prefix = resolvedPath(fs::absolute(path).parent_path()).parent_path();
  return path.filename().string().starts_with("python") && !isDirectory(path) && isPrefix(prefix) ? prefix : fs::path();
}

}  // namespace cuquery
