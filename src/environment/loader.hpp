#pragma once

#include <set>

#include "environment/libraries.hpp"
#include "system/loader_paths.hpp"

namespace cuquery {

/// Why a file would not load.
struct LoadProblem {
  std::string reason;
  std::string fix;  ///< It follows "It needs".
};

/// What all processes of one environment share.
struct Surroundings {
  Libraries& libraries;
  std::optional<LoaderPaths> system = {};  ///< Nothing if the question is about another machine.

  /// The libraries that its packages list, by file name. Python code may load them from anywhere, and they may be gone.
  std::multimap<std::string, Path> own = {};
  bool isPython = false;
};

/// Where the loader found a library.
enum class Origin { named, rpath, variable, runpath, environment, system };

/// Acts out what glibc's loader would do in one process. It opens files only to read them.
class Loader {
 public:
  struct Object {
    Library* library;
    Origin origin;
    std::string directory;                ///< Its $ORIGIN.
    Texts rpath = {};                     ///< With that of whatever loaded it.
    std::vector<std::size_t> needs = {};  ///< The objects that it has loaded.
    std::optional<LoadProblem> problem = {};
    bool needsUnknown = false;  ///< Something that it needs was not looked for, or not found.
  };

  explicit Loader(const Surroundings& surroundings) : surroundings_(&surroundings) {}

  /// Loads a file with all that it needs, and gives its number among the objects. Nothing if there is no such file.
  std::optional<std::size_t> load(const Path& file);

  /// The same for a name that an object opens at run time, which from then on counts as one of its needs.
  std::optional<std::size_t> open(const std::string& name, std::size_t by);

  /// From now on the environment's copy of one of CUDA's libraries wins over any other.
  void preferOwnCopies() { prefersOwnCopies_ = true; }

  [[nodiscard]] const std::vector<Object>& objects() const { return objects_; }
  [[nodiscard]] std::optional<std::size_t> find(const Library* library) const;
  [[nodiscard]] bool hasLoaded(const std::string& name) const { return byName_.contains(name); }

  /// The object, and all that it needs, nearest first.
  [[nodiscard]] std::vector<std::size_t> closureOf(std::size_t object) const;
  [[nodiscard]] std::optional<LoadProblem> problemOf(std::size_t object) const;
  void blame(std::size_t object, LoadProblem problem);

  /// The names that were left to the other machine.
  [[nodiscard]] const std::set<std::string>& leftToSystem() const { return leftToSystem_; }

  /// An object's file, with its package and the way that the loader came to it.
  [[nodiscard]] std::string describe(std::size_t object) const;

  /// What would get an object that is in the way out of it, and else `otherwise`.
  [[nodiscard]] std::string fixFor(std::size_t object, const std::string& otherwise) const;

 private:
  struct Found {
    Path path;
    Origin origin;
  };

  [[nodiscard]] std::optional<Found> search(const std::string& name, const Object& by) const;
  std::size_t add(const Found& found, std::optional<std::size_t> by);
  std::optional<std::size_t> need(const std::string& name, std::size_t by);
  void loadNeedsFrom(std::size_t first);

  // In loader_checks.cpp.
  void noteMissing(const std::string& name, std::size_t by);
  void checkVersions(std::size_t object);
  void checkSymbols(std::size_t object);
  [[nodiscard]] bool isDefined(std::string_view symbol, std::optional<std::size_t> likeliest) const;
  [[nodiscard]] bool mustBeDefined(std::string_view symbol, std::size_t object) const;
  [[nodiscard]] std::optional<std::size_t> likelyOwnerOf(const Symbols::Import& symbol, std::size_t object) const;

  const Surroundings* surroundings_;
  std::vector<Object> objects_;
  std::map<std::string, std::size_t, std::less<>> byName_;
  std::set<std::string> leftToSystem_;
  bool prefersOwnCopies_ = false;
};

}  // namespace cuquery
