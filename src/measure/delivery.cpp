#include "measure/delivery.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/lists.hpp"
#include "diagnose/health.hpp"
#include "driver/nvml_device.hpp"
#include "record/spelling.hpp"
#include "record/table.hpp"

namespace cuquery {
namespace {

// Each is above half of the best share that healthy cards reach, and below the worst. docs/bench.md has the sources.
constexpr double memoryThreshold = 0.55, copyThreshold = 0.5, arithmeticThreshold = 0.7;

std::optional<double> numberOf(const Record& record, const Field& field) {
  const auto number = record.get<std::int64_t>(field);
  return number ? std::optional(static_cast<double>(*number)) : std::nullopt;
}

Value sampleOf(const Record& result, const Field& field) {
  const Cell* cell = result.find(field);
  return cell != nullptr ? cell->value : Unavailable{"NVML was not there to ask"};
}

Value pcieBandwidthOf(const Record& result, const Record& gpu) {
  // Bytes a second on one lane, after the line's encoding, from generation 1.
  constexpr double laneRates[] = {
      0.25e9, 0.5e9, 8e9 / 8 * 128 / 130, 16e9 / 8 * 128 / 130, 32e9 / 8 * 128 / 130, 64e9 / 8 * 242 / 256};
  constexpr std::int64_t mostLanes = 32;
  if (gpu.get<bool>(field::pageableMemoryAccessUsesHostPageTables) == true) {
    return Unavailable{"copies do not cross PCIe on this machine"};
  }
  const std::int64_t generation = result.get<std::int64_t>(field::pcieGeneration).value_or(0);
  const std::int64_t lanes = result.get<std::int64_t>(field::pcieWidth).value_or(0);
  if (generation < 1 || generation > std::ssize(laneRates) || lanes < 1 || lanes > mostLanes) {
    return Unavailable{"NVML did not say how the link ran"};
  }
  return static_cast<std::int64_t>(laneRates[generation - 1] * static_cast<double>(lanes));
}

/// What held the clocks down during a test. A pause between two runs can add "idle", which says nothing.
std::optional<std::int64_t> busyClockEvents(const Record& result) {
  const auto events = result.get<std::int64_t>(field::clockEvents);
  return events ? std::optional(*events & ~clockEvent::idle) : std::nullopt;
}

/// A small card cannot hold its top clock within the power that it was built for. A large one can, so there a cap
/// that cuts the clock this far is a fault. Laptops may not say what their limit is.
bool isBuiltToBeCapped(const Record& gpu) {
  constexpr std::int64_t largestLimitInMilliwatts = 400'000;
  return !hasLoweredPowerLimit(gpu) &&
         gpu.get<std::int64_t>(field::defaultPowerLimit).value_or(0) <= largestLimitInMilliwatts;
}

/// For such a card the peak is taken at the clock that it did hold, down to the third that such cards promise.
double shareOfClockDue(const Record& result, const Record& gpu) {
  const auto clock = numberOf(result, field::currentSmClock);
  const auto topClock = numberOf(gpu, field::clockRate);
  if (busyClockEvents(result) != clockEvent::powerCap || !isBuiltToBeCapped(gpu) || !clock || !(topClock > 0)) return 1;
  return std::clamp(*clock / *topClock, 1.0 / 3, 1.0);
}

void addLowClock(Texts& causes, std::string_view name, const Cell* sample, const Cell* top) {
  constexpr double nearEnough = 0.9;
  if (sample == nullptr || top == nullptr || !sample->available() || !top->available()) return;
  if (sample->as<double>() >= nearEnough * top->as<double>()) return;
  causes.push_back(fmt::format("the {} clock was {} of {}", name, readableText(*sample), readableText(*top)));
}

std::string causesIn(const Record& result, const Record& gpu) {
  Texts causes;
  addLowClock(causes, "core", result.find(field::currentSmClock), gpu.find(field::clockRate));
  addLowClock(causes, "memory", result.find(field::currentMemoryClock), gpu.find(field::memoryClockRate));
  const std::int64_t events = busyClockEvents(result).value_or(0);
  if (events != 0) causes.push_back("the clocks were held by " + Cell{&field::clockEvents, events}.text());
  if ((events & clockEvent::powerCap) != 0 && hasLoweredPowerLimit(gpu)) {
    causes.push_back("the power limit has been lowered to " + readableText(gpu.at(field::powerLimit)));
  }
  if (const auto cpus = result.get<std::string>(field::cpuAffinity)) {
    causes.push_back(fmt::format("this process may not use the CPUs next to the GPU ({})", *cpus));
  }
  return causes.empty() ? "no cause was seen" : fmt::format("{}", fmt::join(causes, ", and "));
}

/// A test that a GPU lacks the hardware for takes nothing from its verdict.
bool isNeededForVerdict(BenchTest test, const Record& gpu) {
  const bool hasTensorCores = gpu.get<int>(field::major) >= 7 && gpu.get<int>(field::tensorCores) != 0;
  return test != BenchTest::tensor || hasTensorCores;
}

/// Whether memory can be in use without a compute process: by a desktop, or as a NUMA node by the kernel's caches.
bool hasOtherUsersOfMemory(const Record& gpu) {
  return gpu.get<bool>(field::kernelExecTimeoutEnabled) == true ||
         gpu.get<bool>(field::pageableMemoryAccessUsesHostPageTables) == true;
}

std::optional<std::string> signOfUnlistedTenant(const Record& gpu) {
  constexpr std::int64_t busyPercent = 30, smallestContext = 64 << 20;
  const std::int64_t used = gpu.get<std::int64_t>(field::usedMem).value_or(0);
  if (used < smallestContext) return std::nullopt;  // The load alone lags, and may be that of an earlier run.

  const std::string held = readableText(gpu.at(field::usedMem));
  if (gpu.get<std::int64_t>(field::gpuUtilization) >= busyPercent) {
    return fmt::format("its load is {}, with {} in use", readableText(gpu.at(field::gpuUtilization)), held);
  }
  const bool isMuch = used >= gpu.get<std::int64_t>(field::totalGlobalMem).value_or(INT64_MAX) / 4;
  const bool hasList = gpu.at(field::processIds).available();
  if (hasOtherUsersOfMemory(gpu) || (hasList && !isMuch)) return std::nullopt;
  return fmt::format("processes that NVML does not list hold {}", held);
}

}  // namespace

FieldList deliveryInputFields() {
  return {&field::name,
          &field::major,
          &field::tensorCores,
          &field::nvmlIndex,
          &field::processIds,
          &field::processes,
          &field::gpuUtilization,
          &field::usedMem,
          &field::totalGlobalMem,
          &field::kernelExecTimeoutEnabled,
          &field::migInstance,
          &field::integrated,
          &field::mpsEnabled,
          &field::virtualizationMode,
          &field::pageableMemoryAccessUsesHostPageTables,
          &field::clockRate,
          &field::memoryClockRate,
          &field::memoryBandwidth,
          &field::peakFp32Flops,
          &field::peakFp64Flops,
          &field::powerLimit,
          &field::defaultPowerLimit,
          &field::maxPcieGeneration,
          &field::maxPcieWidth};
}

std::optional<std::string> tenantOf(const Record& gpu, std::int64_t ownProcessId) {
  const Integers ids = gpu.get<Integers>(field::processIds).value_or(Integers{});
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] != ownProcessId) return gpu.at(field::processes).as<Texts>().at(i);
  }
  // A container does not see the processes outside it.
  return ids.empty() ? signOfUnlistedTenant(gpu) : std::nullopt;
}

