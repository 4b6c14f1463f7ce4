#include "support/processes.hpp"

#include "system/windows/win32.hpp"

bool endsSoon(int id) {
  const auto process = cuquery::owning(OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(id)), "a process");
  return process && WaitForSingleObject(cuquery::handleOf(*process), 10'000) == WAIT_OBJECT_0;
}
