#pragma once

#include "environment/packages.hpp"
#include "system/operating_system.hpp"

namespace cuquery {

/// Something that Python would import from outside its environment's own directory.
struct OutsideImport {
  Path root;                            ///< The directory of `sys.path` that it lies in.
  std::string name;                     ///< The directory or file in that.
  std::optional<Package> package = {};  ///< For an editable install, which no RECORD lists.
};

/// A venv, a conda environment or a directory of packages, with all that Python would import from it.
struct PythonEnvironment {
  Path directory;                ///< Its prefix, or its only site. All paths are absolute.
  std::vector<Path> sites = {};  ///< In the order of `sys.path`.
  std::vector<OutsideImport> outside = {};
  std::optional<OperatingSystem> system = {};  ///< If the place of its packages tells.
  Texts notFollowed = {};                      ///< What it imports from somewhere that cannot be told, in words.

  [[nodiscard]] bool isOfWindows() const { return system == OperatingSystem::windows; }

  /// The first site that has this file or directory.
  [[nodiscard]] std::optional<Path> siteWith(const Path& relative) const;
};

/// The path is a prefix or a site. `isHere` adds what this machine and this shell give it, such as PYTHONPATH.
std::optional<PythonEnvironment> environmentAt(const Path& path, bool isHere);

/// The prefix or site that a file lies in. Empty if there is none.
Path environmentAround(const Path& file);

/// The prefix of PREFIX/bin/python, PREFIX/Scripts/python.exe or PREFIX/python.exe. Empty for any other path.
Path prefixOfInterpreter(const Path& path);

}  // namespace cuquery
