#include "binary/bytes.hpp"
#include "system/per_thread.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace cuquery {

Error corrupt(const std::string& problem) { return {Status::badInput, "cut or corrupt: " + problem}; }

Bytes Bytes::ofFile(const std::string& path) {
  Bytes bytes;
  const auto file = std::make_shared<File>(File::open(path));
  bytes.source_ = std::make_shared<Source>(Source{path, file});
  const std::optional<std::uint64_t> size = file->size();
  if (!size) throw Error(Status::badInput, fmt::format("{} is not a regular file", path));
  bytes.size_ = *size;
  return bytes;
}

Bytes Bytes::ofClosedFile(const std::string& path) {
  Bytes bytes = ofFile(path);
  bytes.source_ = std::make_shared<Source>(Source{path, nullptr});
  return bytes;
}

Bytes Bytes::owning(std::shared_ptr<const char[]> memory, std::uint64_t size) {
  Bytes bytes({memory.get(), size});
  bytes.owned_ = std::move(memory);
  return bytes;
}

void Bytes::withReadAhead(const std::function<void(const Bytes&)>& work) const {
  if (!source_ || !source_->ahead.empty()) return work(*this);
  static const PerThread<std::string> buffers;
  const auto source = std::make_shared<Source>(Source{source_->path, source_->file, view(buffers.own()), origin_});
  Bytes ahead = *this;
  ahead.source_ = source;
  // The slices that the work keeps go back to reading the file.
  const auto forget = [](Source* used) { used->ahead = {}; };
  const std::unique_ptr<Source, decltype(forget)> guard(source.get(), forget);
  work(ahead);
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
  if (size == 0) return;
  if (!source_ || !source_->ahead.empty()) {
    std::memcpy(out, source_ ? &source_->ahead[origin_ - source_->aheadOrigin + offset] : memory_ + origin_ + offset,
                size);
    return;
  }
  const auto reopened = source_->file ? std::nullopt : std::optional(File::open(source_->path));
  const File& file = reopened ? *reopened : *source_->file;
  for (std::uint64_t done = 0; done < size;) {
    const std::size_t count = file.readSomeAt(origin_ + offset + done, static_cast<char*>(out) + done, size - done);
    if (count == 0) throw corrupt("the file is shorter than its size says");
    done += count;
  }
}

std::string_view Bytes::view(std::string& buffer) const {
  if (!source_) return {memory_ + origin_, size_};
  if (buffer.size() < size_) buffer.resize(size_);
  copy(0, size_, buffer.data());
  return {buffer.data(), size_};
}

std::string Bytes::text() const {
  std::string buffer;
  const std::string_view contents = view(buffer);
  return source_ ? std::move(buffer) : std::string(contents);
}

}  // namespace cuquery
