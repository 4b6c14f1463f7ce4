#pragma once

#include "environment/python_environment.hpp"

namespace cuquery {

/// All that cuquery knows of one framework. Paths are patterns below a site, and packages are patterns of names.
struct Framework {
  std::string_view name;
  Texts packages;           ///< The first is what people call it.
  Texts signs;              ///< Any of these shows that it is installed.
  Texts entries = {};       ///< What its import loads first.
  Texts gpuLibraries = {};  ///< With none of them it is a CPU build.

  /// A file that says which kind of build it is, with a pattern of the line for each, without its spaces.
  struct BuildFile {
    std::string path;
    std::string forCpu;
    std::string forGpu;
  } buildFile = {};

  /// If this file holds these words, it loads the environment's copies of CUDA's libraries before the loader can
  /// choose.
  std::pair<std::string, std::string> preloading = {};

  bool opensPinnedLibraries = false;  ///< It opens them at run time, and need not name them to the loader.
  bool hasPluginsInAnySite = false;
  std::string_view platformVariable = {};  ///< If that is set, it must name the GPU.
  std::string_view optionalPart = {};      ///< Files with this in their names may fail to load.
  std::string_view gpuBuild;               ///< What to install in place of a CPU build.
  bool hasGpuBuildForWindows = true;
};

const std::vector<Framework>& frameworks();

/// Whether a package is a framework's, or is that one.
bool isPartOf(const Framework& framework, std::string_view packageName);

/// The files below the first site that has any.
std::vector<Path> filesMatching(const Texts& patterns, const PythonEnvironment& environment);

}  // namespace cuquery
