#pragma once

#include <string_view>
#include <unordered_set>

#include "cuquery/field.hpp"

namespace cuquery {

/// What is kept of each snapshot. It is worked out once, however many files there are.
struct WantedFields {
  /// Of hosts and GPUs, and of links.
  WantedFields(const FieldList& fields, FieldList linkFields);

  FieldList ofHost;
  FieldList ofDevice;
  FieldList ofLink;
  std::unordered_set<std::string_view> members;  ///< The names in JSON that lead to those. Others are passed over.
};

}  // namespace cuquery
