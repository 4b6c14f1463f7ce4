#pragma once

#include "cli/session.hpp"
#include "core/condition.hpp"
#include "query/selection.hpp"

namespace cuquery {

/// `deviceField` for a name, in a form that can be passed around.
const Field& findDeviceField(std::string_view name);

/// What tells the rows of a JSON document apart, whichever fields were asked for.
FieldList identityColumns(bool isCluster);

/// A row for each GPU: what list, show and snapshot have in common.
struct DeviceRows {
  Layout layout = Layout::table;
  FieldList columns = {};
  Selection selection = {};
  Conditions conditions = {};
  bool withPeers = false;
};

void printDeviceRows(Session& session, DeviceRows rows);

}  // namespace cuquery
