#include "cli/device_rows.hpp"

#include "cli/machines.hpp"
#include "cuquery/device.hpp"
#include "query/field_table.hpp"
#include "query/peer_fields.hpp"

namespace cuquery {

const Field& findDeviceField(std::string_view name) { return deviceField(name); }

FieldList identityColumns(bool isCluster) {
  return isCluster ? fieldsNamed(tableField, {"hostname", "index"}) : fieldsNamed(tableField, {"index"});
}

void printDeviceRows(Session& session, DeviceRows rows) {
  const Format& format = session.format();
  const bool chosen = session.arguments.has(option::fields);
  FieldList hostFields;
  if (!format.forPeople) {
    hostFields = fieldsFrom<FromHost>();
  } else if (rows.layout == Layout::pages && !chosen) {
    hostFields = fieldsFrom<FromHost>(rows.columns);
    std::erase_if(rows.columns, comesFrom<FromHost>);
  }
  Request request{
      .fields = rows.columns, .selection = rows.selection, .linkFields = rows.withPeers ? peerFields() : FieldList{}};
  // The name is asked of every GPU, so that a dead one shows whatever else is wanted.
  for (const FieldList& more : {hostFields, fieldsTestedBy(rows.conditions), {&tableField("name")}}) {
    addFields(request.fields, more);
  }
  Machines machines(session, request);
  if (rows.withPeers) machines.requireOne();

  FieldList columns;
  if (machines.isCluster() && !chosen) {
    columns = format.carriesErrors || rows.layout == Layout::pages ? hostFields : FieldList{&tableField("hostname")};
  }
  if (format.carriesErrors) addFields(columns, identityColumns(machines.isCluster()));
  addFields(columns, rows.columns);

  std::optional<Machine> machine = machines.nextReported();
  session.begin({.rowsName = "devices",
                 .layout = rows.layout,
                 .columns = columns,
                 .headName = "host",
                 .head = machines.isCluster() ? Record{} : projected(hostFields, machine->host)});
  Ending ending{.appendixName = rows.withPeers ? "peers" : "", .appendix = std::move(machine->peers)};
  const FieldList tested = fieldsTestedBy(rows.conditions);
  const bool filtered = !rows.conditions.empty();
  bool anyMatched = false;
  for (; machine; machine = machines.nextReported()) {
    // In a list that a script picks GPUs from, one that failed has no place.
    if (machine->error && !filtered) session.add(projected(columns, {.error = machine->error}, machine->host));
    for (const Record& device : machine->devices) {
      if (filtered && (device.error || !meetsAll(rows.conditions, projected(tested, device, machine->host)))) continue;
      anyMatched = true;
      session.add(projected(columns, device, machine->host));
    }
  }
  session.finish(ending);
  if (filtered && !anyMatched) session.report({Status::answerIsNo, "no GPU meets the conditions"});
}

}  // namespace cuquery
