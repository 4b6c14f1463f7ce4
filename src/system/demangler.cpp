#include "system/demangler.hpp"

// A kernel's name is mangled in the same way on every system, and MSVC's runtime cannot read it.
#if __has_include(<cxxabi.h>)
#include <cxxabi.h>

#include <cstdlib>
#include <memory>

// A short name can be built to expand without end, and only this entry point can be stopped on the way. The static
// libstdc++ has it; the shared one does not export it.
extern "C" [[gnu::weak]] int
__gcclibcxx_demangle_callback(  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
    const char* name, void (*append)(const char*, std::size_t, void*), void* destination);

namespace cuquery {
namespace {

struct TooLong {};

struct BoundedText {
  std::size_t longest;
  std::string text = {};
};

void appendPiece(const char* piece, std::size_t size, void* destination) {
  auto& result = *static_cast<BoundedText*>(destination);
  if (result.text.append(piece, size).size() > result.longest) throw TooLong{};
}

}  // namespace

std::optional<std::string> demangleUpTo(std::size_t longest, const std::string& name) try {
  if (__gcclibcxx_demangle_callback == nullptr) {
    const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                      std::free);
    return text ? std::optional<std::string>(text.get()) : std::nullopt;
  }
  BoundedText result{longest};
  if (__gcclibcxx_demangle_callback(name.c_str(), appendPiece, &result) != 0) return std::nullopt;
  return std::move(result.text);
} catch (const TooLong&) {
  return std::nullopt;
}

}  // namespace cuquery
#else
std::optional<std::string> cuquery::demangleUpTo(std::size_t /*longest*/, const std::string& /*name*/) {
  return std::nullopt;
}
#endif
