#pragma once

#include <optional>
#include <string>

namespace cuquery {

/// Cheap evidence that changes whenever the driver could answer differently about fixed facts.
/// Nothing in any doubt. It can block on a wedged driver, so call it under a deadline.
std::optional<std::string> machineFingerprint();

/// Changes whenever the file that a path leads to is replaced or written.
std::string fileIdentity(const std::string& path);

/// Whether CUDA's variables neither hide a GPU nor would be rejected.
bool variablesLeaveEveryGpu();

/// The path of the libcuda that gets loaded, if its version and the device nodes say that it would start.
/// This loads the library.
std::optional<std::string> libraryThatWouldStart();

}  // namespace cuquery
