#pragma once

namespace cuquery {

/// A pointer for each thread, which is released when that thread ends. The slot itself lasts as long as the process.
class ThreadSlot {
 public:
  explicit ThreadSlot(void (*release)(void*));

  [[nodiscard]] void* get() const;
  void set(void* pointer) const;

 private:
  unsigned key_ = 0;
};

/// In place of `thread_local` for an object with a destructor, which MinGW runs after it has freed the object.
template <class Object>
class PerThread {
 public:
  [[nodiscard]] Object& own() const {
    if (slot_.get() == nullptr) slot_.set(new Object());
    return *static_cast<Object*>(slot_.get());
  }

 private:
  ThreadSlot slot_{[](void* object) { delete static_cast<Object*>(object); }};
};

}  // namespace cuquery
