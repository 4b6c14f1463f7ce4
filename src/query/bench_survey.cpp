#include "query/bench_survey.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/lists.hpp"
#include "diagnose/health.hpp"
#include "measure/delivery.hpp"
#include "query/bench_worker.hpp"
#include "record/report.hpp"

namespace cuquery {
namespace {

using enum BenchTest;

std::set<BenchTest> testsNamedIn(const FieldList& fields) {
  std::set<BenchTest> tests;
  for (const Field* field : fieldsFrom<FromBench>(fields)) tests.insert(std::get<FromBench>(sourceOf(*field)).test);
  if (tests.erase(verdict) > 0) tests.insert({memory, hostCopies, fp32, fp64, tensor});
  return tests;
}

Error inUse(const std::string& tenant) { return {Status::unavailable, std::string(leftAlone) + tenant}; }

/// One value from each part of a held load, if every part has it.
Value seriesOf(const std::vector<Record>& parts, const Field& field) {
  Integers series;
  for (const Record& part : parts) {
    const auto value = part.get<std::int64_t>(field);
    if (!value) return Unavailable{"NVML did not say"};
    series.push_back(*value);
  }
  return series;
}

/// The link of a GPU while it copied, as health's rule reads it.
Record linkUnderLoad(const Findings& findings, const Record& gpu) {
  const auto copies = findings.results.find(hostCopies);
  Record link = projected(
      {&field::pcieGeneration, &field::pcieWidth, &field::maxPcieGeneration, &field::maxPcieWidth, &field::name},
      copies != findings.results.end() ? copies->second : Record{}, gpu);
  link.cells.push_back({&field::performanceState, 0});  // Under load no link saves power, whatever the state.
  return link;
}

class BenchSurvey {
 public:
  BenchSurvey(const Request& request, Runner& runner, TaskQueue& queue)
      : request_(request), options_(*request.bench), runner_(runner), queue_(queue) {}

  void measureGpus(Machine& machine) {
    const std::set<BenchTest> tests = testsNamedIn(request_.fields);
    std::map<Record*, Findings> found;
    for (Record& gpu : machine.devices) {
      if (!tests.empty() && !gpu.error && request_.selection.includes(gpu)) found[&gpu] = runTests(tests, gpu);
    }
    if (!contains(request_.fields, field::delivers)) return;
    for (auto& [gpu, findings] : found) {
      findings.hasSlowLink = hasSlowLinkAmong(found, *gpu);
      if (!gpu->error) append(gpu->cells, judgeDelivery(findings, *gpu));
      if (gpu->error && isWrongResult(*gpu->error)) gpu->cells.push_back({&field::delivers, false});
    }
  }

  void measureLinks(Machine& machine) {
    if (!contains(request_.linkFields, peerField::measuredBandwidth)) return;
    for (Record& link : machine.peers) {
      if (!link.error) measureLink(link, machine.devices);
    }
    std::ignore = ask({BenchWorker::close});
  }

 private:
  /// Runs one task with a deadline of its own. A failure becomes the record's error.
  Record ask(Task task, Seconds expected = {}) {
    queue_.renewDeadline(expected);
    Answer answer = runner_.await(queue_, task);
    return answer.error ? Record{.error = answer.error} : std::move(answer.records.front());
  }

  Record askTest(BenchTest test, Seconds duration = {}) {
    return ask({BenchWorker::test, int(test), static_cast<int>(duration.count() * 1000)}, duration);
  }

  Findings runTests(const std::set<BenchTest>& tests, Record& gpu) {
    Findings findings{.tenant = tenantOf(gpu, getpid())};
    const bool isLeftAlone = findings.tenant && !options_.force;
    if (!isLeftAlone) {
      // There is no index if NVML has hung or crashed, so it cannot take the tests with it.
      const int nvmlIndex = gpu.get<int>(field::nvmlIndex).value_or(-1);
      gpu.error = ask({BenchWorker::open, gpu.at(field::index).as<int>(), nvmlIndex}).error;
    }
    for (const BenchTest test : tests) {
      if (gpu.error) break;
      const Record result =
          isLeftAlone ? Record{.error = inUse(*findings.tenant)} : runTest(test, gpu, findings.tenant.has_value());
      if (result.error && result.error->status != Status::unavailable) gpu.error = result.error;
      append(gpu.cells, cellsOf(test, result, gpu));
      findings.results[test] = result;
    }
    // The worker of a GPU that hung has been killed, which freed it.
    if (isLeftAlone || (gpu.error && gpu.error->status == Status::timedOut)) return findings;
    if (const auto failure = ask({BenchWorker::close}).error; !gpu.error) gpu.error = failure;
    return findings;
  }

  Record runTest(BenchTest test, const Record& gpu, bool isShared) {
    if (test == heldLoad) return holdLoad(gpu.at(field::index).as<int>());
    Record result = askTest(test);
    if (isShared || shortfallsOf(test, result, gpu).empty()) return result;
    // A GPU that was asleep needs time to raise its clocks, so a low rate must last before it counts.
    return askTest(test, Seconds(0.5));
  }

