#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "cuquery/record.hpp"

namespace cuquery {

using Seconds = std::chrono::duration<double>;

/// A piece of work that can fail alone. Its service decides what the numbers mean.
struct Task {
  int kind = 0;
  int first = 0;
  int second = 0;
};

struct Answer {
  std::vector<Record> records = {};
  std::optional<Error> error = {};  ///< The task threw, crashed or ran out of time.
};

/// Something that performs tasks, and may hang or crash while it does.
/// Its functions may run in a forked copy of this process, so they must not rely on what changes here later.
struct Service {
  std::string_view subject;  ///< What messages blame, such as "the driver".
  FieldList vocabulary;      ///< Every field that its records may hold.
  std::function<std::vector<Record>(const Task&)> perform;

  /// Repeats the set-up that earlier tasks did, for a worker that takes over from a stuck or dead one.
  std::function<void()> resume = [] {};

  /// No two tasks overlap, and each has a deadline of its own. Otherwise one deadline holds for them all.
  bool isSerial = false;
};

/// The tasks of one service. They start in the order in which they were submitted.
class TaskQueue {
 public:
  using Callback = std::function<void(Answer)>;

  virtual ~TaskQueue() = default;

  /// The callback runs once, in this process, during `Runner::runUntil`. It may submit more.
  virtual void submit(Task task, Callback onAnswer) = 0;

  /// Starts the deadline again, for a task that is known to take this long.
  virtual void renewDeadline(Seconds expected) = 0;

  /// Forgets the tasks that have not started.
  virtual void dropWaiting() = 0;

  /// Every task has its answer.
  [[nodiscard]] virtual bool isIdle() const = 0;

  /// Every task has its answer or seems to hang.
  [[nodiscard]] virtual bool isSettled() const = 0;
};

/// Runs the tasks of several services, side by side if it can. What is unfinished when it is destroyed is abandoned.
class Runner {
 public:
  virtual ~Runner() = default;

  /// The queue lives as long as the runner.
  virtual TaskQueue& open(Service service) = 0;

  /// Runs tasks and their callbacks until `isDone` says so, which it must once every queue is idle.
  virtual void runUntil(const std::function<bool()>& isDone) = 0;

  /// Submits one task to a queue of this runner, and waits for its answer.
  Answer await(TaskQueue& queue, Task task);
};

/// How to run tasks in worker processes.
struct Isolation {
  Seconds timeout{60};
  std::function<void(std::string_view activity)> onWait = {};  ///< Told often what is being waited for.
};

/// Without isolation, tasks run in the calling thread: nothing is forked, and a hang or a crash is the caller's.
std::unique_ptr<Runner> startRunner(const std::optional<Isolation>& isolation);

}  // namespace cuquery
