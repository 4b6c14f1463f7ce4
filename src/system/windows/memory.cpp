#include "system/memory.hpp"

#include <algorithm>
#include <new>

#include "system/windows/win32.hpp"

namespace cuquery {

std::shared_ptr<char[]> largeMemory(std::uint64_t size) {
  void* memory = VirtualAlloc(nullptr, std::max<std::uint64_t>(size, 1), MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (memory == nullptr) throw std::bad_alloc();
  return {static_cast<char*>(memory), [](char* start) { VirtualFree(start, 0, MEM_RELEASE); }};
}

SharedMemory sharedMemory(std::uint64_t size) {
  HANDLE mapping = CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, static_cast<DWORD>(size >> 32U),
                                      static_cast<DWORD>(size), nullptr);
  const auto owner = std::make_shared<std::optional<File>>(owning(mapping, "shared memory"));
  void* memory = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0);
  if (memory == nullptr) throw std::bad_alloc();
  return {{static_cast<char*>(memory), [owner](char* start) { UnmapViewOfFile(start); }}, (*owner)->handle()};
}

std::optional<std::int64_t> availableSystemMemory() {
  MEMORYSTATUSEX figures{.dwLength = sizeof figures};
  if (GlobalMemoryStatusEx(&figures) == FALSE) return std::nullopt;
  return static_cast<std::int64_t>(figures.ullAvailPhys);
}

}  // namespace cuquery
