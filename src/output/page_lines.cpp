#include "output/page_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/printable.hpp"
#include "record/display.hpp"
#include "record/spelling.hpp"

namespace cuquery {
namespace {

const Cell& numberCellOf(const Record& row) {
  return *std::ranges::find_if(row.cells, [](const Cell& cell) {
    return displayOf(*cell.field).shown == Shown::title && cell.field->type == Type::integer;
  });
}

std::string nameOfNumbers(std::string_view label, const Integers& numbers) {
  std::string name = fmt::format("{}{} ", label, numbers.size() > 1 ? "s" : "");
  for (std::size_t first = 0; first < numbers.size();) {
    std::size_t last = first;
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    name += fmt::format("{}{}", first > 0 ? "," : "", numbers[first]);
    if (last > first) name += fmt::format("-{}", numbers[last]);
    first = last + 1;
  }
  return name;
}

/// In aligned columns, as many as fit.
Texts packed(const Texts& entries, std::size_t width) {
  constexpr std::size_t gap = 3;
  std::size_t pitch = 0;
  for (const std::string& entry : entries) pitch = std::max(pitch, displayWidth(entry) + gap);
  const std::size_t perLine = std::max<std::size_t>(1, (width + gap) / pitch);
  Texts lines;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i % perLine == 0) lines.emplace_back();
    lines.back().append(i % perLine * pitch - displayWidth(lines.back()), ' ').append(entries[i]);
  }
  return lines;
}

}  // namespace

Texts linesOf(const Cell& cell) {
  if (!cell.available()) return {fmt::format("- ({})", cell.reason())};
  const auto* items = std::get_if<Texts>(&cell.value);
  const auto isPhrase = [](const std::string& item) { return item.find(' ') != std::string::npos; };
  return items != nullptr && std::ranges::any_of(*items, isPhrase) ? *items : Texts{readableText(cell)};
}

std::string nameOfRows(std::span<const Record> rows) {
  Integers numbers;
  for (const Record& row : rows) numbers.push_back(numberCellOf(row).as<std::int64_t>());
  return nameOfNumbers(numberCellOf(rows.front()).field->label, numbers);
}

Texts linesOfEach(std::span<const Record> rows, const Field& field, std::size_t width) {
  struct Sharers {
    Texts lines;
    Integers numbers;
  };
  std::vector<Sharers> values;
  for (const Record& row : rows) {
    const Texts lines = linesOf(row.at(field));
    auto same = std::ranges::find(values, lines, &Sharers::lines);
    if (same == values.end()) same = values.insert(same, {lines, {}});
    same->numbers.push_back(numberCellOf(row).as<std::int64_t>());
  }
  Texts entries;
  for (const Sharers& value : values) {
    const std::string name = nameOfNumbers(numberCellOf(rows.front()).field->label, value.numbers);
    for (const std::string& line : value.lines) entries.push_back(printable(fmt::format("{}: {}", name, line)));
  }
  return packed(entries, width);
}

}  // namespace cuquery
