#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cuquery/error.hpp"

namespace cuquery {

/// Names the failed action and `errno`'s cause.
Error fileError(std::string_view action, std::string_view path);

/// An open file descriptor and the name that errors call it by.
class File {
 public:
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}
  File& operator=(File&&) = delete;
  ~File();

  static File open(const std::string& path, int flags = O_RDONLY);
  static std::optional<File> tryOpen(const std::string& path, int flags = O_RDONLY);

  /// A file that a user named: `-` is standard input.
  static File input(const std::string& path);

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] struct stat status() const;

  /// Returns 0 at the end.
  std::size_t readSome(char* buffer, std::size_t size) const;

  /// Reads to the end, or until it has `most` bytes.
  [[nodiscard]] std::string readUpTo(std::size_t most) const;

 private:
  int descriptor_;
  std::string name_;
};

/// Writes everything, or returns false with `errno` set.
bool writeAll(int descriptor, std::string_view bytes);

std::string pathIn(std::string_view directory, std::string_view name);

bool isDirectory(const std::string& path);

/// The sorted names in a directory, or nothing with `errno` set.
std::optional<std::vector<std::string>> listDirectory(const std::string& path);

}  // namespace cuquery