  Record holdLoad(int ordinal) {
    if (options_.duration <= Seconds(0)) {
      return {.error = Error(Status::unavailable, "only bench --duration holds a load")};
    }
    constexpr double leastParts = 40;
    const auto partCount = static_cast<int>(std::max(leastParts, std::ceil(options_.duration.count())));
    std::vector<Record> parts;
    std::int64_t events = 0;
    for (int part = 0; part < partCount; ++part) {
      if (options_.onProgress) options_.onProgress(ordinal, static_cast<double>(part) / partCount);
      const Record& result = parts.emplace_back(askTest(heldLoad, options_.duration / partCount));
      if (result.error) return result;
      events |= result.get<std::int64_t>(field::clockEvents).value_or(0);
    }
    if (options_.onProgress) options_.onProgress(ordinal, 1);
    Record held{{{&field::heldFlops, seriesOf(parts, field::measuredTensorFlops)},
                 {&field::heldSmClocks, seriesOf(parts, field::currentSmClock)},
                 {&field::heldTemperatures, seriesOf(parts, field::temperature)},
                 {&field::heldPowerDraws, seriesOf(parts, field::powerDraw)}}};
    if (events != 0) held.cells.push_back({&field::clockEvents, events});
    return held;
  }

  /// Against the other GPUs as they ran under load. Health has already compared it with those that were not measured.
  static bool hasSlowLinkAmong(const std::map<Record*, Findings>& found, Record& gpu) {
    std::vector<Record> sameModel;
    for (const auto& [other, findings] : found) {
      if (other != &gpu && other->at(field::name).value == gpu.at(field::name).value) {
        sameModel.push_back(linkUnderLoad(findings, *other));
      }
    }
    const bool wasDegraded =
        (gpu.get<std::int64_t>(field::healthIssues).value_or(0) & healthSignal::pcieLink.value) != 0;
    const Record link = linkUnderLoad(found.at(&gpu), gpu);
    return isLinkDegraded({link, sameModel}) || (wasDegraded && hasSlowLink(link));
  }

  void measureLink(Record& link, const std::vector<Record>& devices) {
    const int from = link.at(peerField::from).as<int>();
    const int to = link.at(peerField::to).as<int>();
    std::optional<Error> obstacle;
    for (const int end : {from, to}) {
      const Record& gpu = devices.at(static_cast<std::size_t>(end));
      if (const auto tenant = tenantOf(gpu, getpid()); tenant && !options_.force) obstacle = inUse(*tenant);
      if (gpu.error) obstacle = Error(Status::unavailable, gpu.error->what());
    }
    const Record result = obstacle ? Record{.error = obstacle} : ask({BenchWorker::copyToPeer, from, to});
    append(link.cells, result.cells);
    if (!result.error) return;
    link.cells.push_back({&peerField::measuredBandwidth, Unavailable{result.error->what()}});
    if (result.error->status != Status::unavailable) link.error = result.error;
    if (isWrongResult(*result.error)) {
      link.error->hint = "An IOMMU or PCIe ACS may be dropping the copies. Try iommu=pt on the kernel's command line.";
    }
  }

  const Request& request_;
  const BenchOptions& options_;
  Runner& runner_;
  TaskQueue& queue_;
};

}  // namespace

FieldList benchFields(const BenchOptions& options) {
  std::vector<BenchTest> tests{memory, hostCopies, fp32, fp64, tensor, verdict};
  if (options.allMemory) tests.push_back(allMemory);
  if (options.duration > Seconds(0)) tests.push_back(heldLoad);
  return fieldsMeasuredBy(tests);
}

bool needsMeasuring(const Request& request) {
  return request.bench && (std::ranges::any_of(request.fields, comesFrom<FromBench>) ||
                           contains(request.linkFields, peerField::measuredBandwidth));
}

Request widenedForMeasuring(Request request) {
  addFields(request.fields, deliveryInputFields());
  const FieldList verdicts = fieldsMeasuredBy({verdict});
  const auto isVerdict = [&](const Field* field) { return contains(verdicts, *field); };
  if (std::ranges::any_of(request.fields, isVerdict)) {
    addFields(request.fields, unionOf({verdicts, {&field::healthIssues}}));
  }
  request.failsLostGpus = true;
  return request;
}

void measure(Machine& machine, const Request& request, Runner& runner, TaskQueue& queue) {
  if (machine.error || !request.selection.isFoundIn(machine.devices)) return;
  std::ignore = request.selection.pick(machine.devices);  // An ambiguous name must not load several GPUs.
  BenchSurvey survey(request, runner, queue);
  survey.measureGpus(machine);
  survey.measureLinks(machine);
}

void markUnmeasured(Machine& machine, const Request& request) {
  static const Unavailable absence{std::string(notMeasured)};
  for (const Field* field : fieldsFrom<FromBench>(request.fields)) {
    for (Record& gpu : machine.devices) gpu.cells.push_back({field, absence});
  }
  if (!contains(request.linkFields, peerField::measuredBandwidth)) return;
  for (Record& link : machine.peers) link.cells.push_back({&peerField::measuredBandwidth, absence});
}

}  // namespace cuquery
