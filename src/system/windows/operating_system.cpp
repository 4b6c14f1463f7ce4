#include "system/operating_system.hpp"

namespace cuquery {

constexpr SystemConventions thisSystem{.kind = OperatingSystem::windows,
                                       .listSeparator = ";",
                                       .programEnding = ".exe",
                                       .homeVariable = "USERPROFILE",
                                       .namesIgnoreCase = true,
                                       .canRememberFacts = false,
                                       .cudaLibrary = "nvcuda.dll",
                                       .nvmlLibrary = "nvml.dll"};

}  // namespace cuquery
