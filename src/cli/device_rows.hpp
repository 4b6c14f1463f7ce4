#pragma once

#include <functional>

#include "cli/session.hpp"
#include "cli/sorting.hpp"
#include "cuquery/bench.hpp"
#include "cuquery/condition.hpp"
#include "query/request.hpp"

namespace cuquery {

/// What tells the rows of a document apart, whichever fields were asked for.
FieldList identityColumns(bool isCluster);

/// A row for each GPU: what list, show, snapshot and devicequery have in common.
struct DeviceRows {
  Layout layout = Layout::table;
  ByAudience<FieldList> columns = {};  ///< Unless `-o` names others.
  FieldList ofHost = hostFields();     ///< In the head of a document.
  ByAudience<FieldList> linkFields = {};
  Selection selection = {};
  Conditions conditions = {};
  Sorting sorting = {};         ///< With a limit, fewer rows than that are none at all.
  FieldList spareColumns = {};  ///< Among the columns for people, those that may be left out for want of room.
  bool keepsSaved = false;      ///< From a snapshot, the optional fields that it holds are shown too.
  bool tellsTenants = false;    ///< Under the table for people come the processes on its GPUs.
  Purpose purpose = Purpose::usableGpus;
  std::optional<BenchOptions> bench = {};

  /// For `Layout::verbatim`: the whole text about a host, which may have failed.
  std::function<std::string(const Machine&)> verbatim = {};
};

void printDeviceRows(Session& session, const DeviceRows& rows);

}  // namespace cuquery
