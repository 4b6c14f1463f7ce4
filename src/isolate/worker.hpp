#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "isolate/channel.hpp"
#include "isolate/isolation.hpp"
#include "isolate/protocol.hpp"
#include "isolate/service.hpp"

namespace cuquery {

/// A process or a thread that performs a service's tasks, a batch at a time. It ends with this object, except that a
/// thread cannot be stopped in the middle of a task.
class Worker {
 public:
  /// It performs `setUp` before its first batch.
  Worker(const Service& service, Placement placement, std::optional<std::string> setUp);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// It has answered all that it was sent, and only then takes more.
  [[nodiscard]] bool isFree() const { return unanswered_ == 0; }
  void send(const std::vector<Ticket>& tickets, const Texts& tasks);

  [[nodiscard]] const Connection& connection() const { return channel_->connection(); }
  /// The answers that have come. It does not wait.
  std::vector<std::pair<Ticket, Answer>> receive();

  /// Such as "Segmentation fault", once `receive` has found it gone.
  [[nodiscard]] const std::optional<std::string>& causeOfDeath() const { return causeOfDeath_; }

  /// The call that each running task is in. This holds also after a crash.
  [[nodiscard]] std::map<Ticket, std::string> running() const;

 private:
  const Vocabulary& vocabulary_;
  std::optional<std::string> setUp_;
  SharedMemory sharedMemory_;
  const Board* board_;
  std::optional<Channel> channel_;
  std::optional<ChildProcess> process_;
  std::thread thread_;
  std::size_t unanswered_ = 0;
  std::optional<std::string> causeOfDeath_;
};

}  // namespace cuquery
