#pragma once

#include <string_view>

namespace cuquery {

/// The numbers are those of the field `os`, which snapshots store by name.
enum class OperatingSystem { gnuLinux, windows };

constexpr std::string_view nameOf(OperatingSystem system) {
  return system == OperatingSystem::windows ? "Windows" : "Linux";
}

/// What a back end says of its system.
struct SystemConventions {
  OperatingSystem kind;
  std::string_view listSeparator;  ///< In PATH and its like.
  std::string_view programEnding;
  const char* homeVariable;
  bool namesIgnoreCase;
  bool canRememberFacts;  ///< It has a `machineFingerprint`.

  /// The names by which the loader finds the driver's two libraries.
  const char* cudaLibrary;
  const char* nvmlLibrary;
};

extern const SystemConventions thisSystem;

}  // namespace cuquery
