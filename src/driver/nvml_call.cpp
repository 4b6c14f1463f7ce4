#include "driver/nvml_call.hpp"
#include "system/operating_system.hpp"

#include <fmt/format.h>

namespace cuquery {

const SharedLibrary& libnvml() {
  static const SharedLibrary library(thisSystem.nvmlLibrary);
  if (!library.loaded()) throw Error(Status::unavailable, Cause::notInstalled, "NVML is not installed");
  return library;
}

bool NvmlResult::isTooOld() const {
  return !code || code == NVML_ERROR_FUNCTION_NOT_FOUND || code == NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
}

Unavailable unreportedByNvml() { return {"NVML does not report it for this GPU", Cause::notSupported}; }

Unavailable NvmlResult::absence() const {
  if (isTooOld()) return {fmt::format("this NVML has no {}", call), Cause::driverTooOld};
  switch (*code) {
    case NVML_ERROR_NOT_SUPPORTED:
    case NVML_ERROR_DEPRECATED: return unreportedByNvml();
    case NVML_ERROR_NO_PERMISSION:
    case NVML_ERROR_OPERATING_SYSTEM: return {"NVML denies permission", Cause::denied};
    case NVML_ERROR_GPU_IS_LOST: return {"NVML has lost the GPU", Cause::gpuLost};
    case NVML_ERROR_RESET_REQUIRED: return {"NVML says that the GPU needs a reset", Cause::needsReset};
    case NVML_ERROR_DRIVER_NOT_LOADED: return {"NVML finds no driver", Cause::callFailed};
    case NVML_ERROR_LIB_RM_VERSION_MISMATCH:
      return {"NVML and the running driver differ in version", Cause::versionMismatch};
    default: return {fmt::format("{} returned {}", call, *code), Cause::callFailed};
  }
}

void NvmlResult::require() const {
  if (!succeeded()) throw absence().asError();
}

}  // namespace cuquery
