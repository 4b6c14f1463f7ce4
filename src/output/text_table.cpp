#include <algorithm>

#include "base/printable.hpp"
#include "base/text.hpp"
#include "output/graphics.hpp"
#include "output/text_layout.hpp"
#include "record/spelling.hpp"
#include "record/table.hpp"

namespace cuquery {
namespace {

constexpr std::size_t gap = 2;
constexpr std::size_t rowsPerBatch = 2000;  // Measured together; a longer table streams, and its columns only widen.
constexpr std::size_t readableCutText = 28, narrowestCutText = 16;
constexpr std::size_t widestAligned = 80;
constexpr int gaugeWidth = 32;

std::string gaugeText(const Cell& cell) { return barOf(cell.as<double>(), gaugeWidth) + ' ' + readableText(cell); }

class Table : public TextLayout {
 public:
  Table(Report report, Style style, std::string& out) : TextLayout(std::move(report), style, out) {
    for (const Field* field : report_.columns) {
      const bool isNumber = (field->type == Type::integer || field->type == Type::real) && !displayOf(*field).asBar;
      columns_.push_back({.field = field, .alignRight = isNumber && report_.columns.size() > 1});
    }
  }

  void add(const Record& row) override {
    if (std::exchange(headerPending_, false)) addHeader();
    Line& line = lines_.emplace_back();
    line.entries.reserve(row.cells.size());
    for (const Cell& cell : row.cells) {
      const bool isGauge = displayOf(*cell.field).asBar && cell.available();
      std::string text = isGauge ? gaugeText(cell) : readableText(cell);
      line.entries.push_back({isPrintableAscii(text) ? std::move(text) : printable(text), lookOf(cell)});
    }
    if (row.error && !report_.keepWhole) {
      while (!line.entries.empty() && !row.cells[line.entries.size() - 1].available()) line.entries.pop_back();
      line.failure = printable(row.error->what());
    }
    if (lines_.size() >= rowsPerBatch) flush();
  }

 private:
  struct Entry {
    std::string text;
    Look look;
  };
  struct Line {
    std::vector<Entry> entries;
    std::string failure;
  };
  struct ColumnState {
    const Field* field;
    bool alignRight;
    bool abbreviated = false;
    bool dropped = false;
    std::size_t width = 0;
  };

  void addHeader() {
    if (!report_.caption.empty()) out_ += printable(report_.caption) + '\n';
    Line& line = lines_.emplace_back();
    for (const Field* field : report_.columns) {
      const std::string_view heading = displayOf(*field).heading;
      line.entries.push_back({uppered(heading.empty() ? field->name : heading), bold});
    }
  }

  [[nodiscard]] std::string_view textOf(const Entry& entry, std::size_t column) const {
    return columns_[column].abbreviated ? displayOf(*columns_[column].field).abbreviate(entry.text) : entry.text;
  }

  void measure(std::size_t column) {
    for (const Line& line : lines_) {
      if (column >= line.entries.size()) continue;
      columns_[column].width = std::max(columns_[column].width, displayWidth(textOf(line.entries[column], column)));
    }
    // One long value must not pad every other row.
    if (report_.keepWhole) columns_[column].width = std::min(columns_[column].width, widestAligned);
  }

  [[nodiscard]] std::size_t totalWidth() const {
    std::size_t total = 0;
    for (const ColumnState& column : columns_) total += column.dropped ? 0 : column.width + gap;
    return total - std::min(total, gap);
  }

  [[nodiscard]] bool isTooWide() const { return totalWidth() > style_.width; }

  void setAbbreviated(std::size_t column, bool abbreviated) {
    columns_[column].abbreviated = abbreviated && displayOf(*columns_[column].field).abbreviate != nullptr;
    columns_[column].width = 0;
    measure(column);
  }

  /// Abbreviates everything, drops spare columns from the right, and then spells out what there is room for.
  void abbreviateAndDropSpares() {
    for (std::size_t column = 0; column < columns_.size(); ++column) setAbbreviated(column, true);
    for (std::size_t column = columns_.size(); column-- > 0 && isTooWide();) {
      columns_[column].dropped = contains(report_.spareColumns, *columns_[column].field);
    }
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      setAbbreviated(column, false);
      if (isTooWide()) setAbbreviated(column, true);
    }
  }

  /// If that is not enough, on a terminal it cuts the widest texts and drops columns, each in two steps.
  void fit() {
    abbreviateAndDropSpares();
    if (!style_.onTerminal) {
      // A program may be reading, so what would not fit anyway is left whole.
      if (!isTooWide()) return;
      for (std::size_t column = 0; column < columns_.size(); ++column) setAbbreviated(column, false);
      return;
    }
    cutToWidths_ = true;
    std::vector<std::size_t> wholeWidths;
    for (const ColumnState& column : columns_) wholeWidths.push_back(column.width);
    cutTextsDownTo(readableCutText);
    for (const Field* lesser : report_.lesserColumns) {
      const auto column = std::ranges::find(columns_, lesser, &ColumnState::field);
      if (column != columns_.end() && isTooWide()) column->dropped = true;
    }
    cutTextsDownTo(narrowestCutText);
    for (auto column = columns_.rbegin(); column != columns_.rend() && isTooWide(); ++column) {
      if (displayOf(*column->field).shown != Shown::title) column->dropped = true;
    }
    // Dropping a column may have made more room than was needed.
    for (std::size_t i = columns_.size(); i-- > 0;) {
      while (columns_[i].width < wholeWidths[i] && totalWidth() < style_.width) ++columns_[i].width;
    }
  }

  void cutTextsDownTo(std::size_t narrowest) {
    const auto widthIfText = [](const ColumnState& column) {
      return column.field->type == Type::text && !column.dropped ? column.width : 0;
    };
    while (isTooWide()) {
      ColumnState& widest = *std::ranges::max_element(columns_, {}, widthIfText);
      if (widthIfText(widest) <= narrowest) return;
      --widest.width;
    }
  }

  void write(const Line& line) {
    std::size_t owed = 0;  // Spaces are written only once something follows them.
    for (std::size_t column = 0; column < line.entries.size(); ++column) {
      const ColumnState& state = columns_[column];
      if (state.dropped) continue;
      std::string_view text = textOf(line.entries[column], column);
      std::string cut;
      if (cutToWidths_ && state.field->type == Type::text) text = cut = elided(text, state.width);

      const std::size_t padding = state.width - std::min(state.width, displayWidth(text));
      out_.append(owed + (state.alignRight ? padding : 0), ' ');
      paint(text, line.entries[column].look);
      owed = gap + (state.alignRight ? 0 : padding);
    }
    if (!line.failure.empty()) {
      out_.append(owed, ' ');
      paint(line.failure, lookOf(Tone::bad));
    }
    out_ += '\n';
  }

  void flush() override {
    if (lines_.empty()) return;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (!cutToWidths_ || columns_[column].field->type != Type::text) measure(column);
    }
    if (!std::exchange(fitted_, true) && !report_.keepWhole) fit();
    for (const Line& line : lines_) write(line);
    lines_.clear();
  }

  std::vector<ColumnState> columns_;
  std::vector<Line> lines_;
  bool headerPending_ = style_.header;
  bool fitted_ = false;
  bool cutToWidths_ = false;
};

}  // namespace

std::unique_ptr<Formatter> startTable(Report report, Style style, std::string& out) {
  return startFormatter<Table>(std::move(report), style, out);
}

}  // namespace cuquery
