#include "isolate/worker.hpp"

#include "system/memory.hpp"

namespace cuquery {
namespace {

/// The thread shares the memory, since it may outlive its `Worker`.
void runInThread(ChildProcess::Main main, Connection toParent, const std::shared_ptr<char[]>& memory) try {
  main(std::move(toParent), memory.get());
} catch (const std::exception&) {
  return;  // Its connection has closed, which tells the parent.
}

}  // namespace

Worker::Worker(const Service& service, Placement placement, std::optional<std::string> setUp)
    : vocabulary_(service.vocabulary()),
      setUp_(std::move(setUp)),
      sharedMemory_(sharedMemory(sizeof(Board))),
      board_(new (sharedMemory_.bytes.get()) Board) {
  auto [ours, theirs] = connectedEnds();
  channel_.emplace(std::move(ours));
  if (placement == Placement::processes) {
    process_.emplace(*service.role, std::move(theirs), sharedMemory_);
    return;
  }
  try {
    thread_ = std::thread(runInThread, service.role->main, std::move(theirs), sharedMemory_.bytes);
  } catch (const std::system_error& failure) {
    throw cannotStartWorker(failure.code());
  }
}

Worker::~Worker() {
  if (!thread_.joinable()) return;
  channel_.reset();
  if (isFree()) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

void Worker::send(const std::vector<Ticket>& tickets, const Texts& tasks) {
  WireWriter wire(vocabulary_);
  wire.put(std::exchange(setUp_, std::nullopt));
  wire.put(tickets);
  wire.put(tasks);
  channel_->send(wire.take());
  unanswered_ = tickets.size();
}

std::vector<std::pair<Ticket, Answer>> Worker::receive() {
  std::vector<std::pair<Ticket, Answer>> answers;
  const auto readAnswers = [&](std::string_view message) {
    for (WireReader wire(message, vocabulary_); !wire.isAtEnd(); --unanswered_) {
      auto& [ticket, answer] = answers.emplace_back();
      wire.get(ticket);
      wire.get(answer.error);
      wire.get(answer.records);
    }
  };
  while (!isFree() && !causeOfDeath_ && connection().hasInput()) {
    if (!channel_->receive(readAnswers)) causeOfDeath_ = process_ ? process_->causeOfDeath() : "its thread ended";
  }
  return answers;
}

std::map<Ticket, std::string> Worker::running() const {
  std::map<Ticket, std::string> activities;
  for (const Slot& slot : *board_) {
    if (const Ticket ticket = slot.ticket; ticket != noTicket) activities[ticket] = slot.activity.read();
  }
  return activities;
}

}  // namespace cuquery
