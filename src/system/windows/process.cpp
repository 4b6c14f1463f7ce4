#include "system/process.hpp"

#include <cstdlib>
#include <memory>
#include <thread>

#include "base/text.hpp"
#include "system/windows/win32.hpp"

namespace cuquery {

std::string environmentValue(const char* name) {
  return narrow(
      textFrom([&](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(wide(name).c_str(), text, size); }));
}

// This sets both the system's copy and the C runtime's, since a library may read either.
void setEnvironmentDefault(const char* name, const char* value) {
  if (environmentValue(name).empty()) _putenv_s(name, value);
}

std::vector<std::string> environmentEntries() {
  const std::shared_ptr<wchar_t> block(GetEnvironmentStringsW(), FreeEnvironmentStringsW);
  std::vector<std::string> entries;
  for (std::wstring_view next = block.get(); !next.empty(); next = next.data() + next.size() + 1) {
    std::string entry = narrow(next);
    const std::string name = entry.substr(0, entry.find('='));
    entries.push_back(entry.replace(0, name.size(), uppered(name)));
  }
  return entries;
}

std::string hostname() {
  return narrow(textFrom([](wchar_t* text, DWORD size) {
    const bool fits = GetComputerNameExW(ComputerNameDnsHostname, text, &size) != FALSE;
    return fits ? size : 0;
  }));
}

std::int64_t ownProcessId() { return GetCurrentProcessId(); }

std::size_t usableCores() { return std::thread::hardware_concurrency(); }

}  // namespace cuquery
