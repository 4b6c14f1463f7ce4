#pragma once

#include <string>
#include <string_view>

#include "output/formatter.hpp"

namespace cuquery {

/// A terminal's code for a look; empty for plain text.
using Look = std::string_view;
inline constexpr Look bold = "1", dim = "2", accent = "1;36";

Look lookOf(Tone tone);
Look lookOf(const Cell& cell);

/// What the layouts of the text format share.
class TextLayout : public Formatter {
 public:
  using Formatter::Formatter;

  void finish(const Ending& ending) final;

 protected:
  /// Writes whatever was held back for alignment.
  virtual void flush() {}

  void paint(std::string_view text, Look look);
};

std::unique_ptr<Formatter> startTable(Report report, Style style, std::string& out);
std::unique_ptr<Formatter> startPages(Report report, Style style, std::string& out);
std::unique_ptr<Formatter> startMatrix(Report report, Style style, std::string& out);

}  // namespace cuquery
