#include <fmt/format.h>

#include "base/printable.hpp"
#include "base/text.hpp"
#include "cli/bench_text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/device_rows.hpp"
#include "cli/machines.hpp"
#include "cli/totals.hpp"
#include "cli/unmeasured.hpp"
#include "fields/subjects.hpp"
#include "measure/delivery.hpp"
#include "output/graphics.hpp"
#include "query/bench_survey.hpp"

namespace cuquery {
namespace {

constexpr Option duration{
    .name = "--duration",
    .value = "SECONDS",
    .help = "After the tests, hold a load on each GPU for this long, and chart its rate, clock and temperature"};
constexpr Option allMemory{.name = "--all-memory", .help = "Also write and verify all free memory"};

BenchOptions optionsOf(Session& session) {
  constexpr std::int64_t longest = 86'400;
  constexpr int barWidth = 40;
  const Arguments& arguments = session.arguments;
  arguments.forbid(option::from, {&duration, &allMemory, &option::force});
  return {
      .force = arguments.has(option::force),
      .allMemory = arguments.has(allMemory),
      .duration = std::chrono::seconds(arguments.number(duration, 1, longest).value_or(0)),
      .onProgress = [&session](int ordinal, double progress) {
        session.setProgress(
            progress < 1 ? fmt::format("GPU {}  {} {:.0f}%", ordinal, barOf(progress, barWidth), 100 * progress) : "");
      }};
}

/// What the GPUs add up to.
struct Tally {
  std::size_t gpus = 0;
  std::size_t delivering = 0;
  std::size_t unjudged = 0;

  /// With `force`, a GPU that is in use has done all that was asked if its results were right.
  void add(Session& session, const Record& gpu, bool force) {
    ++gpus;
    const Cell& delivers = gpu.at(field::delivers);
    if (gpu.error) return;
    if (delivers.value == Value(1)) ++delivering;
    if (delivers.value == Value(0)) session.setStatus(Status::answerIsNo);
    if (delivers.available()) return;
    ++unjudged;
    if (!force || !gpu.at(field::measuredFp32Flops).available()) {
      reportIfNotMeasured(session, gpuName(gpu), delivers);
    }
  }

  [[nodiscard]] std::string summary(const BenchOptions& options) const {
    std::string text = fmt::format("{} of {} delivered", delivering, counted(gpus, "GPU"));
    if (unjudged > 0) text += fmt::format(", and {} got no verdict", unjudged);
    const bool wasLonger = options.allMemory || options.duration > Seconds(0);
    if (wasLonger && delivering > 0) text += ". No test this short rules out rare faults";
    return text;
  }
};

void run(Session& session) {
  const BenchOptions options = optionsOf(session);
  const FieldList results = benchFields(options);
  const std::optional<FieldList> named = session.chosenFields(findDeviceField);
  // From a snapshot nothing is run, so all that it holds can be shown.
  const FieldList saved = session.arguments.has(option::from) ? benchTextFields() : FieldList{};
  Machines machines(
      session, {.fields = unionOf({hostFields(), results, deliveryInputFields(), saved, named.value_or(FieldList{})}),
                .selection = selectionOf(session),
                .bench = options});
  const FieldList peaks{&field::memoryBandwidth, &field::peakFp32Flops, &field::peakFp64Flops};
  const FieldList columns =
      named.value_or(unionOf({identityColumns(machines.isCluster()), {&field::name}, results, peaks}));

  std::optional<Machine> machine = machines.nextReported();
  session.begin({.rowsName = "devices",
                 .layout = named ? Layout::table : Layout::verbatim,
                 .columns = columns,
                 .headName = "host",
                 .head = machines.isCluster() ? Record{} : projected(hostFields(), machine->host)});
  Tally tally;
  std::string text;
  for (; machine; machine = machines.nextReported()) {
    if (machines.isCluster()) text += printable(nameOf(*machine)) + '\n';
    for (const Record& device : machine->devices) {
      const Record gpu = projected(benchTextFields(), device);
      tally.add(session, gpu, options.force);
      text += benchText(gpu) + '\n';
      session.add(projected(columns, device, machine->host));
    }
  }
  Ending ending = passOrFail(session.status(), tally.summary(options));
  if (tally.unjudged > 0 && session.status() == Status::success) {
    ending.summary =
        fmt::format("Every result was right, but the speed of {} was not judged", counted(tally.unjudged, "GPU"));
    ending.totals.cells.front().value = Unavailable{"a GPU was in use"};
  }
  ending.verbatim = text + ending.summary + '\n';
  if (named) ending.summary.clear();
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
        "It exits 1 if a rate is too low, 4 if a result is wrong, and 6 if a GPU is in use, which it then leaves "
        "alone. With --force such a GPU is measured, and exits 0 if its results are right, however slow it is.",
    .options = options,
    .fields = tableFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
