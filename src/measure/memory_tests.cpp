#include <algorithm>
#include <deque>

#include "driver/cuda_errors.hpp"
#include "fields/field_table.hpp"
#include "measure/patterns.hpp"
#include "measure/tests.hpp"
#include "system/memory.hpp"
#include "system/operating_system.hpp"

namespace cuquery {
namespace {

/// The driver's large page. Sizes are multiples of it.
constexpr std::size_t granule = 2 * mebibyte;

std::size_t roundedDown(std::size_t bytes) { return bytes / granule * granule; }

Patterns memoryPatterns(TestBed& bed) { return {bed, "memory", 0x2545F4914F6CDD1D}; }

/// In ever smaller pieces, since not all that is free can be had in one.
std::deque<DeviceMemory> allocateUpTo(std::size_t bytes, std::size_t largestPiece) {
  std::deque<DeviceMemory> pieces;
  for (std::size_t size = roundedDown(std::min(bytes - bytes / 256, largestPiece)); size > 0;
       size = roundedDown(std::min(size, bytes))) {
    try {
      bytes -= pieces.emplace_back(size).size();
    } catch (const Error& error) {
      if (error.driverError != cudaError::outOfMemory) throw;
      size /= 2;
    }
  }
  return pieces;
}

std::size_t memoryToVerify(TestBed& bed) {
  const std::size_t free = freeDeviceMemory();
  // All the free memory of an integrated GPU is all that the host has left.
  if (bed.gpu().integer(field::integrated) != 0) return free / 2;
  // When a GPU is full, Windows moves pages to the host, whose memory would then be tested instead.
  const bool isPaged = thisSystem.kind == OperatingSystem::windows && bed.gpu().read(field::tccDriver) != Value(1);
  return isPaged ? free - free / 8 : free;
}

}  // namespace

Record measureMemory(TestBed& bed, double leastSeconds) {
  // With the context, this stays under 2 GiB.
  constexpr std::size_t largest = 1280 * mebibyte;
  std::size_t free = freeDeviceMemory();
  // CUDA leaves out the system's caches, which can fill nearly all of an integrated GPU's memory.
  if (bed.gpu().read(field::integrated) == Value(1)) {
    free = std::max(free, static_cast<std::size_t>(availableSystemMemory().value_or(0)));
  }
  const std::size_t size = roundedDown(std::min(largest, free / 4));
  if (size < std::max(granule, 4 * static_cast<std::size_t>(bed.gpu().integer(field::l2CacheSize)))) {
    throw Error(Status::unavailable, Cause::couldNotRun, "too little memory is free to measure past the L2 cache");
  }
  Patterns patterns = memoryPatterns(bed);
  const DeviceMemory memory(size);
  const auto writeAndRead = [&](std::uint64_t passes) {
    for (std::uint64_t pass = 0; pass < passes; ++pass) {
      patterns.invert();
      patterns.write(memory);
      patterns.check(memory);
    }
  };
  Record result;
  const Pace passes = bed.time(writeAndRead, {leastSeconds},
                               {&field::clockEvents, &field::currentMemoryClock, &field::currentSmClock}, result);
  patterns.verify();
  result.cells.push_back({&field::measuredMemoryBandwidth, rateOf(passes.best, 2 * static_cast<double>(size))});
  return result;
}

Record verifyAllMemory(TestBed& bed) {
  Patterns patterns = memoryPatterns(bed);
  // One kernel covers a piece, and a watchdog allows it two seconds.
  const bool hasWatchdog = bed.gpu().read(field::kernelExecTimeoutEnabled) == Value(1);
  const std::deque<DeviceMemory> pieces = allocateUpTo(memoryToVerify(bed), hasWatchdog ? 1024 * mebibyte : SIZE_MAX);
  if (pieces.empty()) throw Error(Status::unavailable, Cause::couldNotRun, "no memory is free");
  for (int pattern = 0; pattern < 2; ++pattern) {
    patterns.invert();
    // All is written before any is read, so that two addresses for one cell show.
    for (const DeviceMemory& piece : pieces) patterns.write(piece);
    for (const DeviceMemory& piece : pieces) patterns.check(piece);
  }
  patterns.verify();
  std::size_t verified = 0;
  for (const DeviceMemory& piece : pieces) verified += piece.size();
  return {{{&field::verifiedMemory, static_cast<std::int64_t>(verified)}}};
}

}  // namespace cuquery
