#include "system/text_file.hpp"

#include <filesystem>

namespace cuquery {

bool TextFile::readMore(std::string& bytes) const {
  constexpr std::size_t pieceSize = 16 << 10;
  const std::size_t before = bytes.size();
  bytes.resize(before + pieceSize);
  bytes.resize(before + file_.readSome(&bytes[before], pieceSize));
  return bytes.size() > before;
}

void TextFile::readPiece(std::string& piece) {
  piece.clear();
  if (!encoding_) {
    while (piece.size() < 2 && readMore(piece)) {
    }
    encoding_ = Encoding::utf8;
    if (piece.starts_with("\xFF\xFE")) encoding_ = Encoding::utf16Little;
    if (piece.starts_with("\xFE\xFF")) encoding_ = Encoding::utf16Big;
    if (encoding_ == Encoding::utf8) return;
    unconverted_ = piece;
    piece = takeWholeCharacters();
  } else if (encoding_ == Encoding::utf8) {
    readMore(piece);
  } else {
    while (piece.empty() && readMore(unconverted_)) piece = takeWholeCharacters();
    if (piece.empty() && !unconverted_.empty()) throw Error(Status::badInput, "it ends inside a character of UTF-16");
  }
}

std::string TextFile::takeWholeCharacters() try {
  const std::size_t high = encoding_ == Encoding::utf16Little ? 1 : 0;
  std::u16string units;
  for (std::size_t place = 0; place + 1 < unconverted_.size(); place += 2) {
    const auto byteAt = [&](std::size_t offset) { return static_cast<unsigned char>(unconverted_[place + offset]); };
    units += static_cast<char16_t>(byteAt(high) << 8U | byteAt(1 - high));
  }
  const bool endsWithHalfPair = !units.empty() && (units.back() & 0xFC00U) == 0xD800U;
  if (endsWithHalfPair) units.pop_back();
  unconverted_.erase(0, 2 * units.size());
  // This is the standard library's one conversion that is not deprecated.
  const std::u8string text = std::filesystem::path(units).u8string();
  return {text.begin(), text.end()};
} catch (const std::filesystem::filesystem_error&) {
  throw Error(Status::badInput, "it is not valid UTF-16");
}

std::string TextFile::readAbout(std::size_t most) {
  std::string text;
  for (std::string piece; text.size() < most; text += piece) {
    readPiece(piece);
    if (piece.empty()) break;
  }
  return text;
}

}  // namespace cuquery
