#include "system/windows/worker_start.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "base/text.hpp"
#include "system/windows/win32.hpp"

namespace cuquery {
namespace {

using Role = ChildProcess::Role;

constexpr std::string_view workerFlag = "--as-worker";

/// Every copy of the program makes its roles in the same order.
std::int64_t numberOf(const Role& role) { return role.previous == nullptr ? 0 : 1 + numberOf(*role.previous); }

const Role* roleNumbered(std::int64_t number) {
  const Role* role = Role::last;
  while (role != nullptr && numberOf(*role) != number) role = role->previous;
  return role;
}

/// It does not wait for the driver's libraries to unload, which is slow and can hang.
[[noreturn]] void endAtOnce(DWORD status) {
  TerminateProcess(GetCurrentProcess(), status);
  std::abort();
}

/// Windows would otherwise keep the process while it writes a report, and the crash would look like a hang.
LONG WINAPI endAfterCrash(EXCEPTION_POINTERS* crash) { endAtOnce(crash->ExceptionRecord->ExceptionCode); }

}  // namespace

std::string workerArguments(const Role& role, const Connection& toParent, const SharedMemory& memory) {
  return fmt::format("{} {} {} {} {}", workerFlag, numberOf(role), toParent.incoming.handle(),
                     toParent.outgoing.handle(), memory.mapping);
}

void becomeWorkerIfAsked(const std::vector<std::string>& arguments) {
  if (arguments.size() != 5 || arguments.front() != workerFlag) return;
  const auto numberAt = [&](std::size_t place) { return parseNatural(arguments[place]).value_or(-1); };
  const Role* role = roleNumbered(numberAt(1));
  void* memory = MapViewOfFile(handleOf(numberAt(4)), FILE_MAP_WRITE, 0, 0, 0);
  if (role == nullptr || memory == nullptr) return;

  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  SetUnhandledExceptionFilter(endAfterCrash);
  try {
    role->main({File(numberAt(2), "a worker's pipe"), File(numberAt(3), "a worker's pipe")},
               static_cast<char*>(memory));
    endAtOnce(0);
  } catch (...) {
    endAtOnce(1);
  }
}

}  // namespace cuquery
