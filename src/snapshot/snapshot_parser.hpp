#pragma once

#include "cuquery/machine.hpp"
#include "snapshot/json_stream.hpp"
#include "snapshot/wanted_fields.hpp"

namespace cuquery {

inline constexpr std::size_t deepestSnapshotNesting = 32;
inline constexpr std::size_t mostValuesInRecord = 20'000;

/// Parses the object that the stream is at. Members that are not wanted are passed over, and each GPU and link
/// is handed on as soon as it ends, so a bad file is refused before it takes any memory.
Machine parseSnapshot(JsonStream& stream, const WantedFields& wanted);

}  // namespace cuquery
