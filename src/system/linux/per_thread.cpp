#include "system/per_thread.hpp"

#include <pthread.h>

#include <new>

namespace cuquery {

ThreadSlot::ThreadSlot(void (*release)(void*)) {
  if (pthread_key_create(&key_, release) != 0) throw std::bad_alloc();
}

void* ThreadSlot::get() const { return pthread_getspecific(key_); }

void ThreadSlot::set(void* pointer) const {
  if (pthread_setspecific(key_, pointer) != 0) throw std::bad_alloc();
}

}  // namespace cuquery
