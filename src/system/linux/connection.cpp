#include "system/connection.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <vector>

#include "system/child_process.hpp"
#include "system/linux/descriptor.hpp"
#include "system/pipe.hpp"

namespace cuquery {
namespace {

/// If the caller closed a standard stream, a new pipe gets its number, and would be taken for that stream.
File awayFromStandardStreams(int descriptor) {
  File file(descriptor, "a worker's pipe");
  if (descriptor > STDERR_FILENO) return file;
  const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (moved < 0) throw cannotStartWorker(lastSystemError());
  return {moved, file.name()};
}

}  // namespace

Pipe openPipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw cannotStartWorker(lastSystemError());
  return {awayFromStandardStreams(ends[0]), awayFromStandardStreams(ends[1])};
}

// SIGPIPE is held back in this thread alone, since a library must not change how its program handles signals.
void Connection::send(std::string_view bytes) const {
  sigset_t brokenPipe;
  sigemptyset(&brokenPipe);
  sigaddset(&brokenPipe, SIGPIPE);
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &brokenPipe, &before);
  const timespec noWait{};
  if (!writeAll(outgoing.handle(), bytes)) sigtimedwait(&brokenPipe, nullptr, &noWait);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

std::size_t Connection::receive(char* buffer, std::size_t size) const { return incoming.readSome(buffer, size); }

bool Connection::hasInput() const {
  pollfd pipe{descriptorOf(incoming), POLLIN, 0};
  return poll(&pipe, 1, 0) > 0;
}

void waitForInput(std::span<const Connection* const> connections, std::chrono::milliseconds longest) {
  std::vector<pollfd> pipes;
  for (const Connection* connection : connections) pipes.push_back({descriptorOf(connection->incoming), POLLIN, 0});
  poll(pipes.data(), pipes.size(), static_cast<int>(longest.count()));
}

}  // namespace cuquery
