#include "system/process.hpp"

#include <sched.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

namespace cuquery {

std::string environmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void setEnvironmentDefault(const char* name, const char* value) { setenv(name, value, 0); }

std::vector<std::string> environmentEntries() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

std::string hostname() {
  utsname names{};
  uname(&names);
  return names.nodename;
}

std::int64_t ownProcessId() { return getpid(); }

bool seesHostProcesses() {
  constexpr ino_t firstPidNamespace = 0xEFFFFFFC;  // The kernel's PROC_PID_INIT_INO.
  struct stat status {};
  return stat("/proc/self/ns/pid", &status) == 0 && status.st_ino == firstPidNamespace;
}

std::size_t usableCores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return std::thread::hardware_concurrency();
  return static_cast<std::size_t>(CPU_COUNT(&allowed));
}

}  // namespace cuquery
