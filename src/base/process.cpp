#include "base/process.hpp"

#include <sys/stat.h>

namespace cuquery {

bool seesHostProcesses() {
  constexpr ino_t firstPidNamespace = 0xEFFFFFFC;  // The kernel's PROC_PID_INIT_INO.
  struct stat status {};
  return stat("/proc/self/ns/pid", &status) == 0 && status.st_ino == firstPidNamespace;
}

}  // namespace cuquery
