#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "cli/check_rows.hpp"
#include "cli/commands/commands.hpp"
#include "cli/machines.hpp"
#include "cli/totals.hpp"
#include "driver/cuda_device.hpp"
#include "fields/field_table.hpp"
#include "measure/outcome.hpp"
#include "record/condition.hpp"
#include "system/text_file.hpp"

namespace cuquery {
namespace {

constexpr Option texts{
    .value = "CONDITION...",
    .help = "A flag such as ECCEnabled or !integrated, or a comparison such as cc>=8.0, with == != < <= > >= ~ or !~",
    .completes = Completes::fields};
constexpr Option file{.name = "--file",
                      .shortName = "-f",
                      .value = "FILE",
                      .help = "Read conditions from a file, one on each line; # starts a comment",
                      .completes = Completes::files,
                      .repeats = true};
constexpr Option any{.name = "--any", .help = "Pass if one GPU meets every condition"};
constexpr Option atLeast{.name = "--at-least", .value = "N", .help = "Pass if N GPUs meet every condition"};
constexpr Option hostCount{.name = "--hosts", .value = "N", .help = "Fail unless exactly N machines were read"};
constexpr Option launch{.name = "--launch", .help = "Also run a test kernel on each GPU and check its result"};
constexpr Option quiet{
    .name = "--quiet", .shortName = "-q", .help = "Print nothing, and answer only with the exit status"};

Conditions gatherConditions(const Arguments& arguments) {
  constexpr std::size_t largestFile = 1 << 20;
  Conditions conditions = parseConditions(arguments.values(texts), findDeviceField);
  for (const std::string& path : arguments.values(file)) {
    TextFile source(File::input(path));
    const std::string contents = aboutFile(source.name(), [&] { return source.readAbout(largestFile + 1); });
    if (contents.size() > largestFile) throw usageError(fmt::format("{} is larger than 1 MiB", source.name()));
    append(conditions, parseConditionFile(contents, source.name(), findDeviceField));
  }
  if (arguments.has(launch)) conditions.emplace_back("launches", findDeviceField);
  if (conditions.empty()) {
    throw usageError("check needs a condition", "For example: cuquery check 'cc>=8.0' 'memory>=40GiB'");
  }
  return conditions;
}

/// What the hosts add up to. Every snapshot of a machine must pass, but the machine counts once.
struct Tally {
  std::size_t hosts = 0;
  std::size_t hostsRead = 0;  ///< Without the files that are no snapshots.
  std::size_t gpus = 0;
  std::size_t gpusPassing = 0;
  Texts failedHosts;
  std::set<std::string> failedMachines;
  std::size_t gpusPartlyJudged = 0;
  std::set<std::string> ratesNotJudged;

  void add(const Machine& machine, const MachineCheck& result, bool isRepeat) {
    if (!result.passed && failedMachines.insert(Census::keyOf(machine)).second) {
      failedHosts.push_back(nameOf(machine));
    }
    if (isRepeat) return;
    ++hosts;
    if (!isUnreadable(machine)) ++hostsRead;
    gpus += machine.devices.size();
    gpusPassing += result.gpusPassing;
    for (const Record& gpu : machine.devices) {
      const Texts labels = cuquery::ratesNotJudged(gpu);
      ratesNotJudged.insert(labels.begin(), labels.end());
      if (!labels.empty()) ++gpusPartlyJudged;
    }
  }
};

std::string summaryOf(const Tally& tally, const Conditions& conditions, std::optional<std::size_t> gpusNeeded,
                      bool isCluster) {
  const std::string demands =
      conditions.size() == 1 ? conditions.front().text() : counted(conditions.size(), "condition");
  std::string summary = fmt::format("{} of {} met {}", tally.gpusPassing, counted(tally.gpus, "GPU"), demands);
  if (gpusNeeded) summary += fmt::format(" ({} needed{})", *gpusNeeded, isCluster ? " on each host" : "");
  if (!isCluster) return summary;
  constexpr std::size_t mostHostsNamed = 10;
  summary += fmt::format("; {} of {} passed", tally.hosts - tally.failedHosts.size(), counted(tally.hosts, "host"));
  if (!tally.failedHosts.empty()) summary += "; failed: " + listSome(tally.failedHosts, mostHostsNamed);
  return summary;
}

void run(Session& session) {
  const Arguments& arguments = session.arguments;
  arguments.forbid(any, {&atLeast});
  arguments.forbid(launch, {&option::from});
  if (arguments.has(quiet)) session.beQuiet();
  const Conditions conditions = gatherConditions(arguments);
  const std::optional<std::size_t> gpusNeeded = arguments.has(any) ? 1 : arguments.number(atLeast, 1, mostDevices);
  constexpr std::int64_t mostHosts = 10'000'000;
  const std::optional<std::size_t> hostsNeeded = arguments.number(hostCount, 1, mostHosts);

  FieldList fields = unionOf({Census::fields(), {&field::name}, fieldsTestedBy(conditions)});
  if (contains(fields, field::delivers)) addFields(fields, {&field::judgedRates});
  Machines machines(
      session,
      {.fields = fields, .selection = selectionOf(session), .purpose = Purpose::gate, .bench = BenchOptions{}});

  const FieldList columns = session.columns(conditionFields(), conditionDigest(machines.isCluster()));
  const auto rowsOf = session.choose<CheckRows>({.people = whatFailed, .programs = everyResult});
  session.begin({.rowsName = "conditions", .columns = columns});
  Tally tally;
  while (const auto machine = machines.nextReported()) {
    const MachineCheck result = check(*machine, conditions, gpusNeeded);
    tally.add(*machine, result, machines.isRepeat(*machine, "Both were used, and each must pass."));
    for (const Record& row : rowsOf(*machine, conditions, result)) session.add(projected(columns, row, machine->host));
  }

  if (!tally.failedHosts.empty()) session.setStatus(Status::answerIsNo);
  std::string summary = summaryOf(tally, conditions, gpusNeeded, machines.isCluster());
  if (hostsNeeded && tally.hostsRead != *hostsNeeded) {
    const std::string miscount =
        fmt::format("{} read, and --hosts asks for {}", counted(tally.hostsRead, "host"), *hostsNeeded);
    session.report(Error(Status::answerIsNo, miscount));
    summary += "; " + miscount;
  }
  Ending ending = passOrFail(session.status(), summary);
  if (tally.gpusPartlyJudged > 0) {
    const Texts labels(tally.ratesNotJudged.begin(), tally.ratesNotJudged.end());
    ending.note = fmt::format("these rates have no known peak on {}, and were not judged: {}",
                              counted(tally.gpusPartlyJudged, "GPU"), listSome(labels, labels.size()));
  }
  session.finish(ending);
}

constexpr const Option* options[] = {&file, &any, &atLeast, &hostCount, &launch, &quiet};
constexpr Example examples[] = {
    {"cuquery check 'cc>=8.0' 'memory>=40GiB' ECCEnabled '!integrated'", "Every GPU must meet all four"},
    {"cuquery check --any 'name~h100' 'arch>=hopper'", "One GPU is enough"},
    {"cuquery check healthy delivers", "Every GPU must be healthy and reach its speed"},
    {"cuquery check --launch 'count>=1'", "Prove that each GPU computes"},
};

}  // namespace

constexpr Command checkCommand{
    .name = "check",
    .summary = "Succeed only if every GPU meets every condition",
    .description =
        "The check fails if there is no GPU, if a GPU has failed, or if a tested value is unknown. Sizes and clocks "
        "need units. Put each condition in quotes, so that the shell leaves < and > alone.",
    .operands = &texts,
    .options = options,
    .fields = tableFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
