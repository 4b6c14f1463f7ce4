#include "system/operating_system.hpp"

namespace cuquery {

// The libraries' unversioned names belong to the toolkit's link stubs.
constexpr SystemConventions thisSystem{.kind = OperatingSystem::gnuLinux,
                                       .listSeparator = ":",
                                       .programEnding = "",
                                       .homeVariable = "HOME",
                                       .namesIgnoreCase = false,
                                       .canRememberFacts = true,
                                       .cudaLibrary = "libcuda.so.1",
                                       .nvmlLibrary = "libnvidia-ml.so.1"};

}  // namespace cuquery
