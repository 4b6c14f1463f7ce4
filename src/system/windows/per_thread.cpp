#include "system/per_thread.hpp"

#include <new>

#include "system/windows/win32.hpp"

namespace cuquery {

// A fiber's storage is its thread's, and unlike that it is released.
ThreadSlot::ThreadSlot(void (*release)(void*)) : key_(FlsAlloc(release)) {
  if (key_ == FLS_OUT_OF_INDEXES) throw std::bad_alloc();
}

void* ThreadSlot::get() const { return FlsGetValue(key_); }

void ThreadSlot::set(void* pointer) const {
  if (FlsSetValue(key_, pointer) == FALSE) throw std::bad_alloc();
}

}  // namespace cuquery
