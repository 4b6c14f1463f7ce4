#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "cuquery/record.hpp"

namespace cuquery {

/// A row of a field table: the description, and how to get the value from a `Subject`.
template <class Subject>
struct Column : Field {
  Value (*read)(const Subject&);
};

/// Finds a field by what a user typed, or throws.
using FieldFinder = std::function<const Field&(std::string_view)>;

/// The list must outlive the finder.
FieldFinder finderOf(const FieldList& fields);

template <class Rows>
FieldList fieldsOf(const Rows& rows) {
  FieldList fields;
  for (const Field& row : rows) fields.push_back(&row);
  return fields;
}

/// Every field in `fields` must be a row of a table of `Column<Subject>`.
template <class Subject>
Record recordOf(const Subject& subject, const FieldList& fields) {
  Record record;
  record.cells.reserve(fields.size());
  for (const Field* field : fields) {
    record.cells.push_back({field, static_cast<const Column<Subject>*>(field)->read(subject)});
  }
  return record;
}

template <class T>
Value valueOr(const std::optional<T>& value, std::string_view reason) {
  return value ? Value(*value) : Value(Unavailable{std::string(reason)});
}

FieldList fieldsNamed(const FieldFinder& find, std::initializer_list<std::string_view> names);

/// Those that a page of text shows, by default or with everything asked for.
FieldList shownOnPage(FieldList fields, bool everything);

/// Appends the fields that are not there yet.
void addFields(FieldList& fields, const FieldList& more);

/// A row with exactly these columns, each from the first source that has it.
Record projected(const FieldList& columns, const Record& record, const Record& fallback = {});

}  // namespace cuquery
