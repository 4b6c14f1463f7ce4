#include <algorithm>

#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/device_rows.hpp"
#include "cli/field_list.hpp"
#include "cli/machines.hpp"
#include "fields/field_table.hpp"

namespace cuquery {
namespace {

constexpr Option names{
    .value = "NAME...",
    .help = "Fields, cudaDeviceProp members, CU_DEVICE_ATTRIBUTE_* or cudaDevAttr* names, or attribute numbers",
    .completes = Completes::fields};
constexpr Option raw{.name = "--raw", .help = "Give the driver's integers for flags, choices and versions"};
constexpr Option list{.name = "--list", .help = "List the fields"};

/// A name may be asked for twice, and then has two lines.
FieldList wantedFields(const Session& session) {
  FieldList fields;
  for (const std::string& operand : session.arguments.values(names)) {
    const auto listed = split(operand, ",");
    if (listed.empty()) throw usageError("a field's name is empty");
    for (const std::string_view name : listed) fields.push_back(&findDeviceField(name));
  }
  addFields(fields, session.chosenFields(findDeviceField).value_or(FieldList{}));
  if (fields.empty()) throw usageError("attr needs a field's name", "'cuquery attr --list' shows the fields.");
  return fields;
}

/// Facts such as the supported CUDA version, which are known even where the driver will not start.
bool needsNoGpu(const Field* field) { return comesFrom<FromHost>(field) && field != &field::deviceCount; }

/// The next host, whose failure matters only if it kept a wanted value from being read.
std::optional<Machine> nextAnsweringHost(Machines& machines, const FieldList& wanted) {
  std::optional<Machine> machine = machines.next();
  if (!machine || std::ranges::all_of(projected(wanted, machine->host).cells, &Cell::available)) return machine;
  if (machine->error) throw Error(*machine->error);
  machines.report(*machine);
  return machine;
}

/// The rows of one host: one for each GPU, or one for the host itself if it has none to show.
std::vector<Record> rowsOf(const Machine& machine, const FieldList& columns, bool onlyHost) {
  std::vector<Record> rows;
  for (const Record& device : machine.devices) rows.push_back(projected(columns, device, machine.host));
  if (rows.empty()) {
    rows.push_back(projected(columns, {.error = onlyHost ? std::nullopt : machine.error}, machine.host));
  }
  return rows;
}

void reportMissingValues(Session& session, const Record& row, const FieldList& wanted) {
  if (row.error) return;  // That has been reported, and explains them all.
  for (const Field* field : wanted) {
    if (const Cell& cell = row.at(*field); !cell.available()) session.report(cell.absence());
  }
}

void printValues(Session& session, const FieldList& wanted) {
  const bool namesDevices = session.arguments.has(option::device);
  const bool onlyHost = !namesDevices && std::ranges::all_of(wanted, needsNoGpu);
  const auto head = session.choose<FieldList>({.documents = hostFields()});
  const FieldList fields = unionOf({head, wanted});
  const bool needsGpus = namesDevices || !std::ranges::all_of(fields, needsNoGpu);
  Machines machines(session, {.fields = fields,
                              .selection = namesDevices ? selectionOf(session) : Selection({"0"}),
                              .purpose = needsGpus ? Purpose::facts : Purpose::host,
                              .bench = BenchOptions{}});

  const FieldList withIdentity = unionOf({identityColumns(machines.isCluster()), wanted});
  Report report{.rowsName = "devices",
                .layout = Layout::values,
                .columns = session.choose<FieldList>({.people = wanted, .programs = wanted, .documents = withIdentity}),
                .headName = "host",
                .raw = session.arguments.has(raw),
                // One row would be taken for one GPU.
                .tellsRowCount = !onlyHost && !contains(wanted, field::deviceCount)};
  // Nothing is printed until every value is there, so that a failure leaves standard output empty.
  session.refusePartialOutput();
  std::vector<Record> rows;
  while (const auto machine = onlyHost ? nextAnsweringHost(machines, wanted) : machines.nextReported()) {
    if (!machines.isCluster()) report.head = projected(head, machine->host);
    if (machine->error && !report.head.cells.empty()) {
      report.rowsName = {};  // The head holds the answer, and there is no GPU to list.
      continue;
    }
    for (Record& row : rowsOf(*machine, report.columns, onlyHost)) {
      reportMissingValues(session, row, wanted);
      rows.push_back(std::move(row));
    }
  }
  session.begin(std::move(report));
  for (const Record& row : rows) session.add(row);
  session.finish();
}

void run(Session& session) {
  session.arguments.forbid(list, {&names});
  if (session.arguments.has(list)) return printFieldList(session, tableFields());
  printValues(session, wantedFields(session));
}

constexpr const Option* options[] = {&raw, &list};
constexpr Example examples[] = {
    {"cuquery attr multiProcessorCount", "One value of GPU 0"},
    {"cuquery attr -d all uuid", "One line for each GPU"},
    {"cuquery attr --raw CU_DEVICE_ATTRIBUTE_COMPUTE_MODE", "By the driver's name, as the driver's number"},
};

}  // namespace

constexpr Command attrCommand{
    .name = "attr",
    .summary = "Print bare values for scripts, one on each line",
    .description =
        "It answers for GPU 0 unless -d says otherwise. If a value is unavailable it prints nothing and exits 6.",
    .operands = &names,
    .options = options,
    .fields = tableFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
