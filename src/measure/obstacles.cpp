#include "measure/obstacles.hpp"

#include <fmt/format.h>

#include <optional>

#include "driver/cuda_errors.hpp"

namespace cuquery {
namespace {

std::optional<std::string_view> obstacleOf(int code) {
  if (cudaError::isOfMps(code)) return "the MPS daemon does not serve this client";
  switch (code) {
    case cudaError::outOfMemory: return "too little of the GPU's memory is free";
    case cudaError::deviceUnavailable: return "the GPU takes no context, as when another process holds it exclusively";
    case cudaError::notLicensed: return "the vGPU has no licence";
    case cudaError::jitCompilerNotFound: return "the driver's PTX compiler is missing";
    case cudaError::ptxTooNew: return "the driver is too old for the test's PTX";
    case cudaError::jitDisabled:
    case cudaError::noKernelImage: return "the driver will not compile the test's PTX, as with CUDA_DISABLE_PTX_JIT";
    case cudaError::operatingSystem: return "the operating system refused a call of the driver";
    case cudaError::notPermitted:
    case cudaError::notSupported: return "this GPU or its driver does not allow it";
    default: return std::nullopt;
  }
}

}  // namespace

Error obstacleOrFault(const Error& error) {
  const auto obstacle = obstacleOf(error.driverError);
  if (!obstacle) return error;
  return {
      Status::unavailable, Cause::couldNotRun, fmt::format("{} ({})", *obstacle, error.what()), {}, error.driverError};
}

}  // namespace cuquery
