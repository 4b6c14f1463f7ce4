#pragma once

#include <future>
#include <map>
#include <optional>
#include <variant>

#include "driver/cuda_module.hpp"
#include "driver/nvml_device.hpp"
#include "driver/own_context.hpp"
#include "fields/device_reader.hpp"
#include "measure/timing.hpp"

namespace cuquery {

inline constexpr std::size_t mebibyte = 1 << 20;

/// One GPU while it is being measured. One thread at a time may use it, with its context current.
class TestBed {
 public:
  /// Without nvidia-smi's index, nothing is sampled.
  TestBed(int ordinal, std::optional<int> nvmlIndex);
  TestBed(const TestBed&) = delete;
  TestBed& operator=(const TestBed&) = delete;
  ~TestBed();

  DeviceReader& gpu() { return gpu_; }
  [[nodiscard]] const OwnContext& context() const { return context_; }

  /// Has the driver compile the PTX, once.
  CudaFunction kernel(const char* ptx, const std::string& name);

  /// What copies to and from other GPUs use. It is kept, since the driver must map it into every peer.
  const DeviceMemory& peerBuffer();
  static constexpr std::size_t largestPeerBuffer = 256 << 20;

  /// Times the work, and meanwhile adds these of NVML's fields to `samples`.
  Pace time(const Work& work, Timing timing, const FieldList& sampled, Record& samples);

 private:
  DeviceReader gpu_;
  std::shared_future<std::variant<NvmlDevice, Error>> nvml_;  ///< It starts while the context is being made.
  OwnContext context_;
  std::map<const char*, CudaModule> modules_;
  std::optional<DeviceMemory> peerBuffer_;

  /// Small buffers share a page. While this one holds it, the driver need not map it again for each test.
  std::optional<DeviceMemory> smallBuffer_;
};

/// What a test throws when the GPU has computed or copied wrongly.
Error wrongResult(const std::string& message);

}  // namespace cuquery
