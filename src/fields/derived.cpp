#include "fields/derived.hpp"

#include <algorithm>

#include "cuquery/device.hpp"
#include "fields/field_table.hpp"
#include "system/pci_neighbours.hpp"
#include "system/toolkit.hpp"

namespace cuquery::derived {
namespace {

constexpr std::int64_t hertzPerKilohertz = 1000;
constexpr std::int64_t operationsPerFusedMultiplyAdd = 2;

Error implausible(const std::string& reason) { return {Status::unavailable, Cause::implausible, reason}; }

std::int64_t product(std::initializer_list<std::int64_t> factors) {
  std::int64_t result = 1;
  for (const std::int64_t factor : factors) {
    if (factor != 0 && result > INT64_MAX / factor) throw implausible("the driver's figures are too large to be true");
    result *= factor;
  }
  if (result == 0) throw implausible("the driver reports 0 for a figure that it depends on");
  return result;
}

std::int64_t unitsOnDevice(DeviceReader& gpu, std::optional<int> CapabilityFacts::*perMultiprocessor) {
  const Value units = tableFact(gpu.capability(), perMultiprocessor);
  if (const auto* missing = std::get_if<Unavailable>(&units)) throw missing->asError();
  return std::get<std::int64_t>(units) * gpu.integer(field::multiProcessorCount);
}

std::int64_t peakFlops(DeviceReader& gpu, std::int64_t units) {
  return product({units, operationsPerFusedMultiplyAdd, gpu.integer(field::clockRate), hertzPerKilohertz});
}

}  // namespace

Value cpuAffinity(DeviceReader& gpu) { return cpusNear(gpu.need<std::string>(field::pciAddress)); }

Value nearestNics(DeviceReader& gpu) { return nicsNear(gpu.need<std::string>(field::pciAddress)); }

Value computeCapability(DeviceReader& gpu) { return gpu.capability().text(); }

Value architecture(DeviceReader& gpu) { return architectureName(gpu.capability()); }

Value coresPerMultiprocessor(DeviceReader& gpu) { return tableFact(gpu.capability(), &CapabilityFacts::fp32Cores); }

Value precisions(DeviceReader& gpu) { return tableFact(gpu.capability(), &CapabilityFacts::precisions); }

Value cudaCores(DeviceReader& gpu) { return unitsOnDevice(gpu, &CapabilityFacts::fp32Cores); }

Value tensorCores(DeviceReader& gpu) {
  const std::int64_t count = unitsOnDevice(gpu, &CapabilityFacts::tensorCores);
  if (!factsOf(gpu.capability())->tensorCoresVaryByProduct) return count;
  // Turing's small chips have none, and no attribute tells them apart.
  const auto name = gpu.need<std::string>(field::name);
  if (name.find("RTX") != std::string::npos || name.ends_with(" T4") || name.ends_with(" T4G")) return count;
  if (name.find("GTX") != std::string::npos) return 0;
  return Unavailable{"varies by product", Cause::notSupported};
}

Value memoryBandwidth(DeviceReader& gpu) {
  if (gpu.integer(field::integrated) != 0) {
    return Unavailable{"an integrated GPU does not report its memory's clock", Cause::notSupported};
  }
  constexpr std::int64_t transfersPerCycle = 2;
  constexpr std::int64_t bitsPerByte = 8;
  return product({gpu.integer(field::memoryClockRate), hertzPerKilohertz, transfersPerCycle,
                  gpu.integer(field::memoryBusWidth)}) /
         bitsPerByte;
}

Value memoryBandwidthInGigabytes(DeviceReader& gpu) { return gpu.integer(field::memoryBandwidth) / 1'000'000'000; }

Value peakFp32(DeviceReader& gpu) { return peakFlops(gpu, gpu.integer(field::cudaCores)); }

Value peakFp64(DeviceReader& gpu) {
  const CapabilityFacts* facts = factsOf(gpu.capability());
  const auto* ratio = std::get_if<std::int64_t>(&gpu.read(field::singleToDoublePrecisionPerfRatio));
  const bool hasRatio = ratio != nullptr && *ratio > 0;
  if (hasRatio && facts != nullptr && !facts->fp64Cores) return gpu.integer(field::peakFp32Flops) / *ratio;

  const std::int64_t units = unitsOnDevice(gpu, &CapabilityFacts::fp64Cores);
  if (units == 0) return 0;
  // The table has the fullest product; the driver's ratio reveals one that is sold with less.
  if (hasRatio) return std::min(peakFlops(gpu, units), gpu.integer(field::peakFp32Flops) / *ratio);
  return facts->fp64VariesByProduct ? Value(Unavailable{"varies by product", Cause::notSupported})
                                    : peakFlops(gpu, units);
}

Value attributeVector(DeviceReader& gpu, std::initializer_list<int> attributes) {
  Integers elements;
  for (const int attribute : attributes) elements.push_back(gpu.need<std::int64_t>(deviceField(attribute)));
  return elements;
}

Value toolkitVersion() {
  const std::string nvcc = findNvcc();
  if (const auto toolkit = findToolkit(nvcc)) return toolkit->version.text();
  return Unavailable{nvcc.empty() ? "no toolkit was found" : "the files beside nvcc do not tell", Cause::notSupported};
}

}  // namespace cuquery::derived
