#include "environment/load_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "environment/cuda_checks.hpp"
#include "system/file.hpp"
#include "system/paths.hpp"
#include "system/process.hpp"

namespace cuquery {
namespace {

bool isNamedLikeLibrary(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name.ends_with(".so") || name.find(".so.") != std::string_view::npos;
}

std::string sourceAt(const Path& file) {
  constexpr std::size_t longestSource = 1 << 20;
  return readSystemFile(file, longestSource).value_or("");
}

/// Whether a line of a Python file fits the pattern, spaces aside.
bool hasLine(const Path& file, const std::string& pattern) {
  std::string text = sourceAt(file);
  std::erase(text, ' ');
  return !pattern.empty() &&
         std::ranges::any_of(split(text, "\n"), [&](std::string_view line) { return matchesPattern(pattern, line); });
}

std::optional<LoadProblem> whyCpuByVariable(const Framework& framework) {
  const std::string name(framework.platformVariable);
  const std::string value = name.empty() ? "" : environmentValue(name.c_str());
  if (trimmed(value).empty() || containsIgnoringCase(value, "cuda") || containsIgnoringCase(value, "gpu")) {
    return std::nullopt;
  }
  return LoadProblem{fmt::format("{} is {}", name, inQuotes(value)), name + " unset"};
}

std::string gpuBuildOf(const Framework& framework, const PythonEnvironment& environment) {
  if (!environment.isOfWindows() || framework.hasGpuBuildForWindows) return std::string(framework.gpuBuild);
  return fmt::format("WSL 2, since {} has no build for CUDA on Windows itself", framework.name);
}

/// A framework opens many of its own libraries only when they are first used.
std::optional<LoadProblem> goneLibraryOf(const Framework& framework,
                                         const std::vector<const Distribution*>& distributions) {
  for (const Distribution* distribution : distributions) {
    for (const std::string& file : distribution->files) {
      const bool isOptional =
          file.find("test") != std::string::npos ||
          (!framework.optionalPart.empty() && file.find(framework.optionalPart) != std::string::npos);
      const bool isLibrary = isNamedLikeLibrary(file) || file.ends_with(".dll") || file.ends_with(".pyd");
      if (!isLibrary || isOptional || pathExists(distribution->base / file)) continue;
      const Package& package = distribution->package;
      return LoadProblem{fmt::format("{} lists {}, which is gone", package.name, file),
                         fmt::format("{} {} installed again", package.name, package.version)};
    }
  }
  return std::nullopt;
}

void addLoadedFiles(std::set<std::string>& files, const Loader& process, std::size_t object) {
  for (const std::size_t each : process.closureOf(object)) files.insert(process.objects()[each].library->path);
}

}  // namespace

std::optional<LoadProblem> problemOfSystem(std::optional<OperatingSystem> system) {
  if (!system || system == thisSystem.kind) return std::nullopt;
  return LoadProblem{fmt::format("it is for {}", nameOf(*system)),
                     fmt::format("a build for {}", nameOf(thisSystem.kind))};
}

LoadCheck::LoadCheck(std::optional<PythonEnvironment> found, bool isHere, Libraries& libraries)
    : environment(std::move(found)),
      surroundings_{libraries, isHere ? loaderPaths() : std::nullopt},
      isHere_(isHere),
      ofPrograms_(surroundings_) {}

void LoadCheck::importFrameworks() {
  if (!environment || surroundings_.isPython) return;
  surroundings_.isPython = true;
  findDistributions();
  for (const Framework& framework : cuquery::frameworks()) tryFramework(framework);
}

void LoadCheck::findDistributions() {
  std::vector<Path> places = environment->sites;
  if (std::ranges::count(places, environment->directory) == 0) places.push_back(environment->directory);
  for (const Path& place : places) {
    for (const Distribution& distribution : surroundings_.libraries.packages.distributionsIn(place)) {
      installed_.push_back(&distribution);
      for (const std::string& file : distribution.files) {
        // A stub is only for the linker.
        if (isNamedLikeLibrary(file) && file.find("/stubs/") == std::string::npos) {
          addNeighbour((distribution.base / file).normal());
        }
      }
    }
  }
}

void LoadCheck::narrowTo(const Texts& packages) {
  const auto isNamed = [&](const auto& import) {
    return std::ranges::any_of(packages, [&](const std::string& name) { return isPartOf(*import.first, name); });
  };
  const auto isOfFramework = [&](const std::string& name) {
    return std::ranges::any_of(imports_, [&](const auto& import) { return isPartOf(*import.first, name); });
  };
  // Another package may be an extension of any of them.
  if (!packages.empty() && std::ranges::all_of(packages, isOfFramework)) std::erase_if(imports_, std::not_fn(isNamed));
}

void LoadCheck::addNeighbour(const Path& file) { surroundings_.own.emplace(file.name(), file); }

Loader LoadCheck::newProcess() const {
  Loader process(surroundings_);
  if (!environment || !surroundings_.system) return process;
  // The interpreter has its own libraries loaded by then, and its RPATH serves every module.
  const Library* python = surroundings_.libraries.at(environment->directory / "bin/python");
  if (python != nullptr && python->linkage) process.load(python->path);
  for (const char* name : {"libc.so.6", "libm.so.6"}) {
    for (auto [file, end] = surroundings_.system->cached.equal_range(name); file != end && !process.hasLoaded(name);
         ++file) {
      const Library* library = surroundings_.libraries.at(file->second);
      if (library != nullptr && library->linkage && library->linkage->machine == surroundings_.system->machine) {
        process.load(file->second);
      }
    }
  }
  return process;
}

/// Without those of a later site that the first one hides.
std::vector<const Distribution*> LoadCheck::distributionsOf(const Framework& framework, const Path& sign) const {
  std::vector<const Distribution*> own;
  for (const Distribution* distribution : installed_) {
    const std::string& name = distribution->package.name;
    const auto isHiding = [&](const Distribution* earlier) {
      return isSamePackageName(earlier->package.name, name) &&
             earlier->record.extension() == distribution->record.extension();
    };
    if (isPartOf(framework, name) && std::ranges::none_of(own, isHiding)) own.push_back(distribution);
  }
  // The one that people know it by comes first.
  std::ranges::stable_sort(own, {}, [&](const Distribution* distribution) {
    return std::pair(!sign.text().starts_with(distribution->base.text()),
                     distribution->package.name != framework.packages.front());
  });
  return own;
}

void LoadCheck::tryFramework(const Framework& framework) {
  const std::vector<Path> signs = filesMatching(framework.signs, *environment);
  if (signs.empty()) return;
  // A CPU build in the venv hides the base's build for the GPU, but JAX's plugins may lie in any site.
  PythonEnvironment ofImport = *environment;
  if (!framework.hasPluginsInAnySite) {
    std::erase_if(ofImport.sites,
                  [&](const Path& site) { return !signs.front().text().starts_with(site.text() + '/'); });
  }
  const auto fileOf = [&](const std::string& path) {
    return path.empty() ? Path() : ofImport.siteWith(path).value_or("/") / path;
  };
  const std::vector<const Distribution*> distributions = distributionsOf(framework, signs.front());
  const std::vector<Path> libraries = filesMatching(framework.gpuLibraries, ofImport);
  FrameworkState& state = frameworks_.emplace_back(FrameworkState{
      &framework, distributions.empty() ? Package{framework.packages.front(), ""} : distributions.front()->package,
      libraries.empty() ? signs.front() : libraries.front()});

  const Path buildFile = fileOf(framework.buildFile.path);
  const bool saysGpu = hasLine(buildFile, framework.buildFile.forGpu);
  const bool saysCpu = !saysGpu && hasLine(buildFile, framework.buildFile.forCpu);
  state.problem = saysCpu ? std::nullopt : goneLibraryOf(framework, distributions);
  if (saysCpu || (libraries.empty() && !saysGpu && !state.problem)) {
    state.whyCpu = {"it is a build without GPU support", gpuBuildOf(framework, *environment)};
  } else if (isHere_) {
    state.whyCpu = whyCpuByVariable(framework);
  }
  if (state.whyCpu) return state.problem.reset();
  if (isHere_ && !state.problem) state.problem = problemOfSystem(environment->system);

  std::vector<Pin> pins;
  for (const Distribution* distribution : distributions) append(pins, pinsOf(*distribution, installed_));
  pins = withoutAlternatives(std::move(pins));
  Loader process = newProcess();
  const auto& [preloader, words] = framework.preloading;
  if (!words.empty() && sourceAt(fileOf(preloader)).find(words) != std::string::npos) process.preferOwnCopies();

  std::vector<Path> files = filesMatching(framework.entries, ofImport);
  append(files, libraries);
  std::set<std::string> cudaLibraries;
  for (const Path& file : files) {
    const std::optional<std::size_t> object = isNamedLikeLibrary(file.text()) ? process.load(file) : std::nullopt;
    if (!object) continue;
    const bool isForGpu = std::ranges::count(libraries, file) > 0;
    if (framework.opensPinnedLibraries && isForGpu) openPinnedLibraries(process, *object, pins);
    openPartsOfCudnn(process, *object, pins, surroundings_.libraries);
    checkPins(process, *object, pins, state.package, surroundings_.libraries);
    if (!state.problem) state.problem = process.problemOf(*object);
    addLoadedFiles(state.loadedFiles, process, *object);
    for (std::string& line : cudaLibrariesOf(process, *object, surroundings_.libraries)) {
      cudaLibraries.insert(std::move(line));
    }
  }
  state.cudaLibraries = {cudaLibraries.begin(), cudaLibraries.end()};
  leftToSystem_.insert(process.leftToSystem().begin(), process.leftToSystem().end());
  imports_.emplace_back(&framework, std::move(process));
}

/// A framework's own files, and the extensions that link to them, are loaded after its import.
Loader LoadCheck::processFor(const Library& library) const {
  if (library.linkage->isExecutable) return Loader(ofPrograms_);
  const Loader* healthy = nullptr;
  for (const auto& [framework, process] : imports_) {
    const std::optional<std::size_t> object = process.find(&library);
    if (object && process.problemOf(*object)) return process;
    if (object && healthy == nullptr) healthy = &process;
  }
  if (healthy != nullptr) return *healthy;

  for (const auto& entry : imports_) {
    const auto isOfFramework = [&](const Path& file) {
      const Distribution* owner = surroundings_.libraries.packages.ownerOf(file);
      return owner != nullptr && isPartOf(*entry.first, owner->package.name);
    };
    const auto isNeededOfFramework = [&](const Loader::Object& object) {
      const std::string name = object.library->fileName();
      return std::ranges::count(library.linkage->needed, name) > 0 && isOfFramework(object.library->path);
    };
    if (isOfFramework(library.path) || std::ranges::any_of(entry.second.objects(), isNeededOfFramework)) {
      return entry.second;
    }
  }
  // Whatever loads one of NVIDIA's libraries that no framework has loaded, it is one of those that are installed.
  const Distribution* owner = surroundings_.libraries.packages.ownerOf(library.path);
  const bool isOfNvidia = owner != nullptr && !cudaLibraryOfPackage(owner->package.name).empty();
  return isOfNvidia && !imports_.empty() ? imports_.front().second : newProcess();
}

LoadCheck::Outcome LoadCheck::tryLoading(const Path& file) {
  const Library* library = surroundings_.libraries.at(file);
  if (library == nullptr || !library->linkage) return {};
  importFrameworks();
  const auto isOptionalFor = [&](const FrameworkState& state) {
    const std::string_view part = state.framework->optionalPart;
    return !part.empty() && file.name().find(part) != std::string::npos;
  };
  if (std::ranges::any_of(frameworks_, isOptionalFor)) return {};

  Loader process = processFor(*library);
  const bool isNew = !process.find(library);
  const bool hadCudnn = std::ranges::any_of(process.objects(), [](const Loader::Object& object) {
    return cudaLibraryOfFile(object.library->fileName()) == "cudnn";
  });
  // Another file has taken its place, and was judged with whatever needs it.
  if (isNew && process.hasLoaded(library->linkage->soname)) return {};
  const std::size_t object = *process.load(file);
  const Distribution* owner = environment && isNew ? surroundings_.libraries.packages.ownerOf(library->path) : nullptr;
  const std::vector<Pin> pins = owner != nullptr ? withoutAlternatives(pinsOf(*owner, installed_)) : std::vector<Pin>{};
  // A framework's import has done that for its own.
  if (isNew && !hadCudnn) openPartsOfCudnn(process, object, pins, surroundings_.libraries);
  if (owner != nullptr) checkPins(process, object, pins, owner->package, surroundings_.libraries);
  leftToSystem_.insert(process.leftToSystem().begin(), process.leftToSystem().end());
  Outcome outcome{process.problemOf(object)};
  addLoadedFiles(outcome.loadedFiles, process, object);
  return outcome;
}

void LoadCheck::leaveNeedsToSystem(const Path& file) {
  const Library* library = surroundings_.libraries.at(file);
  if (library != nullptr && library->linkage) {
    leftToSystem_.insert(library->linkage->needed.begin(), library->linkage->needed.end());
  }
}

Texts LoadCheck::leftToSystem() const {
  constexpr std::string_view everywhere[] = {"ld-linux", "libcuda.so", "libc.",   "libdl.",      "libgcc_s.",
                                             "libm.",    "librt.",     "libutil", "libpthread.", "libstdc++."};
  Texts names(leftToSystem_.begin(), leftToSystem_.end());
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::any_of(everywhere, [&](std::string_view start) { return name.starts_with(start); });
  });
  return names;
}

}  // namespace cuquery
