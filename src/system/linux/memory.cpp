#include "system/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "base/text.hpp"
#include "system/file.hpp"

namespace cuquery {
namespace {

std::shared_ptr<char[]> mapped(std::uint64_t size, int sharing) {
  size = std::max<std::uint64_t>(size, 1);
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<char*>(memory), [size](char* start) { munmap(start, size); }};
}

}  // namespace

std::shared_ptr<char[]> largeMemory(std::uint64_t size) {
  std::shared_ptr<char[]> memory = mapped(size, MAP_PRIVATE);
  // Faulting in small pages takes as long as decompressing.
  madvise(memory.get(), size, MADV_HUGEPAGE);
  return memory;
}

SharedMemory sharedMemory(std::uint64_t size) { return {mapped(size, MAP_SHARED)}; }

std::optional<std::int64_t> availableSystemMemory() {
  const std::string figures = readSystemFile("/proc/meminfo").value_or("");
  for (std::string_view line : split(figures, "\n")) {
    if (!consume(line, "MemAvailable:")) continue;
    const auto kibibytes = parseNatural(trimmed(line.substr(0, line.find("kB"))));
    if (kibibytes && *kibibytes < INT64_MAX / 1024) return *kibibytes * 1024;
  }
  return std::nullopt;
}

}  // namespace cuquery
