#pragma once

#include <bit>
#include <optional>
#include <string>

#include "base/activity.hpp"

/// The name that a header's macros give a function: `cuDeviceTotalMem` becomes "cuDeviceTotalMem_v2".
#define CUQUERY_SYMBOL(function) #function

namespace cuquery {

/// A library loaded at run time. It stays loaded, since drivers leave threads behind.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* name);

  [[nodiscard]] bool loaded() const { return handle_ != nullptr; }
  [[nodiscard]] const std::string& failure() const { return failure_; }

  /// It failed because there is no such file, or only the empty one that a container runtime leaves in an image.
  [[nodiscard]] bool isAbsent() const { return isAbsent_; }

  /// The file as the loader found it, links unresolved.
  [[nodiscard]] std::string path() const;

  /// The function's result, or nothing if the library lacks it.
  template <class Function, class... Arguments>
  std::optional<int> call(const char* name, const char* symbol, Arguments... arguments) const {
    auto* function = reinterpret_cast<Function*>(find(symbol));
    if (function == nullptr) return std::nullopt;
    announceActivity(name);
    return static_cast<int>(function(arguments...));
  }

 private:
  [[nodiscard]] void* find(const char* symbol) const;

  void* handle_ = nullptr;
  std::string failure_;
  bool isAbsent_ = false;
};

/// A driver can store any number in an enumeration, which C++ may not then read as that type.
template <class Enumeration>
int numberIn(const Enumeration& stored) {
  return std::bit_cast<int>(stored);
}

/// The text in a buffer that a driver may have left unterminated.
template <class Buffer>
std::string textIn(const Buffer& buffer) {
  const std::string whole(buffer.begin(), buffer.end());
  return whole.substr(0, whole.find('\0'));
}

}  // namespace cuquery
