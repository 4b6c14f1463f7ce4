#include "cli/device_rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "cli/machines.hpp"
#include "cli/tenant_lines.hpp"
#include "fields/field_table.hpp"
#include "fields/peer_fields.hpp"
#include "fields/subjects.hpp"
#include "measure/outcome.hpp"
#include "snapshot/optional_fields.hpp"

namespace cuquery {
namespace {

/// Where an audience gets the fields of the host.
struct Arrangement {
  Layout layout = Layout::table;
  FieldList head = {};           ///< Once, before the rows, for a single host.
  FieldList clusterPrefix = {};  ///< At the start of each row, for a cluster.
  bool headLeavesRows = false;   ///< The rows do not repeat what the head holds.
  bool needsIdentity = false;
  FieldList caption = {};  ///< In one line above the table of a single host.
};

/// `namedByUser` means that `-o` chose the columns, and so wants no others.
ByAudience<Arrangement> arrangements(const DeviceRows& rows, const FieldList& columns, bool namedByUser) {
  const Layout layout = rows.layout;
  const bool isPage = layout == Layout::pages;
  const FieldList head = namedByUser ? hostFields() : rows.ofHost;
  const FieldList hostname{&field::hostname};
  const FieldList onPage = isPage && !namedByUser ? fieldsFrom<FromHost>(columns) : FieldList{};
  const auto unlessNamed = [&](const FieldList& fields) { return namedByUser ? FieldList{} : fields; };
  return {
      .people = {.layout = layout,
                 .head = onPage,
                 .clusterPrefix = unlessNamed(isPage ? onPage : hostname),
                 .headLeavesRows = true,
                 .caption = layout == Layout::table ? unlessNamed({&field::driverVersion, &field::cudaDriverVersion})
                                                    : FieldList{}},
      .programs = {.head = head, .clusterPrefix = unlessNamed(isPage ? hostFields() : hostname)},
      .documents = Arrangement{.head = head, .clusterPrefix = unlessNamed(hostFields()), .needsIdentity = true}};
}

FieldList columnsOfRows(const Arrangement& arrangement, FieldList wanted, bool isCluster) {
  if (arrangement.headLeavesRows) {
    std::erase_if(wanted, [&](const Field* field) { return contains(arrangement.head, *field); });
  }
  FieldList columns = isCluster ? arrangement.clusterPrefix : FieldList{};
  if (arrangement.needsIdentity) addFields(columns, identityColumns(isCluster));
  addFields(columns, wanted);
  return columns;
}

/// The fields that decide which GPUs are listed.
FieldList decidingFields(const DeviceRows& rows) {
  FieldList fields = fieldsTestedBy(rows.conditions);
  if (rows.sorting.limit) addFields(fields, rows.sorting.fields());
  return fields;
}

/// In a list that a script picks GPUs from, one that failed has no place.
bool isPicked(const Session& session, const Record& device, const Record& host, const DeviceRows& rows) {
  if (rows.conditions.empty() && !rows.sorting.limit) return true;
  if (device.error || !device.faults.empty()) return false;
  const Record values = projected(decidingFields(rows), device, host);
  for (const Cell& cell : values.cells) {
    if (cell.available()) continue;
    session.warn(fmt::format("{} is left out: {}", gpuName(device), cell.absence().what()));
    return false;
  }
  return meetsAll(rows.conditions, values);
}

/// Passes rows on as they come, unless they must first be sorted or counted.
class RowOrder {
 public:
  RowOrder(Session& session, const Sorting& sorting) : session_(session), sorting_(sorting), held_(sorting) {}

  void add(Record row, const Record& device, const Record& host) {
    ++count_;
    if (sorting_.keys.empty() && !sorting_.limit) return print(row);
    held_.add(projected(sorting_.fields(), device, host), std::move(row));
  }

  /// Returns the failure if there were too few rows.
  std::optional<Error> finish() {
    if (count_ == 0) return Error(Status::answerIsNo, "no GPU meets the conditions");
    const std::size_t wanted = sorting_.limit.value_or(count_);
    if (count_ < wanted) {
      return Error(Status::answerIsNo,
                   fmt::format("only {} found, and --limit asks for {}", counted(count_, "GPU"), wanted));
    }
    for (const Record& row : held_.take()) print(row);
    return std::nullopt;
  }

  [[nodiscard]] std::vector<Record> printedAmong(std::vector<Record> gpus) const {
    std::erase_if(gpus, [&](const Record& gpu) { return !printed_.contains(gpu.get<std::int64_t>(field::index)); });
    return gpus;
  }

 private:
  void print(const Record& row) {
    printed_.insert(row.get<std::int64_t>(field::index));
    session_.add(row);
  }

