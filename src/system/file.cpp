#include "system/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace cuquery {

Error fileError(std::string_view action, std::string_view path, std::error_code cause) {
  return {Status::badInput, fmt::format("cannot {} {}: {}", action, path, cause.message())};
}

File File::open(const std::string& path) {
  std::optional<File> file = tryToOpen(path);
  if (!file) throw fileError("open", path);
  return std::move(*file);
}

std::string File::readUpTo(std::size_t most) const {
  std::string contents;
  std::array<char, 4096> chunk{};
  while (contents.size() < most) {
    const std::size_t count = readSome(chunk.data(), std::min(chunk.size(), most - contents.size()));
    if (count == 0) break;
    contents.append(chunk.data(), count);
  }
  return contents;
}

std::optional<std::string> readSystemFile(const std::string& path, std::size_t most) try {
  // Many of these files are absent, and an exception would cost more than the whole read.
  const std::optional<File> file = File::tryToOpen(path);
  if (!file) return std::nullopt;
  const std::string contents = file->readUpTo(most);
  std::string_view text = contents;
  consume(text, byteOrderMark);
  return std::string(trimmed(text));
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace cuquery
