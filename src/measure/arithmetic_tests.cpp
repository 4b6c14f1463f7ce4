#include <bit>
#include <cmath>

#include "arch/architecture_table.hpp"
#include "measure/checked_kernel.hpp"
#include "measure/ptx_sources.hpp"
#include "measure/tests.hpp"
#include "system/multiply_add.hpp"

namespace cuquery {
namespace {

constexpr int chains = 8, stepsPerChain = 512;

/// What the kernels fp32 and fp64 read for each lane.
template <class Real, class Bits>
struct Lane {
  Real start;
  Real addend;
  Bits right = 0;
};

template <class Real, class Bits>
Arithmetic multiplyAdds(const char* ptx, const char* kernel, std::string_view label) {
  // A factor just above 1 neither overflows nor lets an error fade.
  constexpr auto factor = static_cast<Real>(1.001);
  std::vector<Lane<Real, Bits>> lanes;
  for (int number = 1; number <= warpSize; ++number) {
    // Roots fill the mantissa.
    const Real root = std::sqrt(static_cast<Real>(number) + Real{0.5});
    Lane<Real, Bits> lane{.start = root, .addend = -root / 7};
    for (int chain = 0; chain < chains; ++chain) {
      Real value = lane.start + static_cast<Real>(chain);
      for (int step = 0; step < stepsPerChain; ++step) value = fusedMultiplyAdd(value, factor, lane.addend);
      lane.right ^= std::bit_cast<Bits>(value);
    }
    lanes.push_back(lane);
  }
  return {ptx, kernel, label, bytesOf(lanes), 2.0 * chains * stepsPerChain};
}

}  // namespace

Arithmetic fp32Arithmetic() { return multiplyAdds<float, std::uint32_t>(ptx::fp32, "fp32", "FP32"); }

Arithmetic fp64Arithmetic() { return multiplyAdds<double, std::uint64_t>(ptx::fp64, "fp64", "FP64"); }

Pace measureArithmetic(TestBed& bed, const Arithmetic& arithmetic, double leastSeconds, const FieldList& sampled,
                       Record& samples) {
  CheckedKernel kernel(bed, arithmetic.ptx, arithmetic.kernel, arithmetic.label);
  const DeviceMemory data(arithmetic.data.size());
  data.upload(arithmetic.data.data());
  const int blocks = kernel.blocksThatFit();
  const Pace rounds = bed.time([&](std::uint64_t count) { kernel.launch(blocks, data.address(), count); },
                               {leastSeconds}, sampled, samples);
  kernel.verify();
  const double flopsPerRound = static_cast<double>(blocks) * CheckedKernel::blockSize * arithmetic.flopsPerRound;
  return {.best = rounds.best * flopsPerRound, .mean = rounds.mean * flopsPerRound};
}

}  // namespace cuquery
