#include "driver/cuda_call.hpp"

#include <fmt/format.h>

#include "driver/cuda_errors.hpp"
#include "system/operating_system.hpp"

namespace cuquery {

const SharedLibrary& libcuda() {
  static const SharedLibrary library(thisSystem.cudaLibrary);
  if (library.loaded()) return library;
  if (library.isAbsent()) throw Error(Status::noGpu, fmt::format("no NVIDIA driver library ({})", library.failure()));
  // The runtime has the same number for this as for no driver at all.
  throw Error(Status::driverFailed, fmt::format("the NVIDIA driver library cannot be loaded ({})", library.failure()),
              {}, cudaError::insufficientDriver);
}

void CudaResult::require() const {
  if (succeeded()) return;
  if (!code) throw Error(Status::driverFailed, fmt::format("the driver library has no {}", call));
  const std::string detail = fmt::format("{} returned {}", call, *code);
  if (code == cudaError::noDevice) throw Error(Status::noGpu, fmt::format("no GPU is visible ({})", detail), {}, *code);
  if (code == cudaError::stubLibrary) {
    throw Error(Status::noGpu, fmt::format("{} is the toolkit's stub, not a driver ({})", libcuda().path(), detail), {},
                *code);
  }
  const std::string name = cudaErrorName(*code);
  const auto text = cudaErrorText(*code);
  const std::string meaning = text ? fmt::format("{} ({})", *text, name) : name;
  throw Error(Status::driverFailed, fmt::format("{}: {}", detail, meaning), {}, *code);
}

Value CudaResult::give(Value value) const {
  if (!code) return Unavailable{fmt::format("this driver has no {}", call), Cause::driverTooOld};
  if (code == CUDA_ERROR_INVALID_VALUE) return Unavailable{"not reported by this driver", Cause::driverTooOld};
  if (code == CUDA_ERROR_NOT_SUPPORTED || code == CUDA_ERROR_UNSUPPORTED_LIMIT) {
    return Unavailable{"not supported by this GPU", Cause::notSupported};
  }
  require();
  return value;
}

}  // namespace cuquery
