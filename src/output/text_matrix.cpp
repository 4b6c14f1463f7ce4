#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/printable.hpp"
#include "output/text_layout.hpp"
#include "record/spelling.hpp"

namespace cuquery {
namespace {

class Matrix : public TextLayout {
 public:
  using TextLayout::TextLayout;

  void add(const Record& row) override {
    const auto from = row.cells.at(0).as<std::int64_t>();
    const auto to = row.cells.at(1).as<std::int64_t>();
    places_.insert({from, to});
    entries_.emplace(std::pair(from, to), row);
  }

 private:
  static constexpr std::size_t narrowestCell = 5;
  static constexpr std::string_view corner = "FROM\\TO";

  void flush() override {
    if (entries_.empty()) return;
    constexpr std::size_t firstValueColumn = 2;
    for (std::size_t column = firstValueColumn; column < report_.columns.size(); ++column) {
      if (column > firstValueColumn) out_ += '\n';
      writeGrid(column);
      if (style_.header) writeLegend(*report_.columns[column]);
    }
  }

  void writeLegend(const Field& field) {
    out_ += wrapped(fmt::format("{}: {}", field.label, field.help), 0, style_.width) + '\n';
  }

  /// A grid wider than the page goes on in bands below.
  void writeGrid(std::size_t column) {
    cellWidth_ = narrowestCell;
    for (const auto& [place, row] : entries_) {
      cellWidth_ = std::max(cellWidth_, displayWidth(readableText(row.cells.at(column))) + 1);
    }
    const std::vector<std::int64_t> places(places_.begin(), places_.end());
    const std::size_t bandSize =
        std::max<std::size_t>(1, (std::max(style_.width, corner.size()) - corner.size()) / cellWidth_);
    for (std::size_t first = 0; first < places.size(); first += bandSize) {
      if (first > 0) out_ += '\n';
      writeBand(column, std::span(places).subspan(first, std::min(bandSize, places.size() - first)));
    }
  }

  void writeBand(std::size_t column, std::span<const std::int64_t> band) {
    if (style_.header) {
      paint(corner, bold);
      for (const std::int64_t to : band) paint(fmt::format("{:>{}}", to, cellWidth_), bold);
      out_ += '\n';
    }
    for (const std::int64_t from : places_) {
      paint(fmt::format("{:>{}}", from, corner.size()), bold);
      for (const std::int64_t to : band) {
        const auto entry = entries_.find({from, to});
        const Cell* cell = entry != entries_.end() ? &entry->second.cells.at(column) : nullptr;
        const std::string text = cell != nullptr ? printable(readableText(*cell)) : ".";
        paint(fmt::format("{:>{}}", text, cellWidth_), cell != nullptr ? lookOf(*cell) : dim);
      }
      out_ += '\n';
    }
  }

  std::size_t cellWidth_ = 0;
  std::set<std::int64_t> places_;
  std::map<std::pair<std::int64_t, std::int64_t>, Record> entries_;
};

}  // namespace

std::unique_ptr<Formatter> startMatrix(Report report, Style style, std::string& out) {
  return startFormatter<Matrix>(std::move(report), style, out);
}

}  // namespace cuquery
