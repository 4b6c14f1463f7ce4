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

std::string textAt(const Path& file) { return readSystemFile(file).value_or(""); }

bool isSite(const Path& path) { return path.name() == "site-packages" || path.name() == "dist-packages"; }

std::optional<OperatingSystem> systemOfSite(const Path& site) {
  if (matchesPathPattern("*/Lib/site-packages", site.text())) return OperatingSystem::windows;
  if (site.parent().name().starts_with("python3") && site.parent().parent().name().starts_with("lib")) {
    return OperatingSystem::gnuLinux;
  }
  return std::nullopt;
}

/// On Windows an installation of Python is one too, since it shares its directory with nothing else.
bool isPrefix(const Path& path) {
  return pathExists(path / "pyvenv.cfg") || pathExists(path / "conda-meta") ||
         (pathExists(path / "python.exe") && pathExists(path / "Lib/site-packages"));
}

std::string settingOf(const Path& prefix, std::string_view key) {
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
bool isImportable(const Path& entry) {
  const std::string name = entry.name();
  if (!isDirectory(entry)) return name.ends_with(".so") || name.ends_with(".pyd");
  const auto isOfName = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return (std::ranges::all_of(name, isOfName) || name.ends_with(".libs")) && name != "build" && !isPrefix(entry);
}

/// The editable installs of a site, by their .dist-info.
using Editables = std::map<Path, Package>;

/// Builds `sys.path` as the module `site` does, without running any of the code that it would.
class PathBuilder {
 public:
  explicit PathBuilder(PythonEnvironment& environment) : environment_(environment) {}

  void addSite(const Path& site) {
    if (!add(site, std::nullopt)) return;
    std::error_code ignored;
    const std::vector<Path> entries = sortedEntries(site, ignored);
    const Editables editables = editablesAmong(entries);
    Texts followed;
    for (const Path& entry : entries) {
      const std::string name = entry.name();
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
  bool add(const Path& path, const std::optional<Package>& package) {
    const Path place = resolvedPath(path);
    if (place.empty() || std::ranges::count(environment_.sites, place) > 0) return false;
    if (!isDirectory(place)) {
      addImport(place, package);  // A zipped egg.
      return false;
    }
    std::error_code ignored;
    if (!place.liesIn(environment_.directory)) {
      for (const Path& entry : sortedEntries(place, ignored)) {
        if (isImportable(entry) && !isShadowed(entry)) addImport(entry, package);
      }
    }
    environment_.sites.push_back(place);
    return true;
  }

 private:
  void addImport(const Path& entry, const std::optional<Package>& package) {
    if (entry.liesIn(environment_.directory)) return;
    environment_.outside.push_back({entry.parent(), entry.name(), package});
  }

  /// The parts of a namespace package, which has no __init__.py, do not hide each other.
  [[nodiscard]] bool isShadowed(const Path& entry) const {
    const std::string name = entry.name();
    const Path owner = name.ends_with(".libs") ? entry.stem() : name;
    return environment_.siteWith(isDirectory(entry) ? owner / "__init__.py" : owner).has_value();
  }

  bool followPaths(const Path& file, const std::optional<Package>& package) {
    bool ledSomewhere = false;
    const std::string text = textAt(file);
    for (const std::string_view line : split(text, "\n")) {
      if (line.starts_with('#') || line.starts_with("import ") || line.starts_with("import\t")) continue;
      ledSomewhere = true;
      const Path named = file.parent() / typedPath(std::string(line));
      if (isThere(named, file)) add(named, package);
    }
    return ledSomewhere;
  }

  /// setuptools writes a line such as `MAPPING: dict[str, str] = {'name': '/path/to/name'}`.
  bool followFinder(const Path& file, const std::optional<Package>& package) {
    bool ledSomewhere = false;
    const std::string text = textAt(file);
    for (const std::string_view line : split(text, "\n")) {
      if (!line.starts_with("MAPPING")) continue;
      for (const std::string_view quoted : split(line, "'\"")) {
        const Path piece = typedPath(std::string(quoted));
        if (!piece.isAbsolute()) continue;
        ledSomewhere = true;
        followModule(piece, file, package);
      }
    }
    return ledSomewhere;
  }

  /// The path of a single module lacks its ending.
  void followModule(const Path& module, const Path& finder, const std::optional<Package>& package) {
    if (isDirectory(module)) return addImport(resolvedPath(module), package);
    if (!isThere(module.parent(), finder)) return;
    std::error_code ignored;
    for (const Path& entry : sortedEntries(resolvedPath(module.parent()), ignored)) {
      if (entry.name().starts_with(module.name() + '.')) addImport(entry, package);
    }
  }

  bool isThere(const Path& path, const Path& namedBy) {
    if (!resolvedPath(path).empty()) return true;
    if (path.normal().liesIn(environment_.directory)) return false;  // conda lists places that it might use.
    environment_.notFollowed.push_back(fmt::format("{} names {}, which is not there", namedBy.name(), path.text()));
    return false;
  }

  static std::optional<Package> editablePackageIn(const Path& entry) {
    if (entry.extension() != ".dist-info") return std::nullopt;
    std::string source = textAt(entry / "direct_url.json");
    std::erase(source, ' ');
    if (source.find("\"editable\":true") == std::string::npos) return std::nullopt;
    return packageOfWheel(entry.stem() + ".whl");
  }

  static Editables editablesAmong(const std::vector<Path>& entries) {
    Editables editables;
    for (const Path& entry : entries) {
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

/// pip installs there when it may not write to Python's own directory, and what is there is imported first.
void addUserSiteOfWindows(PathBuilder& path, const Path& python) {
  const std::string data = typedPath(environmentValue("APPDATA"));
  if (data.empty() || !environmentValue("PYTHONNOUSERSITE").empty()) return;
  // The name of python312.dll gives the version.
  for (const Path& library : pathsMatching(python, "python3?*.dll")) {
    path.addSite(Path(data) / "Python" / ('P' + library.stem().substr(1)) / "site-packages");
  }
}

/// The sites of the Python that a venv was made from, for its version.
void addBaseSites(PathBuilder& path, PythonEnvironment& environment, const Path& ownSite, bool isHere) {
  const std::string python = ownSite.parent().name();
  const Path ofInterpreter = typedPath(settingOf(environment.directory, "home"));
  const Path base = environment.isOfWindows() ? ofInterpreter : ofInterpreter.parent();
  const std::string home = environmentValue("HOME");
  if (isHere && environment.isOfWindows()) {
    addUserSiteOfWindows(path, base);
  } else if (isHere && !home.empty() && environmentValue("PYTHONNOUSERSITE").empty()) {
    path.addSite(Path(home) / ".local/lib" / python / "site-packages");
  }
  if (!isDirectory(base)) {
    return environment.notFollowed.push_back(
        fmt::format("the venv also imports from {}, which is not there", inQuotes(base.text())));
  }
  for (const Path& site : sitesOf(base)) {
    const std::string version = site.parent().name();
    if (version == python || version == "python3") path.addSite(site);
  }
}

}  // namespace

std::optional<Path> PythonEnvironment::siteWith(const Path& relative) const {
  const auto site = std::ranges::find_if(sites, [&](const Path& each) { return pathExists(each / relative); });
  return site != sites.end() ? std::optional(*site) : std::nullopt;
}

std::optional<PythonEnvironment> environmentAt(const Path& path, bool isHere) {
  const Path directory = resolvedPath(path);
  if (!isDirectory(directory)) return std::nullopt;
  std::vector<Path> own = sitesOf(directory);
  const auto isRecord = [](const std::string& name) { return name.ends_with(".dist-info"); };
  if (own.empty() && (isSite(directory) || std::ranges::any_of(entriesOf(directory), isRecord))) own = {directory};
  if (own.empty() && !isPrefix(directory)) return std::nullopt;

  PythonEnvironment environment{directory};
  if (!own.empty()) environment.system = systemOfSite(own.front());
  PathBuilder builder(environment);
  const std::string variable = isHere && isPrefix(directory) ? environmentValue("PYTHONPATH") : "";
  for (const std::string_view entry : split(variable, thisSystem.listSeparator)) builder.add(entry, std::nullopt);
  const bool isVenv = pathExists(directory / "pyvenv.cfg");
  if (isHere && !isVenv && environment.isOfWindows()) addUserSiteOfWindows(builder, directory);
  for (const Path& site : own) builder.addSite(site);
  if (!own.empty() && lowered(settingOf(directory, "include-system-site-packages")) == "true") {
    addBaseSites(builder, environment, own.front(), isHere);
  }
  return environment;
}

Path environmentAround(const Path& file) {
  Path site;
  for (Path directory = file.parent(); !directory.name().empty(); directory = directory.parent()) {
    if (isPrefix(directory)) return directory;
    if (site.empty() && isSite(directory)) site = directory;
  }
  return site;
}

Path prefixOfInterpreter(const Path& path) {
  if (!lowered(path.name()).starts_with("python") || isDirectory(path)) return {};
  Path directory = resolvedPath(absolutePath(path).parent());
  if (isPrefix(directory) && pathExists(path)) return directory;
  return isPrefix(directory.parent()) ? directory.parent() : Path();
}

}  // namespace cuquery
