#pragma once

#include "cuquery/record.hpp"

namespace cuquery {

/// The fields of a link from one GPU to another.
const FieldList& peerFields();

/// `from` and `to`, then these.
FieldList linkFieldsWith(const FieldList& fields);

/// A failure becomes the record's error.
Record readLink(int from, int to, const FieldList& fields);

}  // namespace cuquery
