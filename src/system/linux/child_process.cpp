#include "system/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "system/linux/descriptor.hpp"
#include "system/linux/reaper.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

/// A reader of our output, or of any pipe that we inherited, would otherwise wait for a stuck child.
void closeAllBut(const Connection& kept) {
  for (const std::string& entry : entriesOf("/proc/self/fd")) {
    const int descriptor = std::stoi(entry);
    if (descriptor != descriptorOf(kept.incoming) && descriptor != descriptorOf(kept.outgoing)) close(descriptor);
  }
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    close(standard);
    open("/dev/null", O_RDWR);  // Takes the number just freed.
  }
}

[[noreturn]] void runAsChild(pid_t parent, ChildProcess::Main main, Connection toParent, char* sharedMemory) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);  // It died before that took effect.
  const rlimit noCoreFile{0, 0};
  setrlimit(RLIMIT_CORE, &noCoreFile);
  try {
    closeAllBut(toParent);
    main(std::move(toParent), sharedMemory);
    _exit(0);
  } catch (...) {
    _exit(1);  // Never unwind into the parent's copy of the program.
  }
}

}  // namespace

// A fork is quicker than starting the program again.
ChildProcess::ChildProcess(const Role& role, Connection toParent, const SharedMemory& memory) {
  const pid_t parent = getpid();
  const pid_t child = reaper::forkChild();
  if (child < 0) throw cannotStartWorker(lastSystemError());
  if (child == 0) runAsChild(parent, role.main, std::move(toParent), memory.bytes.get());
  id_ = child;
}

// It is not waited for here, since a driver's teardown is slow. The reaper sees to it.
ChildProcess::~ChildProcess() {
  if (id_) kill(static_cast<pid_t>(*id_), SIGKILL);
}

std::string ChildProcess::causeOfDeath() {
  // The pipe closes a moment before the process can be collected, or much longer if teardown is stuck.
  const std::optional<int> status = reaper::collect(static_cast<pid_t>(*id_), std::chrono::milliseconds(200));
  if (!status) return "cause unknown";
  id_.reset();
  return WIFSIGNALED(*status) ? strsignal(WTERMSIG(*status)) : fmt::format("exit status {}", WEXITSTATUS(*status));
}

void collectChildren(std::chrono::milliseconds patience, bool always) { reaper::collectBeforeExit(patience, always); }

}  // namespace cuquery
