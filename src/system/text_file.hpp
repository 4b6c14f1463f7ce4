#pragma once

#include <optional>
#include <string>

#include "system/file.hpp"

namespace cuquery {

/// A file of text, read as UTF-8. One with the byte order mark of UTF-16, as Windows PowerShell's `>` writes, is
/// converted.
class TextFile {
 public:
  explicit TextFile(File file) : file_(std::move(file)) {}

  [[nodiscard]] const std::string& name() const { return file_.name(); }

  /// Replaces the contents of `piece` with the next few kilobytes. It is empty at the end.
  void readPiece(std::string& piece);

  /// Reads to the end, or until it has at least `most` bytes.
  std::string readAbout(std::size_t most);

 private:
  enum class Encoding { utf8, utf16Little, utf16Big };

  bool readMore(std::string& bytes) const;
  std::string takeWholeCharacters();

  File file_;
  std::optional<Encoding> encoding_;
  std::string unconverted_;
};

}  // namespace cuquery
