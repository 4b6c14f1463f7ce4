#include "snapshot/json_stream.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/printable.hpp"
#include "base/text.hpp"

namespace cuquery {
namespace {

/// `srun --label` writes "3: " before each line, and pdsh "node3: ".
bool startsWithLabel(std::string_view line) {
  const std::size_t colon = line.find(": ");
  if (colon == std::string_view::npos || line.substr(0, colon).find_first_of("\"{") != std::string_view::npos) {
    return false;
  }
  return trimmed(line.substr(colon + 1)).find_first_of("{}[]\"") == 0;
}

std::string hintFor(std::string_view line) {
  if (line.starts_with("\x1F\x8B")) {
    return "It is compressed with gzip. Unpack it, or pipe it through zcat into --from -.";
  }
  if (line.starts_with("\177ELF") || line.starts_with("!<arch>") || line.starts_with("\x50\xED\x55\xBA")) {
    return "It is compiled code, which 'cuquery kernel' and 'cuquery compat' read.";
  }
  if (line.starts_with(std::string_view("{\0", 2))) {
    return "It is UTF-16 without a byte order mark. Save it again as UTF-8.";
  }
  if (startsWithLabel(line)) {
    return "Each line has a label, as srun --label and pdsh add. Have each host write a file of its own.";
  }
  return "A snapshot must be only what 'cuquery snapshot' printed, with no banner or message mixed in.";
}

}  // namespace

int JsonStream::peek() {
  const auto isFiller = [](int byte) {
    const auto letter = static_cast<char>(byte);
    return whitespace.find(letter) != std::string_view::npos || byteOrderMark.find(letter) != std::string_view::npos;
  };
  while (sgetc() != EOF && isFiller(sgetc())) sbumpc();
  return sgetc();
}

JsonStream::int_type JsonStream::underflow() {
  if (bytesOfHost_ > mostSnapshotBytes) {
    throw Error(Status::badInput, fmt::format("it is larger than {} MiB", mostSnapshotBytes >> 20));
  }
  if (bytesSinceValue_ > longestJsonValue) {
    throw Error(Status::badInput,
                fmt::format("at {} a value or a gap is longer than {} MiB", place(), longestJsonValue >> 20));
  }
  const auto lines = static_cast<std::size_t>(std::count(eback(), egptr(), '\n'));
  file_.readPiece(nextBuffer_);
  const std::size_t count = nextBuffer_.size();
  hasEnded_ = count == 0;
  if (hasEnded_) return EOF;  // The last bytes stay, for an error to quote.
  std::swap(buffer_, nextBuffer_);
  linesBeforeBuffer_ += lines;
  bytesOfHost_ += count;
  bytesSinceValue_ += count;
  setg(buffer_.data(), buffer_.data(), buffer_.data() + count);
  return traits_type::to_int_type(buffer_.front());
}

std::string JsonStream::place() const {
  return fmt::format("line {}", linesBeforeBuffer_ + 1 + static_cast<std::size_t>(std::count(eback(), gptr(), '\n')));
}

/// As much of it as is near the present byte.
std::string_view JsonStream::currentLine() const {
  constexpr std::size_t before = 30;
  constexpr std::size_t longest = 60;
  const std::string_view bytes(eback(), egptr());
  const auto present = static_cast<std::size_t>(gptr() - eback());
  const std::size_t lineStart = bytes.substr(0, present).rfind('\n') + 1;
  const std::string_view line = bytes.substr(std::max(lineStart, present - std::min(present, before)), longest);
  return line.substr(0, line.find('\n'));
}

Error JsonStream::unexpected(std::string_view problem) const {
  const std::string_view line = currentLine();
  const std::size_t shown = isPrintableAscii(trimmed(line)) ? line.size() : 16;
  return {Status::badInput, fmt::format("{} at {}: '{}'", problem, place(), printable(trimmed(line.substr(0, shown)))),
          hintFor(line)};
}

}  // namespace cuquery
