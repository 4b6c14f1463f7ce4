#include "system/shared_library.hpp"

#include <fmt/format.h>

#include "system/paths.hpp"
#include "system/windows/win32.hpp"

namespace cuquery {

// A copy beside the program, in the working directory or on PATH is never the driver's own.
SharedLibrary::SharedLibrary(const char* name) {
  announceActivity(std::string("the loading of ") + name);
  handle_ = LoadLibraryExW(wide(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  if (handle_ != nullptr) return;
  const DWORD code = GetLastError();
  // That error also stands for a missing library that this one needs.
  const std::string file = typedPath(narrow(textFrom(GetSystemDirectoryW))) + '/' + name;
  isAbsent_ = code == ERROR_MOD_NOT_FOUND && !pathExists(file);
  failure_ = isAbsent_ ? file + " is not there" : fmt::format("{}: error {} of Windows", file, code);
}

std::string SharedLibrary::path() const { return typedPath(narrow(fileOfModule(static_cast<HMODULE>(handle_)))); }

void* SharedLibrary::find(const char* symbol) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

}  // namespace cuquery
