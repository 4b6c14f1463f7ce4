#include "system/evidence.hpp"

#include "system/operating_system.hpp"
#include "system/paths.hpp"
#include "system/process.hpp"

namespace cuquery {

SystemEvidence gatherSystemEvidence(const std::string& loadedLibrary) {
  SystemEvidence evidence = evidenceOfThisSystem();
  evidence.loadedLibrary = resolvedPath(loadedLibrary);
  evidence.variables = cudaVariables();
  evidence.nvcc = findNvcc();
  evidence.toolkit = findToolkit(evidence.nvcc);
  evidence.home = typedPath(environmentValue(thisSystem.homeVariable));
  evidence.wasGathered = true;
  return evidence;
}

}  // namespace cuquery
