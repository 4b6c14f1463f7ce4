#include "cuquery/record.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/printable.hpp"
#include "core/spelling.hpp"

namespace cuquery {

std::string Cell::text() const { return plainText(*this); }

Error Cell::absence() const {
  return {Status::unavailable, fmt::format("{} is unavailable: {}", field->name, std::get<Unavailable>(value).reason)};
}

Error Cell::typeMismatch() const {
  return {Status::badInput, fmt::format("{} is of type {}", field->name, typeName(field->type))};
}

const Cell* Record::find(std::string_view name) const {
  const auto found = std::ranges::find_if(cells, [&](const Cell& cell) { return cell.field->name == name; });
  return found == cells.end() ? nullptr : &*found;
}

const Cell& Record::at(std::string_view name) const {
  if (const Cell* cell = find(name)) return *cell;
  throw error.value_or(Error(Status::unavailable, fmt::format("{} was not read", name)));
}

std::string toLine(const Record& record) {
  std::string line;
  for (const Cell& cell : record.cells) {
    line += fmt::format("{}{}={}", line.empty() ? "" : ", ", cell.field->name, readableText(cell));
  }
  if (record.error) line += fmt::format("{}error={}", line.empty() ? "" : ", ", record.error->what());
  return printable(line);
}

}  // namespace cuquery
