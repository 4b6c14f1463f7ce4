#include "system/child_process.hpp"

#include <fmt/format.h>

#include <array>
#include <list>
#include <map>

#include "system/windows/win32.hpp"
#include "system/windows/worker_start.hpp"

namespace cuquery {
namespace {

/// Every child so far. They stay open, so that the program can wait for them before it ends.
std::list<File> children;

void require(BOOL succeeded) {
  if (succeeded == FALSE) throw cannotStartWorker(lastSystemError());
}

/// Windows kills all that is in this job when its handle closes, however this process ends.
HANDLE jobOfChildren() {
  static HANDLE job = CreateJobObjectW(nullptr, nullptr);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  require(SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits));
  return job;
}

/// The child gets only these handles: a reader of our output would otherwise wait for a stuck one.
PROCESS_INFORMATION startSuspended(const std::string& arguments, std::span<HANDLE> inherited) {
  for (HANDLE handle : inherited) require(SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> room(size);
  auto* attributes = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data());
  require(InitializeProcThreadAttributeList(attributes, 1, 0, &size));
  const std::shared_ptr<void> guard(attributes, DeleteProcThreadAttributeList);
  require(UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                                    inherited.size_bytes(), nullptr, nullptr));

  // It has no standard streams, and without a console it gets no Ctrl-C.
  STARTUPINFOEXW start{.StartupInfo = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES},
                       .lpAttributeList = attributes};
  constexpr DWORD flags = EXTENDED_STARTUPINFO_PRESENT | DETACHED_PROCESS | CREATE_SUSPENDED;
  std::wstring line = wide("cuquery " + arguments);
  PROCESS_INFORMATION child{};
  require(CreateProcessW(fileOfModule(nullptr).c_str(), line.data(), nullptr, nullptr, TRUE, flags, nullptr, nullptr,
                         &start.StartupInfo, &child));
  return child;
}

bool endsWithin(HANDLE process, std::chrono::milliseconds patience) {
  return WaitForSingleObject(process, static_cast<DWORD>(std::max<std::int64_t>(patience.count(), 0))) == WAIT_OBJECT_0;
}

}  // namespace

ChildProcess::ChildProcess(const Role& role, Connection toParent, const SharedMemory& memory) {
  HANDLE job = jobOfChildren();
  std::array inherited{handleOf(toParent.incoming), handleOf(toParent.outgoing), handleOf(memory.mapping)};
  const PROCESS_INFORMATION child = startSuspended(workerArguments(role, toParent, memory), inherited);
  const std::optional<File> thread = owning(child.hThread, "a worker");
  id_ = children.emplace_back(*owning(child.hProcess, "a worker")).handle();
  if (AssignProcessToJobObject(job, child.hProcess) == FALSE) {
    const std::error_code cause = lastSystemError();
    TerminateProcess(child.hProcess, 1);
    throw cannotStartWorker(cause);
  }
  ResumeThread(child.hThread);
}

ChildProcess::~ChildProcess() { TerminateProcess(handleOf(*id_), 1); }

std::string ChildProcess::causeOfDeath() {
  DWORD status = 0;
  const bool hasEnded = endsWithin(handleOf(*id_), std::chrono::milliseconds(200));
  if (!hasEnded || GetExitCodeProcess(handleOf(*id_), &status) == FALSE) return "cause unknown";
  const std::map<DWORD, std::string> crashes{{EXCEPTION_ACCESS_VIOLATION, "Access violation"},
                                             {EXCEPTION_ILLEGAL_INSTRUCTION, "Illegal instruction"},
                                             {EXCEPTION_STACK_OVERFLOW, "Stack overflow"}};
  if (crashes.contains(status)) return crashes.at(status);
  constexpr DWORD firstException = 0x80000000;
  return status >= firstException ? fmt::format("exception {:#x}", status) : fmt::format("exit status {}", status);
}

// Windows needs nobody to collect a process.
void collectChildren(std::chrono::milliseconds patience, bool always) {
  if (!always) return;
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + patience;
  for (const File& child : children) TerminateProcess(handleOf(child), 1);
  for (const File& child : children) {
    endsWithin(handleOf(child), std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()));
  }
}

}  // namespace cuquery
