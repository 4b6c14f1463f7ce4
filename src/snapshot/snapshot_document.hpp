#pragma once

#include <nlohmann/json.hpp>
#include <set>

#include "cuquery/machine.hpp"
#include "snapshot/wanted_fields.hpp"

namespace cuquery {

/// These fields of one JSON object. `kind` is what an error calls it.
Record recordIn(const nlohmann::json& object, const FieldList& fields, std::string_view kind);

/// Makes a machine of a snapshot's parts as they are parsed. Each call throws `Error` at once if its part is wrong.
class SnapshotDocument {
 public:
  explicit SnapshotDocument(const WantedFields& wanted) : wanted_(wanted) {}

  static void checkVersion(const nlohmann::json& version);
  void addDevice(const nlohmann::json& device);
  void addLink(const nlohmann::json& link);

  /// `rest` is the document with its lists of devices and links emptied. Call it last, and once.
  Machine finish(const nlohmann::json& rest);

 private:
  const WantedFields& wanted_;
  Machine machine_;
  std::set<int> ordinals_;
  std::set<std::pair<int, int>> pairs_;
};

}  // namespace cuquery
