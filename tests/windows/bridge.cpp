// A library for Wine that stands in for nvcuda.dll or nvml.dll, and passes each call to the Linux driver. It lets the
// Windows program reach a real GPU. tests/windows/on-gpu builds it, and names the library and its functions.
#include <dlfcn.h>

#include <cstdint>

namespace {

using Word = std::uint64_t;

void* functionNamed(const char* name) {
  static void* const library = dlopen(BRIDGE_LIBRARY, RTLD_NOW);
  return library != nullptr ? dlsym(library, name) : nullptr;
}

}  // namespace

// No function takes more words than cuLaunchKernel, none takes a float, and spare words do no harm.
#define PASS_ON(name)                                                                                                  \
  extern "C" [[gnu::ms_abi]] int bridge_##name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, \
                                               Word j, Word k) {                                                       \
    static auto* const real =                                                                                          \
        reinterpret_cast<int (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word)>(                   \
            functionNamed(#name));                                                                                     \
    return real != nullptr ? real(a, b, c, d, e, f, g, h, i, j, k) : BRIDGE_MISSING;                                   \
  }

BRIDGE_FUNCTIONS
