#include "cli/supervisor.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <list>

#include "cli/terminal.hpp"
#include "cli/worker.hpp"
#include "query/wire.hpp"

namespace cuquery {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

constexpr std::int64_t introductionMessage = -1, countMessage = -2;  // Any other message starts with its item.
constexpr std::size_t mostWorkersAtOnce = 16;

/// Runs in the worker. Workers of one job draw items from one counter.
void work(const Job& job, std::atomic<int>& nextItem, const Worker::Link& parent) {
  WireWriter wire(job.vocabulary);
  const auto send = [&](std::int64_t kind, const auto& writeAnswer) {
    wire.bytes().clear();
    wire.integer(kind);
    try {
      writeAnswer();
    } catch (const Error& error) {
      wire.error(error);
    }
    parent.send(wire.bytes());
  };
  const auto writeRecords = [&](const std::vector<Record>& records) {
    wire.error(std::nullopt);
    wire.integer(std::ssize(records));
    for (const Record& record : records) wire.record(record);
  };

  send(introductionMessage, [&] { writeRecords({job.introduce()}); });
  int count = 0;
  send(countMessage, [&] {
    count = job.countItems();
    wire.error(std::nullopt);
    wire.integer(count);
  });
  while (count > 0 && (parent.item = nextItem++) < count) {
    send(parent.item, [&] { writeRecords(job.read(parent.item)); });
  }
}

/// The workers of one job, and what they have answered.
class Crew {
 public:
  Crew(const Job& job, Seconds timeout) : job_(job), timeout_(timeout) { hire(); }

  [[nodiscard]] bool isDone() const { return result_.error || (counted_ && unanswered_ == 0); }
  [[nodiscard]] std::list<Worker>& workers() { return workers_; }
  [[nodiscard]] JobResult takeResult() { return std::move(result_); }

  [[nodiscard]] Clock::time_point deadline() const {
    return (job_.isLong ? lastNews_ : start_) + std::chrono::duration_cast<Clock::duration>(timeout_);
  }

  void listenTo(Worker& worker) {
    if (worker.receive([&](std::string_view message) { accept(message); })) return;
    const bool diedAtWork = isOpen(worker.item());
    const bool finished = counted_ && worker.item() >= std::ssize(answered_);
    if (!finished && !isDone()) {
      lastFailure_ = Error(Status::driverFailed,
                           fmt::format("the driver crashed in {} ({})", worker.lastCall(), worker.causeOfDeath()));
    }
    if (diedAtWork) answer(worker.item(), {{}, lastFailure_});
    workers_.remove_if([&](const Worker& other) { return &other == &worker; });
    if (diedAtWork && hasUnclaimed()) hire();
    if (workers_.empty() && !isDone()) failTheRest(lastFailure_);
  }

  void checkClock() {
    if (isDone()) return;
    if (Clock::now() >= deadline()) {
      const auto stuck = [&](const Worker& worker) {
        return Error(Status::timedOut,
                     fmt::format("the driver did not return from {} within {} s", worker.lastCall(), timeout_.count()));
      };
      for (const Worker& worker : workers_) answer(worker.item(), {{}, stuck(worker)});
      failTheRest(stuck(workers_.back()));
      return;
    }
    const bool stalled =
        Clock::now() - lastNews_ > std::min<Seconds>(2s, timeout_ / 4) && isOpen(workers_.back().item());
    if (stalled && !job_.isLong && hasUnclaimed() && workers_.size() < mostWorkersAtOnce) hire();
  }

  [[nodiscard]] std::string activity() const {
    const Worker& worker = workers_.front();
    const std::string place =
        isOpen(worker.item()) ? fmt::format(" ({} of {})", worker.item() + 1, answered_.size()) : "";
    return fmt::format("cuquery: waiting for {}{}", worker.lastCall(), place);
  }

 private:
  void hire() {
    workers_.emplace_back([&](const Worker::Link& parent) { work(job_, *nextItem_.operator->(), parent); });
    lastNews_ = Clock::now();
  }

  [[nodiscard]] bool isOpen(std::int64_t item) const {
    return item >= 0 && item < std::ssize(answered_) && !answered_[static_cast<std::size_t>(item)];
  }
  [[nodiscard]] bool hasUnclaimed() const { return nextItem_->load() < std::ssize(answered_); }

  void answer(std::int64_t item, ItemResult outcome) {
    if (!isOpen(item)) return;
    answered_[static_cast<std::size_t>(item)] = true;
    result_.items[static_cast<std::size_t>(item)] = std::move(outcome);
    --unanswered_;
  }

  void failTheRest(const Error& error) {
    if (!counted_) result_.error = error;
    for (std::int64_t item = 0; item < std::ssize(answered_); ++item) answer(item, {{}, error});
  }

  void accept(std::string_view message) {
    lastNews_ = Clock::now();
    WireReader wire(message, job_.vocabulary);
    const std::int64_t kind = wire.integer();
    ItemResult outcome{{}, wire.error()};
    const std::int64_t count = outcome.error ? 0 : wire.integer();
    if (kind == countMessage) {
      if (counted_) return;
      result_.error = outcome.error;
      counted_ = !outcome.error;
      unanswered_ = static_cast<std::size_t>(count);
      answered_.resize(unanswered_);
      result_.items.resize(unanswered_);
      return;
    }
    while (std::ssize(outcome.records) < count) outcome.records.push_back(wire.record());
    if (kind != introductionMessage) return answer(kind, std::move(outcome));
    if (!counted_) {
      result_.introduction = outcome.error ? Record{.error = outcome.error} : std::move(outcome.records.front());
    }
  }

  const Job& job_;
  Seconds timeout_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point lastNews_;
  Shared<std::atomic<int>> nextItem_;
  std::list<Worker> workers_;
  JobResult result_;
  bool counted_ = false;
  std::vector<bool> answered_;
  std::size_t unanswered_ = 0;
  Error lastFailure_{Status::driverFailed, "the driver stopped answering"};
};

/// Waits a moment for news from any worker, and takes it in.
void listen(std::list<Crew>& crews) {
  constexpr auto longestWait = 50ms;
  std::vector<pollfd> pipes;
  std::vector<std::pair<Crew*, Worker*>> senders;
  auto wakeUp = Clock::now() + longestWait;
  for (Crew& crew : crews) {
    if (crew.isDone()) continue;
    wakeUp = std::min(wakeUp, crew.deadline());
    for (Worker& worker : crew.workers()) {
      pipes.push_back({worker.descriptor(), POLLIN, 0});
      senders.emplace_back(&crew, &worker);
    }
  }
  const auto wait = std::chrono::ceil<std::chrono::milliseconds>(wakeUp - Clock::now());
  poll(pipes.data(), pipes.size(), static_cast<int>(std::max(wait, 0ms).count()));
  for (std::size_t i = 0; i < pipes.size(); ++i) {
    if (pipes[i].revents != 0) senders[i].first->listenTo(*senders[i].second);
  }
}

}  // namespace

std::vector<JobResult> supervise(std::span<const Job> jobs, Seconds timeout) {
  std::list<Crew> crews;
  for (const Job& job : jobs) crews.emplace_back(job, timeout);
  StatusLine status(2s);
  for (;;) {
    const auto busy = std::ranges::find_if_not(crews, &Crew::isDone);
    if (busy == crews.end()) break;
    if (status.isDue()) status.show(busy->activity());
    listen(crews);
    for (Crew& crew : crews) crew.checkClock();
  }
  std::vector<JobResult> results;
  for (Crew& crew : crews) results.push_back(crew.takeResult());
  return results;
}

}  // namespace cuquery
