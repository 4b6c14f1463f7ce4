#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cuquery/record.hpp"
#include "record/display.hpp"

namespace cuquery {

/// The version of JSON documents, snapshots among them. Adding a field does not change it.
inline constexpr int schemaVersion = 1;

/// A page of text leaves the field out if this is empty.
inline Value textIfApplicable(const std::string& text) {
  return text.empty() ? Value(Unavailable{"does not apply", Cause::notApplicable}) : text;
}

/// How text arranges a report's rows.
enum class Layout {
  table,     ///< A line for each row.
  pages,     ///< A page of labelled values for each row.
  values,    ///< A line for each bare value.
  matrix,    ///< The first two columns place each row in a grid for each of the others.
  verbatim,  ///< Not the rows, but the text that the ending holds.
};

/// What a command tells a formatter before its rows. Each row then has one cell for each column, in order.
struct Report {
  std::string_view rowsName = {};  ///< Empty if the command failed and has no rows at all.
  Layout layout = Layout::table;
  FieldList columns = {};
  std::string_view headName = {};  ///< A record that the rows share, such as the host.
  Record head = {};
  bool raw = false;           ///< Give the driver's integers for flags and choices.
  bool keepWhole = false;     ///< No column may be shortened or dropped, as when the user named them.
  bool tellsRowCount = true;  ///< In a format that has a place for it.

  // Only text looks at these.
  std::string caption = {};      ///< A line above a table.
  FieldList spareColumns = {};   ///< A table shows these only as far as its width allows.
  FieldList lesserColumns = {};  ///< On a narrow terminal these go, first to last, before a name is cut very short.
  FieldList mergedBy = {};       ///< Rows that follow each other and agree in these share one page.
};

/// What follows the rows.
struct Ending {
  Record totals = {};
  std::string summary = {};  ///< The totals as a sentence for people.
  Tone tone = Tone::plain;
  std::string note = {};               ///< For standard error, in every format.
  std::string verbatim = {};           ///< For `Layout::verbatim`: a text whose every byte is prescribed.
  std::string_view appendixName = {};  ///< A second list, for formats that can nest.
  std::vector<Record> appendix = {};
  std::optional<Error> error = {};
};

}  // namespace cuquery
