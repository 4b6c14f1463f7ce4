#include "../system.hpp"

#include <windows.h>

namespace fake {

void crash() { *static_cast<volatile char*>(VirtualAlloc(nullptr, 1, MEM_RESERVE, PAGE_NOACCESS)) = 1; }

void appendTo(const char* path, std::string_view line) {
  HANDLE file = CreateFileA(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_ALWAYS, 0, nullptr);
  // Wine seeks and writes in two steps, so the writers take turns. The byte that they lock is far past the end.
  OVERLAPPED turn{};
  turn.OffsetHigh = 1;
  LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &turn);
  SetFilePointer(file, 0, nullptr, FILE_END);
  DWORD written = 0;
  WriteFile(file, line.data(), static_cast<DWORD>(line.size()), &written, nullptr);
  CloseHandle(file);
}

void* reserve(std::size_t size) { return VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE); }

void giveBack(void* memory, std::size_t /*size*/) { VirtualFree(memory, 0, MEM_RELEASE); }

}  // namespace fake
