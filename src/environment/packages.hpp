#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "cuquery/record.hpp"
#include "system/path.hpp"

namespace cuquery {

struct Package {
  std::string name;
  std::string version;

  auto operator<=>(const Package&) const = default;
};

/// From a name such as torch-2.11.0-cp312-cp312-linux_x86_64.whl, or that of an egg. Nothing for another shape.
std::optional<Package> packageOfWheel(const Path& wheel);

/// Whether two names mean one package, by Python's rules.
bool isSamePackageName(std::string_view left, std::string_view right);

/// A package as pip or conda installed it.
struct Distribution {
  Package package;
  Path base;         ///< What its files are relative to.
  Path record;       ///< Its .dist-info, or its file in conda-meta.
  Texts files = {};  ///< Without those that are never binaries.
  Texts condaDependencies = {};
  std::optional<Error> damage = {};
};

/// The paths in a RECORD, without those that are never binaries. Throws if it is none.
Texts filesInRecord(std::string_view record);

/// The directories of a prefix in which Python's packages are installed.
std::vector<Path> sitesOf(const Path& prefix);

/// Reads the records of pip and conda, each when it is first needed. Any thread may ask.
class PackageIndex {
 public:
  using Filter = std::function<bool(const Distribution&)>;

  /// Those whose records lie in this directory.
  const std::vector<Distribution>& distributionsIn(const Path& directory);

  /// The package with the nearest record, of those that list the file and that `accepts` takes. A conda package and
  /// the Python package inside it both list their files. Only records in `root` and below it count, and `file` is
  /// relative to it.
  const Distribution* ownerOf(const Path& file, const Path& root, const Filter& accepts);

  /// The same for an absolute path, with any record above it.
  const Distribution* ownerOf(const Path& file);

 private:
  /// By path, relative to the directory.
  using Owners = std::unordered_multimap<std::string, const Distribution*>;

  const Owners& ownersIn(const Path& directory);

  std::recursive_mutex mutex_;
  std::map<std::string, std::vector<Distribution>> distributions_;
  std::map<std::string, Owners> owners_;
};

}  // namespace cuquery
