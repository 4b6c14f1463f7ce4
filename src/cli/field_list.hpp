#pragma once

#include "cli/session.hpp"

namespace cuquery {

/// The fields of a table, one row each: `attr --list` and `kernel --list`.
void printFieldList(Session& session, const FieldList& fields);

/// Rows of `Column<Field>`, which describe a field.
const FieldList& fieldDescriptionFields();

}  // namespace cuquery
