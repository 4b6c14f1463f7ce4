#include <fmt/format.h>

#include <set>

#include "cli/commands/commands.hpp"
#include "cli/device_rows.hpp"
#include "cli/machines.hpp"
#include "cli/totals.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"
#include "query/field_table.hpp"
#include "query/fleet_diff.hpp"

namespace cuquery {
namespace {

constexpr Option snapshots{.value = "SNAPSHOT...",
                           .help = "Files or directories of snapshots; a single host is compared with this machine",
                           .completes = Completes::files};
constexpr Option all{
    .name = "--all", .shortName = "-a", .help = "Also compare identity and readings, such as UUID and temperature"};

constexpr Field hostsField{.name = "hosts", .help = "The hosts that differ in this way.", .type = Type::texts};
constexpr Field devicesField{.name = "devices",
                             .heading = "GPUS",
                             .help = "Their GPUs that differ; none for a field of the host.",
                             .type = Type::integers};
constexpr Field fieldField{
    .name = "field", .help = "What differs; error if a host or GPU failed or is missing.", .type = Type::text};
constexpr Field expectedField{
    .name = "expected", .help = "The value on the reference hosts, as attr prints it.", .type = Type::text};
constexpr Field actualField{.name = "actual", .help = "The value on these hosts.", .type = Type::text};
constexpr std::size_t mostHostsNamed = 3;

FieldList comparedFields(const Session& session) {
  FieldList fields = tableFields();
  std::erase_if(fields, [&](const Field* field) {
    const bool varies = field->stability == Stability::identity || field->stability == Stability::reading;
    return comesFrom<FromContext>(field) || field->shown == Shown::part || (varies && !session.arguments.has(all));
  });
  return session.chosenFields(findDeviceField).value_or(fields);
}

Record rowForPrograms(const Difference& difference) {
  const auto spelled = [](const Cell& cell) { return cell.available() ? Value(cell.text()) : cell.value; };
  return {{{&hostsField, difference.hosts},
           {&devicesField, difference.devices},
           {&fieldField, std::string(difference.actual.field->name)},
           {&expectedField, spelled(difference.expected)},
           {&actualField, spelled(difference.actual)}}};
}

/// Cells of a table for people hold finished text.
Record rowForPeople(const Difference& difference) {
  static constexpr Field hosts{.name = hostsField.name, .type = Type::text};
  const Integers& devices = difference.devices;
  const bool isRange = devices.size() > 2 && devices.back() - devices.front() + 1 == std::ssize(devices);
  const std::string gpus =
      isRange ? fmt::format("{}-{}", devices.front(), devices.back()) : rawText({&devicesField, devices});
  // Rounded figures can hide the very difference that is being shown.
  const auto spell = readableText(difference.expected) == readableText(difference.actual) ? plainText : readableText;
  return {{{&hosts, listSome(difference.hosts, mostHostsNamed)},
           {&hosts, gpus.empty() ? "host" : gpus},
           {&fieldField, std::string(difference.actual.field->name)},
           {&expectedField, spell(difference.expected)},
           {&actualField, spell(difference.actual)}}};
}

void run(Session& session) {
  std::vector<std::string> paths = session.arguments.values(snapshots);
  std::ranges::copy(session.arguments.values(option::from), std::back_inserter(paths));
  if (paths.empty()) throw usageError("diff needs a snapshot", "Save one with: cuquery snapshot > node.json");
  const Request request{.fields = comparedFields(session), .selection = selectionOf(session)};
  FleetDiff diff(request.fields);
  std::set<std::string> names;
  std::size_t hostCount = 0;
  std::optional<Error> failure;
  const auto add = [&](const Machine& machine, std::string name) {
    // Two snapshots of one host are told apart by their files.
    if (!names.insert(name).second) name = machine.source;
    diff.add(machine, name);
    ++hostCount;
    if (machine.error) failure = machine.error;
    for (const Record& device : machine.devices) failure = device.error ? device.error : failure;
  };
  Machines saved(session, request, paths);
  while (const auto machine = saved.next()) add(*machine, Machines::nameOf(*machine));
  if (!saved.isCluster()) add(*Machines(session, request, {}).nextReported(), "this machine");

  const bool same = diff.groupCount() == 1;
  if (same && failure) session.report(*failure, "on every host");
  if (!same) session.setStatus(Status::answerIsNo);
  session.begin({.rowsName = "differences", .columns = differenceFields(), .keepWhole = true});
  for (const Difference& difference : diff.differences()) {
    session.add(session.format().forPeople ? rowForPeople(difference) : rowForPrograms(difference));
  }
  const Texts& reference = diff.referenceHosts();
  session.finish({.totals = {{{&total::reference, reference}}},
                  .summary = same ? fmt::format("No differences among {}.", counted(hostCount, "host"))
                                  : fmt::format("Expected is what {} of {} hosts have: {}.", reference.size(),
                                                hostCount, listSome(reference, mostHostsNamed))});
}

constexpr const Option* options[] = {&all};
constexpr Example examples[] = {
    {"cuquery diff node.json", "What has changed since the snapshot"},
    {"cuquery diff snapshots/", "The odd ones out in a cluster"},
    {"cuquery diff snapshots/ -o driverVersion,ECCEnabled", "Compare only these fields"},
};

}  // namespace

const FieldList& differenceFields() {
  static const FieldList fields{&hostsField, &devicesField, &fieldField, &expectedField, &actualField};
  return fields;
}

constexpr Command diffCommand{
    .name = "diff",
    .summary = "How machines differ",
    .description = "Identical hosts are grouped, and the largest group is the reference. It exits 1 if any differ.",
    .operands = &snapshots,
    .options = options,
    .fields = tableFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
