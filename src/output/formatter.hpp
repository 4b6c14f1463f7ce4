#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "record/report.hpp"

namespace cuquery {

struct Style {
  bool header = true;
  bool color = false;
  std::size_t width = 80;
  bool onTerminal = false;  ///< Text may be cut to the width only where no program reads it.
};

/// Turns a report into bytes, which it appends to `out_`. The caller may empty `out_` between any two calls.
///
/// To add a format, derive from this class in a file of its own, define a `Format` there, and list it in formatter.cpp.
///
/// - The constructor runs once, before any row. Write the header there. `report_` has the columns and the head.
///   If the command failed as a whole, `report_.rowsName` is empty and no row will come.
/// - `add` runs for each row. Write it at once if you can, since there may be millions.
/// - `finish` runs once, also after a failure.
///
/// Spell values with record/spelling.hpp, which knows every type, and make text safe for whatever will read it.
class Formatter {
 public:
  Formatter(Report report, Style style, std::string& out) : report_(std::move(report)), style_(style), out_(out) {}
  Formatter(const Formatter&) = delete;
  Formatter& operator=(const Formatter&) = delete;
  virtual ~Formatter() = default;

  /// The row has one cell for each column, in their order. Any may be unavailable, and the row may hold failures.
  virtual void add(const Record& row) = 0;

  /// Writes what was held back, and whatever parts of the ending the format has a place for.
  virtual void finish(const Ending& ending) = 0;

 protected:
  const Report report_;
  const Style style_;
  std::string& out_;
};

/// Who reads a format. This is all that commands get to know of it.
enum class Audience {
  people,     ///< They get a digest.
  programs,   ///< They get flat rows. Failures go only to standard error.
  documents,  ///< Programs that read nested data, which has a place for failures and for the reasons of nulls.
  monitors,   ///< Their documents keep a series for each value, so they want only those that change or matter.
};

/// What a command offers to each audience.
template <class T>
struct ByAudience {
  T people;
  T programs;
  std::optional<T> documents = {};  ///< If empty, the same as for programs.
  std::optional<T> monitors = {};   ///< If empty, the same as for documents.

  [[nodiscard]] const T& of(Audience audience) const {
    if (audience == Audience::people) return people;
    if (audience == Audience::monitors && monitors) return *monitors;
    return audience != Audience::programs && documents ? *documents : programs;
  }
};

struct Format {
  std::string_view name;
  std::unique_ptr<Formatter> (*start)(Report report, Style style, std::string& out);
  Audience audience = Audience::programs;
};

extern const Format textFormat, jsonFormat, csvFormat;

std::vector<std::string_view> formatNames();
const Format& formatNamed(std::string_view name);

template <class Kind>
std::unique_ptr<Formatter> startFormatter(Report report, Style style, std::string& out) {
  return std::make_unique<Kind>(std::move(report), style, out);
}

}  // namespace cuquery
