#include <fmt/format.h>

#include "base/printable.hpp"
#include "cli/bench_table.hpp"
#include "cli/bench_text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/device_rows.hpp"
#include "cli/machines.hpp"
#include "cli/totals.hpp"
#include "fields/peer_fields.hpp"
#include "measure/delivery.hpp"
#include "measure/outcome.hpp"
#include "output/graphics.hpp"
#include "snapshot/optional_fields.hpp"

namespace cuquery {
namespace {

constexpr Option duration{
    .name = "--duration",
    .value = "SECONDS",
    .help = "After the tests, hold a load on all GPUs for this long, and judge how each keeps its rate"};
constexpr Option allMemory{.name = "--all-memory", .help = "Also write and verify all free memory"};

BenchOptions optionsOf(Session& session) {
  constexpr std::int64_t longest = 86'400;
  constexpr int barWidth = 40;
  const Arguments& arguments = session.arguments;
  arguments.forbid(option::from, {&duration, &allMemory, &option::force});
  return {.force = arguments.has(option::force),
          .allMemory = arguments.has(allMemory),
          .duration = std::chrono::seconds(arguments.number(duration, 1, longest).value_or(0)),
          // The GPUs hold their loads at the same time.
          .onProgress = [&session](int /*ordinal*/, double progress) {
            session.setProgress(
                progress < 1 ? fmt::format("Load  {} {:.0f}%", barOf(progress, barWidth), 100 * progress) : "");
          }};
}

void run(Session& session) {
  const BenchOptions options = optionsOf(session);
  const FieldList results = benchFields(options);
  const std::optional<FieldList> named = session.chosenFields(findDeviceField);
  // From a snapshot nothing is run, so all that it holds can be shown.
  const bool isSaved = session.arguments.has(option::from);
  const FieldList saved = isSaved ? benchTextFields() : FieldList{};
  const auto labels = session.choose<FieldList>({.monitors = FieldList{&field::uuid}});
  Machines machines(
      session,
      {.fields = unionOf({hostFields(), labels, results, deliveryEvidence(), saved, named.value_or(FieldList{})}),
       .selection = selectionOf(session),
       .linkFields = allPeerFields(),
       .bench = options});
  const FieldList peaks{&field::memoryBandwidth, &field::peakFp32Flops, &field::peakFp64Flops};
  const FieldList columns =
      named.value_or(unionOf({identityColumns(machines.isCluster()), labels, {&field::name}, results, peaks}));

  std::optional<Machine> machine = machines.nextReported();
  session.begin({.rowsName = "devices",
                 .layout = named ? Layout::table : Layout::verbatim,
                 .columns = columns,
                 .headName = "host",
                 .head = machines.isCluster() ? Record{} : projected(hostFields(), machine->host)});
  BenchOutcome outcome(isSaved ? std::nullopt : std::optional(options));
  std::string text;
  std::vector<Record> links;
  for (; machine; machine = machines.nextReported()) {
    if (machines.isCluster()) text += printable(nameOf(*machine)) + '\n';
    std::vector<Record> gpus;
    for (const Record& device : machine->devices) {
      const Record& gpu = gpus.emplace_back(projected(benchTextFields(), device));
      if (const auto failure = outcome.add(gpu)) session.report(*failure);
      session.add(projected(columns, device, machine->host));
    }
    if (!gpus.empty()) text += (gpus.size() == 1 ? benchText(gpus.front()) : benchTable(gpus)) + '\n';
    if (!machines.isCluster()) links = std::move(machine->peers);
  }
  if (outcome.anyIsSlow()) session.setStatus(Status::answerIsNo);
  Ending ending = passOrFail(session.status(), outcome.summary());
  if (outcome.anyIsUnjudged() && session.status() == Status::success) {
    ending.summary = outcome.summaryOfForcedRun();
    ending.totals.cells.front().value = Unavailable{"a GPU was in use", Cause::measuredInUse};
  }
  ending.verbatim = text + ending.summary + '\n';
  if (named) ending.summary.clear();
  dropUnsavedRates(links);
  if (!links.empty()) ending.appendixName = "peers";
  ending.appendix = std::move(links);
  session.finish(ending);
}

constexpr const Option* options[] = {&duration, &allMemory, &option::force};
constexpr Example examples[] = {
    {"cuquery bench", "Prove that each GPU delivers"},
    {"cuquery bench --all-memory --duration 5", "Also verify all memory, and look for throttling"},
};

}  // namespace

constexpr Command benchCommand{
    .name = "bench",
    .summary = "Measure memory, copies and arithmetic, and judge them",
    .description =
        "It exits 1 if a rate is too low, 4 if a result is wrong, and 6 if it can give no verdict, as on a GPU that is "
        "in use, "
        "which it then leaves alone. With --force such a GPU is measured, and exits 0 if its results are right, "
        "however slow it is.",
    .options = options,
    .fields = tableFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
