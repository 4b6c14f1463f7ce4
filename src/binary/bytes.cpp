#include "binary/bytes.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace cuquery {

Error corrupt(const std::string& problem) { return {Status::badInput, "cut or corrupt: " + problem}; }

Bytes Bytes::ofFile(const std::string& path) {
  Bytes bytes;
  // Opening a FIFO would otherwise wait for a writer.
  bytes.file_ = std::make_shared<File>(File::open(path, O_RDONLY | O_NONBLOCK));
  const struct stat status = bytes.file_->status();
  if (!S_ISREG(status.st_mode)) throw Error(Status::badInput, fmt::format("{} is not a regular file", path));
  bytes.size_ = static_cast<std::uint64_t>(status.st_size);
  return bytes;
}

void Bytes::require(std::uint64_t offset, std::uint64_t size, std::string_view what) const {
  if (offset > size_ || size > size_ - offset) throw corrupt(fmt::format("{} runs past the end", what));
}

Bytes Bytes::slice(std::uint64_t offset, std::uint64_t size, std::string_view what) const {
  require(offset, size, what);
  return clipped(offset, size);
}

Bytes Bytes::clipped(std::uint64_t offset, std::uint64_t size) const {
  Bytes part = *this;
  offset = std::min(offset, size_);
  part.origin_ += offset;
  part.size_ = std::min(size, size_ - offset);
  return part;
}

void Bytes::copy(std::uint64_t offset, std::uint64_t size, void* out) const {
  if (!file_) {
    std::memcpy(out, memory_ + origin_ + offset, size);
    return;
  }
  for (std::uint64_t done = 0; done < size;) {
    const ssize_t count = pread(file_->descriptor(), static_cast<char*>(out) + done, size - done,
                                static_cast<off_t>(origin_ + offset + done));
    if (count == 0) throw corrupt("the file is shorter than its size says");
    if (count < 0 && errno != EINTR) throw fileError("read", file_->name());
    if (count > 0) done += static_cast<std::uint64_t>(count);
  }
}

std::string_view Bytes::view(std::string& buffer) const {
  if (!file_) return {memory_ + origin_, size_};
  if (buffer.size() < size_) buffer.resize(size_);
  copy(0, size_, buffer.data());
  return {buffer.data(), size_};
}

std::string Bytes::text() const {
  std::string buffer;
  const std::string_view contents = view(buffer);
  return file_ ? std::move(buffer) : std::string(contents);
}

}  // namespace cuquery
