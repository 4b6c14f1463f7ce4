#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/device_rows.hpp"
#include "cli/machines.hpp"
#include "cli/totals.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"
#include "driver/cuda_device.hpp"
#include "query/field_table.hpp"

namespace cuquery {
namespace {

constexpr Option texts{.value = "CONDITION...",
                       .help = "FIELD, !FIELD, or a field, one of == != < <= > >= ~ !~, and a value",
                       .completes = Completes::fields};
constexpr Option file{.name = "--file",
                      .shortName = "-f",
                      .value = "FILE",
                      .help = "Read conditions, one on each line, with # comments",
                      .completes = Completes::files,
                      .repeats = true};
constexpr Option any{.name = "--any", .help = "Pass if one GPU meets them all"};
constexpr Option atLeast{.name = "--at-least", .value = "N", .help = "Pass if N GPUs meet them all"};
constexpr Option launch{.name = "--launch", .help = "Also run a test kernel on each GPU and check its result"};
constexpr Option quiet{.name = "--quiet", .shortName = "-q", .help = "Print nothing; the exit status tells"};

constexpr Field conditionField{
    .name = "condition", .help = "The condition as it was written.", .type = Type::text, .shown = Shown::title};
constexpr Field actualField{
    .name = "actual", .help = "The field's value as attr prints it.", .type = Type::text, .shown = Shown::title};
constexpr Field metField{.name = "met", .help = "This GPU meets this condition.", .type = Type::flag};

Conditions gatherConditions(const Arguments& arguments) {
  constexpr std::size_t largestFile = 1 << 20;
  Conditions conditions = parseConditions(arguments.values(texts), findDeviceField);
  for (const std::string& path : arguments.values(file)) {
    const File source = File::input(path);
    const std::string contents = source.readUpTo(largestFile + 1);
    if (contents.size() > largestFile) throw usageError(fmt::format("{} is larger than 1 MiB", source.name()));
    std::ranges::move(parseConditionFile(contents, source.name(), findDeviceField), std::back_inserter(conditions));
  }
  if (arguments.has(launch)) conditions.emplace_back("launches", findDeviceField);
  if (conditions.empty()) {
    throw usageError("check needs a condition", "For example: cuquery check 'cc>=8.0' 'memory>=40GiB'");
  }
  return conditions;
}

Value actualOf(const Cell& cell, bool forPeople) {
  if (!forPeople) return cell.available() ? Value(cell.text()) : cell.value;
  return cell.available() ? readableText(cell) : "unknown: " + std::get<Unavailable>(cell.value).reason;
}

struct HostVerdict {
  std::vector<Record> rows;
  std::size_t gpusMeeting = 0;
  bool passed = false;
};

HostVerdict judge(const Machine& machine, const Conditions& conditions, std::optional<std::int64_t> gpusNeeded,
                  bool forPeople) {
  HostVerdict verdict;
  const auto addFailure = [&](Record record) {
    record.cells.push_back({&metField, false});
    verdict.rows.push_back(std::move(record));
  };
  if (machine.error) addFailure({.error = machine.error});
  const FieldList tested = fieldsTestedBy(conditions);
  const FieldList identity = fieldsNamed(tableField, {"index", "name"});
  bool anyFailed = machine.error.has_value();
  for (const Record& device : machine.devices) {
    anyFailed = anyFailed || device.error;
    if (device.error) {
      addFailure(projected(identity, device));
      continue;
    }
    const Record values = projected(tested, device, machine.host);
    for (const Condition& condition : conditions) {
      const Cell& cell = values.at(condition.field().name);
      const bool met = condition.isMetBy(cell);
      if (met && forPeople) continue;
      auto& cells = verdict.rows.emplace_back(projected(identity, device)).cells;
      cells.insert(cells.end(),
                   {{&conditionField, condition.text()}, {&actualField, actualOf(cell, forPeople)}, {&metField, met}});
    }
    if (meetsAll(conditions, values)) ++verdict.gpusMeeting;
  }
  verdict.passed =
      !anyFailed && std::cmp_greater_equal(verdict.gpusMeeting, gpusNeeded.value_or(std::ssize(machine.devices)));
  return verdict;
}

void run(Session& session) {
  const Arguments& arguments = session.arguments;
  arguments.forbid(any, {&atLeast});
  arguments.forbid(launch, {&option::from});
  if (arguments.has(quiet)) session.beQuiet();
  const Conditions conditions = gatherConditions(arguments);
  const auto gpusNeeded = arguments.has(any) ? 1 : arguments.number(atLeast, 1, mostDevices);
  Request request{.fields = fieldsNamed(tableField, {"hostname", "name"}), .selection = selectionOf(session)};
  addFields(request.fields, fieldsTestedBy(conditions));
  Machines machines(session, request);

  FieldList digest = conditionFields();
  std::erase_if(digest, [&](const Field* field) {
    return field == &metField || (field->name == "hostname" && !machines.isCluster());
  });
  const FieldList columns = session.columns(conditionFields(), digest);
  const bool forPeople = session.format().forPeople;
  session.begin({.rowsName = "conditions", .columns = columns});
  std::size_t hosts = 0, gpus = 0, gpusMeeting = 0;
  Texts failedHosts;
  while (const auto machine = machines.nextReported()) {
    HostVerdict verdict = judge(*machine, conditions, gpusNeeded, forPeople);
    ++hosts;
    gpus += machine->devices.size();
    gpusMeeting += verdict.gpusMeeting;
    if (!verdict.passed) failedHosts.push_back(Machines::nameOf(*machine));
    if (verdict.passed && forPeople) continue;
    for (Record& row : verdict.rows) {
      if (row.error && forPeople) row.cells.pop_back();
      session.add(projected(columns, row, machine->host));
    }
  }

  if (!failedHosts.empty()) session.setStatus(Status::answerIsNo);
  const bool passed = session.status() == Status::success;
  std::string summary =
      fmt::format("{}: {} of {} met {}", passed ? "PASS" : "FAIL", gpusMeeting, counted(gpus, "GPU"),
                  conditions.size() == 1 ? conditions.front().text() : counted(conditions.size(), "condition"));
  if (gpusNeeded) summary += fmt::format(" ({} needed{})", *gpusNeeded, machines.isCluster() ? " on each host" : "");
  if (machines.isCluster()) {
    summary += fmt::format("; {} of {} passed", hosts - failedHosts.size(), counted(hosts, "host"));
  }
  constexpr std::size_t mostHostsNamed = 10;
  if (machines.isCluster() && !failedHosts.empty()) summary += "; failed: " + listSome(failedHosts, mostHostsNamed);
  session.finish({.totals = {{{&total::passed, passed}}}, .summary = summary, .tone = passed ? Tone::good : Tone::bad});
}

constexpr const Option* options[] = {&file, &any, &atLeast, &launch, &quiet};
constexpr Example examples[] = {
    {"cuquery check 'cc>=8.0' 'memory>=40GiB' ECCEnabled '!integrated'", "Every GPU must meet all four"},
    {"cuquery check --any 'name~h100' 'arch>=hopper'", "One GPU is enough"},
    {"cuquery check --launch 'count>=1'", "Prove that each GPU computes"},
};

}  // namespace

const FieldList& conditionFields() {
  static const FieldList fields{&tableField("hostname"), &tableField("index"), &tableField("name"),
                                &conditionField,         &actualField,         &metField};
  return fields;
}

constexpr Command checkCommand{
    .name = "check",
    .summary = "Succeed only if every GPU meets every condition",
    .description =
        "No GPU, a failed GPU and an unavailable value never pass. Sizes and clocks need units. Put each condition in "
        "quotes.",
    .operands = &texts,
    .options = options,
    .fields = tableFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
