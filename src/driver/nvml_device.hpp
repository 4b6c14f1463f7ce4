#pragma once

#include <vector>

#include "cuquery/record.hpp"

struct nvmlDevice_st;

namespace cuquery {

/// Starts NVML. Throws `Status::unavailable` if it is missing or will not start.
int nvmlGpuCount();

Value nvmlDriverVersion();

/// NVML's answers about a GPU or one of its MIG instances. Whatever fails is unavailable.
class NvmlDevice {
 public:
  /// The GPU with nvidia-smi's index, then its MIG instances.
  static std::vector<NvmlDevice> ofGpu(int index);

  [[nodiscard]] Value index() const { return index_; }
  [[nodiscard]] Value uuid() const;
  [[nodiscard]] Value freeMemory() const;
  [[nodiscard]] Value usedMemory() const;
  [[nodiscard]] Value gpuUtilization() const { return utilization(false); }
  [[nodiscard]] Value memoryUtilization() const { return utilization(true); }
  [[nodiscard]] Value temperature() const;
  [[nodiscard]] Value powerDraw() const;
  [[nodiscard]] Value powerLimit() const;
  [[nodiscard]] Value pcieGeneration() const;
  [[nodiscard]] Value maxPcieGeneration() const;
  [[nodiscard]] Value pcieWidth() const;
  [[nodiscard]] Value maxPcieWidth() const;
  [[nodiscard]] Value activeNvLinks() const;
  [[nodiscard]] Value migMode() const;
  [[nodiscard]] Value persistenceMode() const;

 private:
  NvmlDevice(int index, nvmlDevice_st* gpu, nvmlDevice_st* self) : index_(index), gpu_(gpu), self_(self) {}
  [[nodiscard]] Value utilization(bool ofMemory) const;

  int index_;
  nvmlDevice_st* gpu_;   ///< The board, which has the sensors and the links.
  nvmlDevice_st* self_;  ///< The board or a MIG instance, which has the memory.
};

}  // namespace cuquery
