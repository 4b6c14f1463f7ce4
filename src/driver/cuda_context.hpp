#pragma once

#include "driver/cuda_device.hpp"

namespace cuquery {

/// A GPU's primary context, current on this thread for as long as the object lives.
class CudaContext {
 public:
  explicit CudaContext(const CudaDevice& device);
  CudaContext(const CudaContext&) = delete;
  CudaContext& operator=(const CudaContext&) = delete;
  ~CudaContext();

  [[nodiscard]] Value limit(int number) const;
  [[nodiscard]] Value leastStreamPriority() const { return streamPriority(false); }
  [[nodiscard]] Value greatestStreamPriority() const { return streamPriority(true); }
  [[nodiscard]] Value sharedMemoryBankSize() const;
  [[nodiscard]] Value cachePreference() const;
  [[nodiscard]] Value flags() const;
  [[nodiscard]] Value schedulingPolicy() const;

  /// Runs a small kernel and checks what it computed. Throws if anything goes wrong.
  void launchTestKernel() const;

 private:
  [[nodiscard]] Value streamPriority(bool greatest) const;
  [[nodiscard]] Value primaryFlags(unsigned mask) const;

  int device_;
};

}  // namespace cuquery
