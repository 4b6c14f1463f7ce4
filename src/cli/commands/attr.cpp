#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/device_rows.hpp"
#include "cli/field_list.hpp"
#include "cli/machines.hpp"
#include "core/text.hpp"
#include "query/field_table.hpp"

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
bool needsNoGpu(const Field* field) { return comesFrom<FromHost>(field) && field != &tableField("deviceCount"); }

std::optional<Machine> nextHost(Machines& machines, const FieldList& wanted) {
  std::optional<Machine> machine = machines.next();
  if (machine && machine->error && !std::ranges::all_of(projected(wanted, machine->host).cells, &Cell::available)) {
    throw Error(*machine->error);
  }
  return machine;
}

/// A document has room for a null and its reason; any other output must stay empty.
void requireValues(Session& session, const Record& row, const FieldList& wanted) {
  for (const Field* field : wanted) {
    const Cell& cell = row.at(field->name);
    if (row.error || cell.available()) continue;
    if (!session.format().carriesErrors) throw cell.absence();
    session.report(cell.absence());
  }
}

void run(Session& session) {
  const Arguments& arguments = session.arguments;
  arguments.forbid(list, {&names});
  if (arguments.has(list)) return printFieldList(session, tableFields());

  const FieldList wanted = wantedFields(session);
  const bool isDocument = session.format().carriesErrors;
  const bool onlyHost = !arguments.has(option::device) && std::ranges::all_of(wanted, needsNoGpu);
  const FieldList hostFields = isDocument ? fieldsFrom<FromHost>() : FieldList{};
  Request request{.fields = hostFields,
                  .selection = arguments.has(option::device) ? selectionOf(session) : Selection({"0"}),
                  .needsDevices = !onlyHost || isDocument,
                  .mayUseRemembered = true};
  addFields(request.fields, wanted);
  Machines machines(session, request);

  Report report{.rowsName = "devices",
                .layout = Layout::values,
                .columns = wanted,
                .headName = "host",
                .raw = arguments.has(raw)};
  if (isDocument) {
    report.columns = identityColumns(machines.isCluster());
    addFields(report.columns, wanted);
  }
  // Nothing is printed until every value is there, so that a failure leaves standard output empty.
  std::vector<Record> rows;
  while (auto machine = onlyHost     ? nextHost(machines, wanted)
                        : isDocument ? machines.nextReported()
                                     : machines.nextHealthy()) {
    if (!machines.isCluster()) report.head = projected(hostFields, machine->host);
    // A host without GPUs answers in a row of its own, unless the document's head already holds the answer.
    if (isDocument && machine->error && !machines.isCluster()) {
      report.rowsName = {};
    } else if (machine->devices.empty() || !request.needsDevices) {
      machine->devices = {Record{.error = onlyHost ? std::nullopt : machine->error}};
    }
    for (const Record& device : machine->devices) {
      requireValues(session, rows.emplace_back(projected(report.columns, device, machine->host)), wanted);
    }
  }
  session.begin(std::move(report));
  for (const Record& row : rows) session.add(row);
  session.finish();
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
    .summary = "Bare values for scripts, one on each line",
    .description =
        "It answers for GPU 0 unless -d says otherwise. If a value is unavailable it prints nothing and exits 6.",
    .operands = &names,
    .options = options,
    .fields = tableFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