const std::vector<Rate>& rates() {
  static const std::vector<Rate> all{
      {&field::measuredMemoryBandwidth, BenchTest::memory, &field::memoryBandwidth, memoryThreshold},
      {&field::measuredHostToDevice, BenchTest::hostCopies, &field::loadedPcieBandwidth, copyThreshold},
      {&field::measuredDeviceToHost, BenchTest::hostCopies, &field::loadedPcieBandwidth, copyThreshold},
      {&field::measuredFp32Flops, BenchTest::fp32, &field::peakFp32Flops, arithmeticThreshold},
      {&field::measuredFp64Flops, BenchTest::fp64, &field::peakFp64Flops, arithmeticThreshold},
      {&field::measuredTensorFlops, BenchTest::tensor, nullptr, 0}};
  return all;
}

std::optional<double> peakOf(const Rate& rate, const Record& gpu) {
  const auto holds = [&](const Field& flag) { return gpu.get<bool>(flag) == true; };
  const bool isPartOfGpu = holds(field::migInstance) || holds(field::mpsEnabled) ||
                           gpu.get<std::string>(field::virtualizationMode) == "vgpu";
  // Kepler comes near its FP32 peak only with code that is scheduled by hand.
  const bool isOutOfReach = rate.test == BenchTest::fp32 && gpu.get<int>(field::major) < 5;
  if (rate.peak == nullptr || isPartOfGpu || holds(field::integrated) || isOutOfReach) return std::nullopt;
  const auto peak = numberOf(gpu, *rate.peak);
  return peak > 0 ? peak : std::nullopt;
}