  Session& session_;
  const Sorting& sorting_;
  std::size_t count_ = 0;
  SortedRows held_;
  std::set<std::optional<std::int64_t>> printed_;  ///< The ordinals.
};

std::string captionOf(const Record& host) {
  Texts parts;
  if (const auto driver = host.get<std::string>(field::driverVersion)) parts.push_back("Driver " + *driver);
  if (const auto cuda = host.get<std::string>(field::cudaDriverVersion)) parts.push_back("CUDA up to " + *cuda);
  return fmt::format("{}", fmt::join(parts, ", "));
}

void addRowsOf(Machine& machine, const FieldList& columns, bool isCluster, const DeviceRows& rows, RowOrder& order,
               Session& session) {
  if (machine.error) machine.devices = {Record{.error = machine.error}};
  for (Record& device : machine.devices) {
    // A cluster's rows have no head that could hold the faults of their host.
    if (isCluster) append(device.faults, machine.host.faults);
    if (!isPicked(session, device, machine.host, rows)) continue;
    if (rows.bench && !device.error) {
      if (const auto failure = failureToTest(device, machine.source.empty())) session.report(*failure);
    }
    order.add(projected(columns, device, machine.host), device, machine.host);
  }
}

void printVerbatim(Session& session, Machines& machines, const DeviceRows& rows) {
  const Machine machine = *machines.next();
  machines.report(machine);
  session.begin({.layout = Layout::verbatim});
  session.finish({.verbatim = rows.verbatim(machine)});
}

}  // namespace

FieldList identityColumns(bool isCluster) {
  return isCluster ? FieldList{&field::hostname, &field::index} : FieldList{&field::index};
}

void printDeviceRows(Session& session, const DeviceRows& rows) {
  const std::optional<FieldList> named = session.chosenFields(findDeviceField);
  const FieldList wanted = named.value_or(session.choose(rows.columns));
  const FieldList linkFields = session.choose(rows.linkFields);
  const Arrangement arrangement = session.choose(arrangements(rows, wanted, named.has_value()));

  const bool keepsSaved = rows.keepsSaved && !named && session.arguments.has(option::from);
  const FieldList optional = keepsSaved ? optionalFields() : FieldList{};

  // The name is asked of every GPU, so that a dead one shows whatever else is wanted.
  FieldList fields = unionOf(
      {wanted, arrangement.head, arrangement.caption, fieldsTestedBy(rows.conditions), {&field::name}, optional});
  addFields(fields, rows.sorting.fields());
  const bool tellsTenants = rows.tellsTenants && !named && session.choose<bool>({.people = true, .programs = false});
  if (tellsTenants) addFields(fields, tenantLineFields());
  Machines machines(session, {.fields = fields,
                              .selection = rows.selection,
                              .linkFields = keepsSaved && !linkFields.empty() ? allPeerFields() : linkFields,
                              .purpose = rows.purpose,
                              .bench = rows.bench});
  if (!linkFields.empty()) machines.requireOne();
  if (arrangement.layout == Layout::verbatim) return printVerbatim(session, machines, rows);

  std::optional<Machine> machine = machines.nextReported();
  FieldList usualColumns = columnsOfRows(arrangement, wanted, machines.isCluster());
  std::vector<Record> withTenants;  // A cluster gets only the column.
  if (tellsTenants && !machines.isCluster()) {
    withTenants = machine->devices;
    if (!knowsAnyUser(withTenants)) std::erase(usualColumns, &field::users);
  }
  // Flat rows all have the same columns, and those of later hosts are not yet known.
  const bool mayAddColumns =
      keepsSaved &&
      (!machines.isCluster() || session.choose<bool>({.people = true, .programs = false, .documents = true}));
  const auto columnsOf = [&](const Machine& host) {
    FieldList columns = usualColumns;
    if (mayAddColumns) addFields(columns, savedAmong(optional, host));
    return columns;
  };
  session.begin({.rowsName = "devices",
                 .layout = arrangement.layout,
                 .columns = columnsOf(*machine),
                 .headName = "host",
                 .head = machines.isCluster() ? Record{} : projected(arrangement.head, machine->host),
                 .caption = machines.isCluster() ? "" : captionOf(projected(arrangement.caption, machine->host)),
                 .spareColumns = rows.spareColumns,
                 .mergedBy = named ? FieldList{} : FieldList{&field::hostname, &field::name}});
  session.describeHost(machines.isCluster() ? Record{} : projected(arrangement.head, machine->host));
  dropUnsavedRates(machine->peers);
  const Ending ending{.appendixName = linkFields.empty() ? "" : "peers", .appendix = std::move(machine->peers)};

  RowOrder order(session, rows.sorting);
  for (; machine; machine = machines.nextReported()) {
    addRowsOf(*machine, columnsOf(*machine), machines.isCluster(), rows, order, session);
  }
  const std::optional<Error> shortage = order.finish();
  if (shortage) return session.finishWithoutRows(*shortage);
  session.finish(ending);
  if (!session.arguments.has(option::noHeader)) session.print(tenantLines(order.printedAmong(withTenants)));
}

}  // namespace cuquery
