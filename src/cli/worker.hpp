#pragma once

#include <sys/mman.h>
#include <sys/types.h>

#include <array>
#include <atomic>
#include <functional>
#include <new>
#include <optional>
#include <string>
#include <string_view>

#include "core/file.hpp"

namespace cuquery {

/// A value in memory that stays common to this process and those it forks.
template <class T>
class Shared {
 public:
  Shared() : memory_(mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)) {
    if (memory_ == MAP_FAILED) throw std::bad_alloc();
    new (memory_) T{};
  }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() { munmap(memory_, sizeof(T)); }

  T* operator->() const { return static_cast<T*>(memory_); }

 private:
  void* memory_;
};

/// A child process that talks to the driver, so that a hang or a crash there cannot take cuquery with it.
/// It holds none of our descriptors and dies with us. Nobody waits for it to end: driver teardown is slow.
class Worker {
 public:
  /// What the child has of its parent.
  struct Link {
    int pipe;
    std::atomic<int>& item;  ///< Which piece of work it is on, for the parent to blame.
    void send(std::string_view message) const;
  };
  static constexpr int noItem = -1;

  explicit Worker(const std::function<void(const Link&)>& work);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  [[nodiscard]] int descriptor() const { return pipe_->descriptor(); }

  /// Reads what has arrived and hands over each whole message. Returns false once the child has gone.
  bool receive(const std::function<void(std::string_view)>& handle);

  [[nodiscard]] int item() const { return progress_->item; }
  [[nodiscard]] std::string lastCall() const;

  /// Such as "Segmentation fault", once `receive` has returned false.
  std::string causeOfDeath();

 private:
  struct Progress {
    std::atomic<int> item = noItem;
    std::array<char, 80> call{};
  };

  [[noreturn]] void becomeChild(pid_t parent, int pipe, const std::function<void(const Link&)>& work) const;

  Shared<Progress> progress_;
  std::optional<File> pipe_;
  pid_t process_ = -1;
  std::string inbox_;
};

}  // namespace cuquery
