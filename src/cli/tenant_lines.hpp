#pragma once

#include <string>
#include <vector>

#include "cuquery/field.hpp"
#include "cuquery/record.hpp"

namespace cuquery {

/// What the two functions below read.
FieldList tenantLineFields();

bool knowsAnyUser(const std::vector<Record>& gpus);

/// Who is on the GPUs, with a line for each user's command, and empty if nobody is. However many there are, it has only
/// a few lines, or one for each GPU.
std::string tenantLines(const std::vector<Record>& gpus);

}  // namespace cuquery
