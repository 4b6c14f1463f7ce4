#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "system/connection.hpp"
#include "system/memory.hpp"

namespace cuquery {

/// Another process of this program, whose hang or crash cannot take this one with it.
/// It holds none of our files, and is killed when this object or this process ends.
class ChildProcess {
 public:
  /// What the child runs. It may rely on nothing of its parent but these two.
  using Main = void (*)(Connection toParent, char* sharedMemory);

  /// A `Main` that a new copy of the program can find again. It must be a static object, made before `main` starts.
  struct Role {
    explicit Role(Main function) noexcept : main(function), previous(std::exchange(last, this)) {}

    Main main;
    const Role* previous;
    static inline const Role* last = nullptr;
  };

  ChildProcess(const Role& role, Connection toParent, const SharedMemory& memory);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Such as "Segmentation fault", once its connection has closed.
  std::string causeOfDeath();

 private:
  std::optional<std::intptr_t> id_;  ///< Empty once it has been collected, when the number may be another's.
};

/// Call this last. Unless the system will collect the children, it kills them and waits, at most this long.
/// With `always` it waits in any case, as for children that may still hold a GPU.
void collectChildren(std::chrono::milliseconds patience, bool always);

inline Error cannotStartWorker(std::error_code cause) {
  return {Status::driverFailed, "cannot start a worker: " + cause.message()};
}

}  // namespace cuquery
