#pragma once

#include "core/architecture_table.hpp"
#include "core/target.hpp"
#include "cuquery/record.hpp"

namespace cuquery {

inline constexpr Choice precisionChoices[] = {{fp16, "fp16"}, {bf16, "bf16"}, {tf32, "tf32"},
                                              {fp8, "fp8"},   {fp6, "fp6"},   {fp4, "fp4"}};

/// One fact of the architecture table, or why it is not known.
Value tableFact(ComputeCapability capability, std::optional<int> CapabilityFacts::*fact);
Value architectureName(ComputeCapability capability);
Value hasPrecision(ComputeCapability capability, Precision precision);

/// The fields of `cc`: rows of `Column<Target>`.
const FieldList& capabilityFields();

}  // namespace cuquery
