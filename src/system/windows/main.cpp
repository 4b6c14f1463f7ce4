#include "system/program.hpp"
#include "system/windows/win32.hpp"
#include "system/windows/worker_start.hpp"

namespace {

/// Windows ends with this status too, but Wine would end with 0, which a script would take for a pass.
BOOL WINAPI endAsInterrupted(DWORD /*event*/) { return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT); }

}  // namespace

int wmain(int argc, wchar_t** argv) {
  using namespace cuquery;
  // An empty drive or a damaged library must not open a dialog, which nobody may be there to close.
  SetErrorMode(SEM_FAILCRITICALERRORS);
  // What the driver loads by a bare name must not come from the working directory.
  SetDllDirectoryW(L"");
  SetConsoleCtrlHandler(endAsInterrupted, TRUE);

  std::vector<std::string> arguments;
  for (int i = 1; i < argc; ++i) arguments.push_back(narrow(argv[i]));
  becomeWorkerIfAsked(arguments);
  return runProgram(argc > 0 ? narrow(argv[0]) : "cuquery", std::move(arguments));
}
