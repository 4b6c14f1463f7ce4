#include "system/kernel_driver.hpp"
#include "system/paths.hpp"
#include "system/windows/win32.hpp"

namespace cuquery {

std::optional<std::string> nameOfGpuProcess(std::int64_t id) {
  const std::optional<File> process =
      owning(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(id)), "a process");
  if (!process) return std::nullopt;
  const std::wstring program = textFrom([&](wchar_t* text, DWORD size) -> DWORD {
    if (QueryFullProcessImageNameW(handleOf(*process), 0, text, &size) != FALSE) return size;
    return GetLastError() == ERROR_INSUFFICIENT_BUFFER ? MAXDWORD : 0;
  });
  return program.empty() ? std::nullopt : std::optional(Path(typedPath(narrow(program))).name());
}

}  // namespace cuquery
