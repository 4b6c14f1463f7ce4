#include "system/file.hpp"

#include <algorithm>

#include "system/windows/win32.hpp"

namespace cuquery {
namespace {

DWORD atOnce(std::size_t size) { return static_cast<DWORD>(std::min<std::size_t>(size, 16 << 20)); }

std::size_t readFrom(const File& file, OVERLAPPED* place, char* buffer, std::size_t size) {
  DWORD count = 0;
  if (ReadFile(handleOf(file), buffer, atOnce(size), &count, place) != FALSE) return count;
  const bool isAtEnd = GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE;
  if (!isAtEnd) throw fileError("read", file.name());
  return 0;
}

}  // namespace

// The portable number has the same words on every system, where there is one.
std::error_code lastSystemError() {
  const std::error_condition cause = std::system_category().default_error_condition(static_cast<int>(GetLastError()));
  return {cause.value(), cause.category()};
}

File::~File() {
  if (handle_ != noHandle) CloseHandle(handleOf(handle_));
}

std::optional<File> File::tryToOpen(const std::string& path) { return openShared(path, GENERIC_READ); }

File File::input(const std::string& path) {
  if (path != "-") return open(path);
  HANDLE self = GetCurrentProcess();
  HANDLE copy = nullptr;
  DuplicateHandle(self, GetStdHandle(STD_INPUT_HANDLE), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
  std::optional<File> file = owning(copy, "standard input");
  if (!file) throw fileError("read", "standard input");
  return std::move(*file);
}

std::optional<std::uint64_t> File::size() const {
  if (GetFileType(handleOf(handle_)) != FILE_TYPE_DISK) return std::nullopt;
  FILE_STANDARD_INFO facts{};
  if (GetFileInformationByHandleEx(handleOf(handle_), FileStandardInfo, &facts, sizeof facts) == FALSE) {
    throw fileError("examine", name_);
  }
  return facts.Directory != FALSE ? std::nullopt : std::optional(static_cast<std::uint64_t>(facts.EndOfFile.QuadPart));
}

// Where the file system has no locks, nobody holds one.
bool File::tryLock() const {
  return LockFile(handleOf(handle_), 0, 0, 1, 0) != FALSE || GetLastError() != ERROR_LOCK_VIOLATION;
}

std::size_t File::readSome(char* buffer, std::size_t size) const { return readFrom(*this, nullptr, buffer, size); }

std::size_t File::readSomeAt(std::uint64_t offset, char* buffer, std::size_t size) const {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  return readFrom(*this, &place, buffer, size);
}

bool writeAll(File::Handle handle, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (WriteFile(handleOf(handle), bytes.data(), atOnce(bytes.size()), &count, nullptr) == FALSE) return false;
  }
  return true;
}

}  // namespace cuquery
