#include "driver/cuda_module.hpp"

#include "driver/cuda_call.hpp"

namespace cuquery {

Value CudaFunction::attribute(int number) const {
  int value = 0;
  const CudaResult result = CUDA_CALL(cuFuncGetAttribute, &value, static_cast<CUfunction_attribute>(number), handle_);
  return result.give(value);
}

void CudaFunction::allowDynamicShared(int bytes) const {
  std::ignore = CUDA_CALL(cuFuncSetAttribute, handle_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes);
}

int CudaFunction::bestBlockSize(std::size_t dynamicSharedBytes) const {
  int gridSize = 0;
  int blockSize = 0;
  CUDA_CALL(cuOccupancyMaxPotentialBlockSize, &gridSize, &blockSize, handle_, nullptr, dynamicSharedBytes, 0).require();
  return blockSize;
}

int CudaFunction::blocksPerMultiprocessor(int blockSize, std::size_t dynamicSharedBytes) const {
  int blocks = 0;
  CUDA_CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, handle_, blockSize, dynamicSharedBytes).require();
  return blocks;
}

CudaModule::CudaModule(const CudaContext& /*current*/, const void* image) {
  CUDA_CALL(cuModuleLoadData, &handle_, image).require();
}

CudaModule::~CudaModule() {  // NOLINT(bugprone-exception-escape): libcuda() throws only before it has loaded.
  std::ignore = CUDA_CALL(cuModuleUnload, handle_);
}

std::optional<CudaFunction> CudaModule::function(const std::string& name) const {
  CUfunction function = nullptr;
  const CudaResult result = CUDA_CALL(cuModuleGetFunction, &function, handle_, name.c_str());
  if (result.code == CUDA_ERROR_NOT_FOUND) return std::nullopt;
  result.require();
  return CudaFunction(function);
}

}  // namespace cuquery
