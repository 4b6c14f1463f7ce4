#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "cuquery/error.hpp"

namespace cuquery {

/// Why the last call to the operating system failed.
std::error_code lastSystemError();

/// Names the failed action and its cause.
Error fileError(std::string_view action, std::string_view path, std::error_code cause = lastSystemError());

/// An open file or pipe, and the name that errors call it by.
class File {
 public:
  using Handle = std::intptr_t;  ///< A descriptor, or a HANDLE of Windows.

  File(Handle handle, std::string name) : handle_(handle), name_(std::move(name)) {}
  File(File&& other) noexcept : handle_(std::exchange(other.handle_, noHandle)), name_(std::move(other.name_)) {}
  File& operator=(File&&) = delete;
  ~File();

  /// For reading. It does not wait for the writer of a FIFO.
  static File open(const std::string& path);

  /// The same, but a failure is left in `lastSystemError`.
  static std::optional<File> tryToOpen(const std::string& path);
  /// A file that a user named, which may be a pipe: `-` is standard input.
  static File input(const std::string& path);

  [[nodiscard]] Handle handle() const { return handle_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Nothing unless it is a regular file.
  [[nodiscard]] std::optional<std::uint64_t> size() const;

  /// False if another process holds the lock. It is held until the file is closed.
  [[nodiscard]] bool tryLock() const;

  /// Returns 0 at the end.
  std::size_t readSome(char* buffer, std::size_t size) const;
  /// As `readSome`, from any place and in any thread.
  std::size_t readSomeAt(std::uint64_t offset, char* buffer, std::size_t size) const;
  /// Reads to the end, or until it has `most` bytes.
  [[nodiscard]] std::string readUpTo(std::size_t most) const;

 private:
  static constexpr Handle noHandle = -1;

  Handle handle_;
  std::string name_;
};

/// Writes everything, or returns false and sets `lastSystemError`.
bool writeAll(File::Handle handle, std::string_view bytes);

/// The start of a text file, trimmed and without a byte order mark; nothing if it cannot be read.
std::optional<std::string> readSystemFile(const std::string& path, std::size_t most = 64 << 10);

}  // namespace cuquery
