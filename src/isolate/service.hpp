#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "isolate/wire.hpp"
#include "system/child_process.hpp"

namespace cuquery {

using Records = std::vector<Record>;

struct Answer {
  Records records = {};
  std::optional<Error> error = {};  ///< The task threw, crashed or ran out of time.

  /// For a task that gives one record: that record, or one that holds the error.
  [[nodiscard]] Record single() && { return error ? Record{.error = error} : std::move(records.at(0)); }
};

/// Performs tasks in their encoded form, in several threads at once.
using Performer = std::function<Records(std::string_view task)>;

/// One kind of worker. It holds no state, so that a new process can become one.
struct Service {
  const Vocabulary& (*vocabulary)();
  Performer (*start)();
  const ChildProcess::Role* role;
};

/// A task that is ready to be sent.
struct Order {
  const Service* service;
  std::string task;
};

/// An `Error` that the task throws becomes the answer.
Answer answerTo(std::string_view task, const Performer& perform);

/// What a worker does until its connection closes.
void serve(const Service& service, Connection connection, char* sharedMemory);

/// Makes a service of two types.
/// - `Task` is a variant of plain structures, each of whose `members()` ties all that it holds.
/// - `State` is what a worker keeps between tasks. It has a `perform` for each task, and a static `vocabulary`.
template <class Task, class State>
class ServiceOf {
 public:
  static Order order(Task task) {
    WireWriter wire(State::vocabulary());
    wire.put(task.index());
    forEachMember(task, [&](const auto& member) { wire.put(member); });
    return {&service, wire.take()};
  }

 private:
  static void forEachMember(Task& task, auto visit) {
    const auto visitAll = [&](auto&... members) { (visit(members), ...); };
    std::visit([&](auto& typed) { std::apply(visitAll, typed.members()); }, task);
  }

  static Task decoded(std::string_view bytes) {
    WireReader wire(bytes, State::vocabulary());
    Task task;
    wire.choose(task);
    forEachMember(task, [&](auto& member) { wire.get(member); });
    return task;
  }

  static Performer start() {
    return [state = std::make_shared<State>()](std::string_view bytes) {
      return std::visit([&](const auto& task) { return state->perform(task); }, decoded(bytes));
    };
  }

  static void main(Connection connection, char* sharedMemory) { serve(service, std::move(connection), sharedMemory); }

  static inline const ChildProcess::Role role{main};
  static constexpr Service service{State::vocabulary, start, &role};
};

/// Without the copy that a list in braces would make.
inline Records justOne(Record record) {
  Records records;
  records.push_back(std::move(record));
  return records;
}

}  // namespace cuquery
