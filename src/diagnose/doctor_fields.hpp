#pragma once

#include "diagnose/diagnosis.hpp"

namespace cuquery {

/// Rows of `Column<Finding>`.
const FieldList& findingFields();

/// Rows of `Column<Evidence>`.
const FieldList& evidenceFields();

/// What doctor looked at, safe to paste in public.
Record describeEvidence(const Evidence& evidence);

}  // namespace cuquery
