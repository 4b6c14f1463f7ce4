#include <mutex>
#include <thread>

#include "base/activity.hpp"
#include "isolate/dispatcher.hpp"
#include "support/data.hpp"
#include "support/processes.hpp"
#include "system/process.hpp"

using namespace cuquery;
using namespace std::chrono_literals;

namespace {

enum Kind : int { echo, refuse, stumble, crash, hang, jam, slow, verySlow, tellProcess };

constexpr Field number{.name = "number"};

struct Act {
  Kind kind;
  int label = 0;
  auto members() { return std::tie(kind, label); }
};

struct Repeat {
  FieldList fields;
  std::optional<std::string> text;
  auto members() { return std::tie(fields, text); }
};

class Actor {
 public:
  static const Vocabulary& vocabulary() {
    static const Vocabulary& fields = Vocabulary::lasting({&number});
    return fields;
  }

  Records perform(const Act& act) {
    announceActivity("task " + std::to_string(act.label));
    std::unique_lock lock(driverLock_);
    if (act.kind != jam) lock.unlock();
    if (act.kind == refuse) throw Error(Status::unavailable, "refused");
    if (act.kind == stumble) throw std::out_of_range("oops");
    if (act.kind == crash) std::_Exit(9);
    while (act.kind == hang || act.kind == jam) std::this_thread::sleep_for(1h);
    if (act.kind == slow) std::this_thread::sleep_for(400ms);
    if (act.kind == verySlow) std::this_thread::sleep_for(4s);
    return justOne({{{&number, act.kind == tellProcess ? ownProcessId() : act.label}}});
  }

  static Records perform(const Repeat& task) { return justOne({{{task.fields.at(0), task.text.value_or("none")}}}); }

 private:
  std::mutex driverLock_;
};

Order order(std::variant<Act, Repeat> task) {
  return ServiceOf<std::variant<Act, Repeat>, Actor>::order(std::move(task));
}

std::string textOf(const Answer& answer) {
  return answer.error ? answer.error->what() : answer.records.at(0).at(number).text();
}

/// Each task's label, or its error.
Lines answersTo(const std::vector<Kind>& kinds, Dispatcher& workers) {
  Batch<int> batch(workers);
  int label = 0;
  for (const Kind kind : kinds) {
    batch.add(label, order(Act{kind, label}));
    ++label;
  }
  Lines answers;
  for (const auto& [key, answer] : batch.finish()) answers.push_back(textOf(answer));
  return answers;
}

Lines answersTo(const std::vector<Kind>& kinds, const Isolation& isolation) {
  Dispatcher workers(isolation);
  return answersTo(kinds, workers);
}

}  // namespace

TEST_CASE("processes, threads and the calling thread give the same answers") {
  std::vector<Kind> kinds(5000, echo);
  kinds[500] = refuse;
  for (const Placement placement : {Placement::processes, Placement::threads, Placement::callingThread}) {
    Dispatcher workers({placement});
    const Lines answers = answersTo(kinds, workers);
    REQUIRE(answers.size() == kinds.size());
    CHECK(answers[500] == "refused");
    CHECK(answers[4999] == "4999");
    CHECK(textOf(workers.run(order(Repeat{{&number}, "a text"}))) == "a text");
    CHECK(textOf(workers.run(order(Repeat{{&number}, std::nullopt}))) == "none");
    CHECK(workers.run(order(Act{stumble})).error->status == Status::internalError);
  }
}

TEST_CASE("a crash or a hang costs only its own task, also one that stops the whole worker") {
  const std::string crashed = "the driver crashed in task 1 (exit status 9)";
  const std::string hung = "the driver did not return from task 3 within 3 s";
  CHECK(answersTo({slow, crash, echo, hang, echo}, {.timeout = 3s}) == Lines{"0", crashed, "2", hung, "4"});
  CHECK(answersTo({echo, echo, slow, jam, echo, echo}, {.timeout = 3s}) == Lines{"0", "1", "2", hung, "4", "5"});
}

TEST_CASE("slow tasks run side by side, so that together they may take longer than the deadline") {
  for (const Placement placement : {Placement::processes, Placement::threads}) {
    const Lines answers = answersTo(std::vector(20, slow), {placement, 4s});
    for (std::size_t label = 0; label < answers.size(); ++label) CHECK(answers[label] == std::to_string(label));
  }
}

TEST_CASE("a thread that is late is left behind, and later tasks get another") {
  Dispatcher workers({Placement::threads, 1s});
  CHECK(answersTo({verySlow, echo}, workers) == Lines{"the driver did not return from task 0 within 1 s", "1"});
  CHECK(answersTo({echo}, workers) == Lines{"0"});
  std::this_thread::sleep_for(4s);  // It must not outlive the test program's statics.
}

TEST_CASE("a task that nobody waits for ends with its batch") {
  Dispatcher workers({.timeout = 2s});
  const std::string before = textOf(workers.run(order(Act{tellProcess})));
  CHECK(textOf(workers.run(order(Act{tellProcess}))) == before);
  Batch<int> batch(workers);
  batch.add(0, order(Act{hang}), {.expected = 100s});
  CHECK(batch.finishUnlessHung().empty());
  CHECK(textOf(workers.run(order(Act{tellProcess}))) != before);
  CHECK(endsSoon(std::stoi(before)));
}

TEST_CASE("a service that cannot be started again fails the rest") {
  for (const auto& [kind, message] :
       std::map<Kind, std::string>{{refuse, "refused"},
                                   {crash, "the driver crashed in task 9 (exit status 9)"},
                                   {hang, "the driver did not return from task 9 within 1 s"}}) {
    Dispatcher workers({.timeout = 1s});
    workers.repeatInNewWorkers(order(Act{kind, 9}));
    const Lines expected{message, message};
    CHECK(answersTo({echo, echo}, workers) == expected);
    CHECK(answersTo({echo, echo}, workers) == expected);
  }
}
