#include "snapshot/snapshot_reader.hpp"

#include <fmt/format.h>

#include "snapshot/snapshot_parser.hpp"

namespace cuquery {

std::optional<Machine> SnapshotReader::next() try {
  bytes_.startHost();
  if (!advanceToSnapshot()) return std::nullopt;
  Machine machine = parseSnapshot(bytes_, wanted_);
  machine.source = bytes_.name();
  ++count_;
  return machine;
} catch (const Error& error) {
  const std::string which = count_ > 0 ? fmt::format("snapshot {}", count_ + 1) : "the snapshot";
  throw error.about(fmt::format("cannot read {} in {}", which, bytes_.name()));
}

/// Passes over what stands between two snapshots. Returns false after the last.
bool SnapshotReader::advanceToSnapshot() {
  if (isInArray_ && take(']')) {
    isInArray_ = false;
  } else if (isInArray_ && !take(',') && bytes_.peek() != EOF) {
    throw bytes_.unexpected("it is not valid JSON");
  }
  if (!isInArray_ && take('[')) isInArray_ = true;

  const int first = bytes_.peek();
  if (first == '{') return true;
  if (first == EOF && isInArray_) throw Error(Status::badInput, "it is cut short at " + bytes_.place());
  if (first == EOF && count_ == 0) throw Error(Status::badInput, "it is empty");
  if (first == EOF) return false;
  throw bytes_.unexpected(isInArray_ ? "its array holds something that is not a snapshot"
                                     : "it is not JSON that starts with {");
}

bool SnapshotReader::take(char punctuation) {
  if (bytes_.peek() != punctuation) return false;
  bytes_.skip();
  return true;
}

}  // namespace cuquery
