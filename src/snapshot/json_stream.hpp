#pragma once

#include <streambuf>
#include <string>

#include "system/text_file.hpp"

namespace cuquery {

inline constexpr std::size_t mostSnapshotBytes = 64 << 20;  ///< For each host.
inline constexpr std::size_t longestJsonValue = 1 << 20;

/// A file's bytes for the JSON parser. It enforces the limits of size, and can say where it has got to.
class JsonStream : public std::streambuf {
 public:
  explicit JsonStream(File file) : file_(std::move(file)) {}

  [[nodiscard]] const std::string& name() const { return file_.name(); }

  /// The next byte that is neither white space nor part of a byte order mark, without taking it. EOF at the end.
  int peek();
  void skip() { sbumpc(); }

  /// Whether a byte was asked for after the last.
  [[nodiscard]] bool hasEnded() const { return hasEnded_; }

  void startHost() { bytesOfHost_ = 0; }

  /// The parser keeps all that it has read since its last string or number, so it must not go long without one.
  void noteValue() { bytesSinceValue_ = 0; }

  /// For bytes that do not belong here: which line they are on, what they are, and what may have put them there.
  [[nodiscard]] Error unexpected(std::string_view problem) const;

  /// Such as "line 12".
  [[nodiscard]] std::string place() const;

 private:
  int_type underflow() override;
  [[nodiscard]] std::string_view currentLine() const;

  TextFile file_;
  std::string buffer_;
  std::string nextBuffer_;
  std::size_t linesBeforeBuffer_ = 0;
  bool hasEnded_ = false;
  std::size_t bytesOfHost_ = 0;
  std::size_t bytesSinceValue_ = 0;
};

}  // namespace cuquery
