#pragma once

#include <memory>

#include "binary/linkage.hpp"
#include "cuquery/version.hpp"
#include "environment/packages.hpp"

namespace cuquery {

/// A file that the loader might take.
class Library {
 public:
  explicit Library(std::string realPath);

  const std::string path;  ///< With no link in it.
  std::optional<Linkage> linkage;
  std::optional<Error> damage;

  /// Whether the loader would pass it over, as it does a file for another processor.
  bool isForeign = false;

  [[nodiscard]] std::string fileName() const { return Path(path).name(); }

  /// Read when first asked for. Null if they cannot be, and `damage` then says why.
  const Symbols* symbols();

 private:
  std::unique_ptr<Symbols> symbols_;
};

/// Reads each library once, however many files need it.
class Libraries {
 public:
  explicit Libraries(PackageIndex& index) : packages(index) {}

  /// Null if there is no such file.
  Library* at(const Path& path);

  /// The one in its real name, or else that of its package if that is one of CUDA's libraries.
  std::optional<Version> versionOf(const Library& library);

  /// Its path, with its package if it has one.
  std::string describe(const Library& library);

  PackageIndex& packages;

 private:
  std::map<std::string, Library> byRealPath_;
};

}  // namespace cuquery
