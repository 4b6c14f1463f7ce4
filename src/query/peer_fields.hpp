#pragma once

#include "cuquery/record.hpp"

namespace cuquery {

/// The fields of a link from one GPU to another.
const FieldList& peerFields();

/// A failure becomes the record's error.
Record readLink(int from, int to);

}  // namespace cuquery
