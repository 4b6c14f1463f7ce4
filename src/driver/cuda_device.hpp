#pragma once

#include <string>

#include "cuquery/record.hpp"

namespace cuquery {

/// The most GPUs that a host may have, live or in a snapshot.
inline constexpr int mostDevices = 1024;

/// These two work even where `cuInit` fails.
Value cudaDriverVersion();
Value libcudaPath();

/// Starts the driver. Throws unless there is at least one GPU.
int cudaDeviceCount();

/// The driver's answers about one GPU. What it does not know is unavailable; a failure throws.
class CudaDevice {
 public:
  explicit CudaDevice(int ordinal);

  [[nodiscard]] int handle() const { return handle_; }
  [[nodiscard]] Value attribute(int number) const;
  [[nodiscard]] Value name() const;
  [[nodiscard]] Value uuid() const;
  [[nodiscard]] Value pciAddress() const;
  [[nodiscard]] Value luid() const { return luidAndMask().first; }
  [[nodiscard]] Value luidNodeMask() const { return luidAndMask().second; }
  [[nodiscard]] Value totalMemory() const;
  [[nodiscard]] bool isMigInstance() const;
  [[nodiscard]] Value canAccess(const CudaDevice& peer) const;
  [[nodiscard]] Value linkAttribute(int number, const CudaDevice& peer) const;

 private:
  [[nodiscard]] std::pair<Value, Value> luidAndMask() const;
  [[nodiscard]] Value uuidDigits(const char* symbol) const;

  int handle_ = 0;
};

}  // namespace cuquery
