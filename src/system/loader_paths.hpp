#pragma once

#include <map>

#include "cuquery/record.hpp"

namespace cuquery {

/// Where this machine's loader looks for libraries, for a program that is started from this one's shell.
struct LoaderPaths {
  int machine = 0;                                      ///< ELF's number for the processor.
  Texts preloaded = {};                                 ///< LD_PRELOAD
  Texts ofVariable = {};                                ///< LD_LIBRARY_PATH
  std::multimap<std::string, std::string> cached = {};  ///< ld.so.cache: the files of each name, best first.
  Texts usual = {};
};

/// Nothing on a system whose loader has no model here.
std::optional<LoaderPaths> loaderPaths();

}  // namespace cuquery
