#pragma once

#include "environment/frameworks.hpp"
#include "environment/loader.hpp"
#include "environment/requirements.hpp"

namespace cuquery {

/// What importing a framework would come to.
struct FrameworkState {
  const Framework* framework;
  Package package;
  Path file;                               ///< Its main library, or what shows that it is installed.
  std::optional<LoadProblem> whyCpu = {};  ///< It would not even try the GPU.
  std::optional<LoadProblem> problem = {};
  Texts cudaLibraries = {};                ///< Each that it would get, in words.
  std::set<std::string> loadedFiles = {};  ///< Their real paths.
};

/// What keeps code for that system from loading on this one.
std::optional<LoadProblem> problemOfSystem(std::optional<OperatingSystem> system);

/// Says whether files would load, in one Python environment or in none.
class LoadCheck {
 public:
  /// `isHere` means on this machine, whose own libraries are then looked for.
  LoadCheck(std::optional<PythonEnvironment> found, bool isHere, Libraries& libraries);
  LoadCheck(const LoadCheck&) = delete;
  LoadCheck& operator=(const LoadCheck&) = delete;

  const std::optional<PythonEnvironment> environment;

  /// Acts out the import of each, once. The next two are empty until then.
  void importFrameworks();

  [[nodiscard]] const std::vector<const Distribution*>& installed() const { return installed_; }
  [[nodiscard]] const std::vector<FrameworkState>& frameworks() const { return frameworks_; }

  /// From now on a library that frameworks share is judged only as these packages would load it.
  void narrowTo(const Texts& packages);

  /// Outside an environment, a library may count on its neighbours, which its program would find.
  void addNeighbour(const Path& file);

  struct Outcome {
    std::optional<LoadProblem> problem = {};
    std::set<std::string> loadedFiles = {};
  };
  Outcome tryLoading(const Path& file);

  void leaveNeedsToSystem(const Path& file);

  /// The libraries that another machine must have, apart from those that every Linux with a GPU has.
  [[nodiscard]] Texts leftToSystem() const;

 private:
  void findDistributions();
  void tryFramework(const Framework& framework);
  [[nodiscard]] Loader newProcess() const;
  [[nodiscard]] Loader processFor(const Library& library) const;
  [[nodiscard]] std::vector<const Distribution*> distributionsOf(const Framework& framework, const Path& sign) const;

  Surroundings surroundings_;
  const bool isHere_;
  const Surroundings ofPrograms_;  ///< No Python code helps a program to its libraries.
  std::vector<const Distribution*> installed_;
  std::vector<FrameworkState> frameworks_;
  std::vector<std::pair<const Framework*, Loader>> imports_;
  std::set<std::string> leftToSystem_;
};

}  // namespace cuquery
