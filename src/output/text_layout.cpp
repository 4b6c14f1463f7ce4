#include "output/text_layout.hpp"

#include "core/printable.hpp"
#include "core/spelling.hpp"
#include "core/table.hpp"

namespace cuquery {
namespace {

class BareValues : public TextLayout {
 public:
  using TextLayout::TextLayout;

  void add(const Record& row) override {
    for (const Cell& cell : row.cells) out_ += printable(report_.raw ? rawText(cell) : plainText(cell)) + '\n';
  }
};

std::unique_ptr<Formatter> startText(Report report, Style style, std::string& out) {
  switch (report.layout) {
    case Layout::table: return startTable(std::move(report), style, out);
    case Layout::pages: return startPages(std::move(report), style, out);
    case Layout::matrix: return startMatrix(std::move(report), style, out);
    case Layout::values: break;
  }
  return startFormatter<BareValues>(std::move(report), style, out);
}

}  // namespace

const Format textFormat{.name = "text", .start = startText, .forPeople = true};

Look lookOf(Tone tone) {
  switch (tone) {
    case Tone::good: return "32";
    case Tone::warning: return "33";
    case Tone::bad: return "1;31";
    case Tone::plain: break;
  }
  return {};
}

Look lookOf(const Cell& cell) {
  if (!cell.available() || (cell.field->type == Type::flag && !cell.as<bool>())) return dim;
  const Choice* choice = cell.field->type == Type::choice ? findChoice(*cell.field, cell.as<std::int64_t>()) : nullptr;
  return choice != nullptr ? lookOf(choice->tone) : Look{};
}

void TextLayout::paint(std::string_view text, Look look) {
  if (style_.color && !look.empty()) {
    out_.append("\x1b[").append(look).append("m").append(text).append("\x1b[0m");
  } else {
    out_ += text;
  }
}

void TextLayout::finish(const Ending& ending) {
  flush();
  if (ending.summary.empty()) return;
  const std::string summary = printable(ending.summary);
  paint(style_.onTerminal ? wrapped(summary, 0, style_.width) : summary, lookOf(ending.tone));
  out_ += '\n';
}

std::string toText(const Record& record) {
  Report report{.rowsName = "records", .layout = Layout::pages};
  for (const Cell& cell : record.cells) report.columns.push_back(cell.field);
  std::string text;
  const auto pages = startPages(std::move(report), {}, text);
  pages->add(record);
  pages->finish({});
  return text;
}

}  // namespace cuquery
