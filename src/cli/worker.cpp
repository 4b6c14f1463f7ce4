#include "cli/worker.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "core/text.hpp"
#include "driver/shared_library.hpp"
#include "driver/system.hpp"

namespace cuquery {
namespace {

using MessageSize = std::uint64_t;
constexpr int childPipe = 3;

Error cannotStart() {
  Error error = fileError("start", "a process to ask the driver");
  error.status = Status::driverFailed;
  return error;
}

/// A reader of our output, or of any pipe that we inherited, would otherwise wait for a stuck child.
void keepOnlyPipe(int pipe) {
  dup2(pipe, childPipe);
  fcntl(childPipe, F_SETFD, FD_CLOEXEC);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    close(standard);
    open("/dev/null", O_RDWR);  // Takes the number just freed.
  }
  for (const int inherited : openDescriptors()) {
    if (inherited > childPipe) close(inherited);
  }
}

}  // namespace

void Worker::Link::send(std::string_view message) const {
  const MessageSize size = message.size();
  writeAll(pipe, std::string(reinterpret_cast<const char*>(&size), sizeof size).append(message));
}

Worker::Worker(const std::function<void(const Link&)>& work) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw cannotStart();
  pipe_.emplace(ends[0], "the worker's pipe");
  const File writingEnd(ends[1], pipe_->name());
  const pid_t parent = getpid();
  process_ = fork();
  if (process_ < 0) throw cannotStart();
  if (process_ == 0) becomeChild(parent, writingEnd.descriptor(), work);
}

void Worker::becomeChild(pid_t parent, int pipe, const std::function<void(const Link&)>& work) const {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  static Progress* const progress = progress_.operator->();
  observeCalls([](const char* name) { std::strncpy(progress->call.data(), name, progress->call.size() - 1); });
  try {
    keepOnlyPipe(pipe);
    work({childPipe, progress->item});
  } catch (...) {
    _exit(1);  // Never unwind into the parent's copy of the program.
  }
  _exit(0);
}

Worker::~Worker() {
  if (process_ > 0) kill(process_, SIGKILL);
}

bool Worker::receive(const std::function<void(std::string_view)>& handle) {
  std::array<char, 64 << 10>
      buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init): clearing it would fault in its pages.
  const std::size_t count = pipe_->readSome(buffer.data(), buffer.size());
  inbox_.append(buffer.data(), count);
  std::string_view rest = inbox_;
  for (MessageSize size = 0; rest.size() >= sizeof size; rest.remove_prefix(sizeof size + size)) {
    std::memcpy(&size, rest.data(), sizeof size);
    if (rest.size() - sizeof size < size) break;
    handle(rest.substr(sizeof size, size));
  }
  inbox_.erase(0, inbox_.size() - rest.size());
  return count > 0;
}

std::string Worker::lastCall() const {
  const std::string call = textIn(progress_->call);
  return call.empty() ? "its start" : call;
}

std::string Worker::causeOfDeath() {
  // The pipe closes a moment before the process can be collected, or much longer if teardown is stuck.
  constexpr int tries = 200;
  int status = 0;
  for (int i = 0; i < tries; ++i) {
    if (waitpid(process_, &status, WNOHANG) == process_) {
      process_ = -1;
      return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : fmt::format("exit status {}", WEXITSTATUS(status));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return "cause unknown";
}

}  // namespace cuquery
