#include "fields/field_table.hpp"

#include <cuda.h>

#include "driver/newer_constants.hpp"
#include "driver/nvml_device.hpp"
#include "fields/choices.hpp"
#include "fields/derived.hpp"
#include "fields/health_choices.hpp"
#include "fields/precision_fields.hpp"
#include "record/field_names.hpp"
#include "record/table.hpp"
#include "system/kernel_driver.hpp"
#include "system/operating_system.hpp"
#include "system/process.hpp"
#include "system/rdma_ports.hpp"

namespace cuquery {
namespace {

template <Value (CudaDevice::*Question)() const>
Value ask(DeviceReader& gpu) {
  return (gpu.cuda().*Question)();
}

template <Value (CudaContext::*Question)() const>
Value askContext(const CudaContext& context) {
  return (context.*Question)();
}

template <int Number>
Value limit(const CudaContext& context) {
  return context.limit(Number);
}

std::string_view withoutBrand(std::string_view name) {
  consume(name, "NVIDIA ");
  consume(name, "GeForce ");
  return name;
}

std::string_view withoutDomain(std::string_view address) {
  consume(address, "0000:");
  return address;
}

/// Enough for -d and for CUDA_VISIBLE_DEVICES.
std::string_view uuidPrefix(std::string_view uuid) { return uuid.substr(0, std::string_view("GPU-01234567").size()); }

Tone toneOfComputeMode(std::int64_t mode) { return mode == CU_COMPUTEMODE_PROHIBITED ? Tone::bad : Tone::plain; }

Tone toneOfHealth(std::int64_t health) {
  if (health == int(Health::ok)) return Tone::good;
  return health == int(Health::degraded) ? Tone::warning : Tone::bad;
}

constexpr std::string_view host = "Host", identification = "Identity", compute = "Compute", memory = "Memory",
                           shared = "Shared memory", limits = "Launch limits", state = "State", modes = "Modes",
                           execution = "Execution", hostMemory = "Host and managed memory",
                           allocation = "Allocation and sharing", textures = "Textures", surfaces = "Surfaces",
                           ofHealth = "Health", measured = "Measured", ofContext = "Context";

using enum Shown;
using enum Stability;
using enum Type;
using Unit::bits, Unit::bitsPerSecond, Unit::bytes, Unit::bytesPerSecond, Unit::celsius, Unit::flops, Unit::hexadecimal,
    Unit::kilohertz, Unit::milliwatts, Unit::percent, Unit::seconds;

constexpr DeviceField table[] = {
#define FIELD(key, ...) {#key, __VA_ARGS__},
#include "fields/field_rows.inc"
#undef FIELD
};
static_assert(namesAreDistinct(table));

}  // namespace

namespace field {
#define FIELD(key, ...) CUQUERY_NAME_ROW(table, key);
#include "fields/field_rows.inc"
#undef FIELD
}  // namespace field

std::span<const DeviceField> fieldTable() { return table; }

}  // namespace cuquery
