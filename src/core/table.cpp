#include "core/table.hpp"

#include <algorithm>

#include "core/names.hpp"

namespace cuquery {

FieldFinder finderOf(const FieldList& fields) {
  return [&fields](std::string_view name) -> const Field& { return fieldNamed(fields, name); };
}

FieldList fieldsNamed(const FieldFinder& find, std::initializer_list<std::string_view> names) {
  FieldList fields;
  for (const std::string_view name : names) fields.push_back(&find(name));
  return fields;
}

FieldList shownOnPage(FieldList fields, bool everything) {
  std::erase_if(fields, [&](const Field* field) {
    return field->shown == Shown::part || (field->shown == Shown::detail && !everything);
  });
  return fields;
}

void addFields(FieldList& fields, const FieldList& more) {
  for (const Field* field : more) {
    if (std::ranges::find(fields, field) == fields.end()) fields.push_back(field);
  }
}

Record projected(const FieldList& columns, const Record& record, const Record& fallback) {
  Record row{.error = record.error};
  row.cells.reserve(columns.size());
  // Columns mostly follow the record's order, so each search starts where the last one ended.
  std::size_t next = 0;
  for (const Field* column : columns) {
    const Cell* found = nullptr;
    for (std::size_t tried = 0; tried < record.cells.size() && found == nullptr; ++tried) {
      if (next == record.cells.size()) next = 0;
      if (const Cell& cell = record.cells[next++]; cell.field == column) found = &cell;
    }
    if (found == nullptr) found = fallback.find(column->name);
    row.cells.push_back(found != nullptr ? *found
                                         : Cell{column, Unavailable{record.error ? record.error->what() : "not read"}});
  }
  return row;
}

}  // namespace cuquery