std::vector<Cell> cellsOf(BenchTest test, const Record& result, const Record& gpu) {
  std::vector<Cell> cells;
  for (const Field* field : fieldsMeasuredBy({test})) {
    if (result.error) cells.push_back({field, Unavailable{result.error->what()}});
    if (const Cell* cell = result.find(*field)) cells.push_back(*cell);
  }
  if (result.error) return cells;
  if (test == BenchTest::fp32) cells.push_back({&field::loadedSmClock, sampleOf(result, field::currentSmClock)});
  if (test == BenchTest::hostCopies) {
    cells.push_back({&field::loadedPcieGeneration, sampleOf(result, field::pcieGeneration)});
    cells.push_back({&field::loadedPcieWidth, sampleOf(result, field::pcieWidth)});
    cells.push_back({&field::loadedPcieBandwidth, pcieBandwidthOf(result, gpu)});
  }
  return cells;
}

Texts shortfallsOf(BenchTest test, const Record& result, const Record& gpu) {
  Record tested{cellsOf(test, result, gpu)};
  append(tested.cells, gpu.cells);
  Texts shortfalls;
  for (const Rate& rate : rates()) {
    const auto peak = peakOf(rate, tested);
    const auto measured = numberOf(result, *rate.measured);
    if (rate.test != test || !peak || !measured) continue;
    const bool followsCoreClock = test == BenchTest::fp32 || test == BenchTest::fp64;
    const double due = rate.threshold * *peak * (followsCoreClock ? shareOfClockDue(result, gpu) : 1);
    if (*measured >= due) continue;
    shortfalls.push_back(fmt::format("{}: {:.0f}% of its peak; {}", rate.measured->label, 100 * *measured / *peak,
                                     causesIn(result, gpu)));
  }
  return shortfalls;
}

std::vector<Cell> judgeDelivery(const Findings& findings, const Record& gpu) {
  Texts issues;
  std::optional<std::int64_t> events;
  std::optional<Unavailable> doubt;
  for (const auto& [test, result] : findings.results) {
    if (const auto seen = busyClockEvents(result)) events = events.value_or(0) | *seen;
    if (result.error && isNeededForVerdict(test, gpu)) doubt = Unavailable{result.error->what()};
    if (test < BenchTest::allMemory) append(issues, shortfallsOf(test, result, gpu));
  }
  if (findings.hasSlowLink) issues.emplace_back("PCIe: the link is slower than the same model has in this host");
  if (findings.tenant && !doubt) {
    doubt = Unavailable{"its speed is not judged, since it is in use: " + *findings.tenant};
  }

  const bool isCertain = !doubt || (!issues.empty() && !findings.tenant);
  return {{&field::delivers, isCertain ? Value(issues.empty()) : *doubt},
          {&field::deliveryIssues, isCertain ? Value(issues) : *doubt},
          {&field::loadedClockEvents, valueOr(events, "NVML did not say")}};
}

}  // namespace cuquery
