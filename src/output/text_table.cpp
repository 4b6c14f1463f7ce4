#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/printable.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"
#include "output/text_layout.hpp"

namespace cuquery {
namespace {

constexpr std::size_t gap = 2;
constexpr std::size_t rowsPerBatch = 2000;  // Measured together; a longer table streams, and its columns only widen.
constexpr std::size_t narrowestCutText = 16;
constexpr long gaugeWidth = 32;

std::string gaugeText(const Cell& cell) {
  std::string bar;
  const long filled = std::lround(cell.as<double>() * gaugeWidth);
  for (long i = 0; i < gaugeWidth; ++i) bar += i < filled ? "█" : "·";
  return bar + ' ' + readableText(cell);
}

class Table : public TextLayout {
 public:
  Table(Report report, Style style, std::string& out) : TextLayout(std::move(report), style, out) {
    for (const Field* field : report_.columns) {
      const bool isNumber = (field->type == Type::integer || field->type == Type::real) && field->unit != Unit::gauge;
      columns_.push_back({.field = field, .alignRight = isNumber && report_.columns.size() > 1});
    }
  }

  void add(const Record& row) override {
    if (std::exchange(headerPending_, false)) addHeader();
    Line& line = lines_.emplace_back();
    line.entries.reserve(row.cells.size());
    for (const Cell& cell : row.cells) {
      const bool isGauge = cell.field->unit == Unit::gauge && cell.available();
      std::string text = isGauge ? gaugeText(cell) : readableText(cell);
      line.entries.push_back({isPrintableAscii(text) ? std::move(text) : printable(text), lookOf(cell)});
    }
    if (row.error && !report_.columnsChosen) {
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
    std::size_t width = 0;
  };

  void addHeader() {
    Line& line = lines_.emplace_back();
    for (const Field* field : report_.columns) {
      line.entries.push_back({uppered(field->heading.empty() ? field->name : field->heading), bold});
    }
  }

  [[nodiscard]] std::string_view textOf(const Entry& entry, std::size_t column) const {
    return columns_[column].abbreviated ? columns_[column].field->abbreviate(entry.text) : entry.text;
  }

  void measure(std::size_t column) {
    for (const Line& line : lines_) {
      if (column >= line.entries.size()) continue;
      columns_[column].width = std::max(columns_[column].width, displayWidth(textOf(line.entries[column], column)));
    }
  }

  [[nodiscard]] std::size_t excess() const {
    std::size_t total = gap * (columns_.size() - 1);
    for (const ColumnState& column : columns_) total += column.width;
    return total > style_.width ? total - style_.width : 0;
  }

  /// Abbreviates from the right; on a terminal it then cuts the widest text, and last drops columns.
  void fit() {
    for (std::size_t column = columns_.size(); column-- > 0 && excess() > 0;) {
      if (columns_[column].field->abbreviate == nullptr) continue;
      columns_[column].abbreviated = true;
      columns_[column].width = 0;
      measure(column);
    }
    if (!style_.onTerminal) return;
    cutToWidths_ = true;
    while (excess() > 0) {
      ColumnState& widest = *std::ranges::max_element(columns_, {}, &ColumnState::width);
      if (widest.width > narrowestCutText) {
        --widest.width;
      } else if (columns_.size() > 1 && columns_.back().field->shown != Shown::title) {
        columns_.pop_back();
      } else {
        break;
      }
    }
  }

  void write(const Line& line) {
    const std::size_t count = std::min(line.entries.size(), columns_.size());
    for (std::size_t column = 0; column < count; ++column) {
      const ColumnState& state = columns_[column];
      std::string_view text = textOf(line.entries[column], column);
      std::string cut;
      if (cutToWidths_ && state.field->type == Type::text) text = cut = elided(text, state.width);
      const bool isLast = column + 1 == count && line.failure.empty();
      const std::size_t padding = state.width - std::min(state.width, displayWidth(text));
      if (state.alignRight) out_.append(padding, ' ');
      paint(text, line.entries[column].look);
      if (!isLast) out_.append(gap + (state.alignRight ? 0 : padding), ' ');
    }
    if (!line.failure.empty()) paint(line.failure, lookOf(Tone::bad));
    out_ += '\n';
  }

  void flush() override {
    if (lines_.empty()) return;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (!cutToWidths_ || columns_[column].field->type != Type::text) measure(column);
    }
    if (!std::exchange(fitted_, true) && !report_.columnsChosen) fit();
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
