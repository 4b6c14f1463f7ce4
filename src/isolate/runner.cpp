#include "isolate/runner.hpp"

#include "isolate/runners.hpp"

namespace cuquery {

Answer answerTo(const Task& task, const Service& service) {
  try {
    return {.records = service.perform(task)};
  } catch (const Error& error) {
    return {.error = error};
  }
}

Answer Runner::await(TaskQueue& queue, Task task) {
  std::optional<Answer> answer;
  queue.submit(task, [&](Answer given) { answer = std::move(given); });
  runUntil([&] { return answer.has_value(); });
  return std::move(*answer);
}

std::unique_ptr<Runner> startRunner(const std::optional<Isolation>& isolation) {
  return isolation ? startWorkerRunner(*isolation) : startThreadRunner();
}

}  // namespace cuquery
