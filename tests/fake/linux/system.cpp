#include "../system.hpp"

#include <sys/mman.h>

#include <csignal>
#include <fstream>

namespace fake {

void crash() {
  std::signal(SIGSEGV, SIG_DFL);  // A sanitizer would report it.
  std::raise(SIGSEGV);
}

void appendTo(const char* path, std::string_view line) { std::ofstream(path, std::ios::app) << line; }

void* reserve(std::size_t size) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory == MAP_FAILED ? nullptr : memory;
}

void giveBack(void* memory, std::size_t size) { munmap(memory, size); }

}  // namespace fake
