#include "system/gpu_processes.hpp"

#include <array>

#include "system/paths.hpp"
#include "system/shared_library.hpp"
#include "system/windows/win32.hpp"

namespace cuquery {
namespace {

std::optional<File> openProcess(std::int64_t id) {
  return owning(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(id)), "a process");
}

/// Linking this library would slow every start.
template <class Function, class... Arguments>
bool callSecurity(const char* name, Arguments... arguments) {
  static const SharedLibrary library("advapi32.dll");
  return library.loaded() && library.call<Function>(name, name, arguments...).value_or(FALSE) != FALSE;
}

}  // namespace

std::optional<std::string> nameOfGpuProcess(std::int64_t id) {
  const std::optional<File> process = openProcess(id);
  if (!process) return std::nullopt;
  const std::wstring program = textFrom([&](wchar_t* text, DWORD size) -> DWORD {
    if (QueryFullProcessImageNameW(handleOf(*process), 0, text, &size) != FALSE) return size;
    return GetLastError() == ERROR_INSUFFICIENT_BUFFER ? MAXDWORD : 0;
  });
  return program.empty() ? std::nullopt : std::optional(Path(typedPath(narrow(program))).name());
}

std::optional<std::string> userOfGpuProcess(std::int64_t id) {
  const std::optional<File> process = openProcess(id);
  HANDLE opened = nullptr;
  if (process) callSecurity<decltype(OpenProcessToken)>("OpenProcessToken", handleOf(*process), TOKEN_QUERY, &opened);
  const std::optional<File> token = owning(opened, "a token");
  if (!token) return std::nullopt;

  struct {
    TOKEN_USER user;
    std::array<char, SECURITY_MAX_SID_SIZE> room;
  } owner{};
  DWORD size = sizeof owner;
  if (!callSecurity<decltype(GetTokenInformation)>("GetTokenInformation", handleOf(*token), TokenUser, &owner, size,
                                                   &size)) {
    return std::nullopt;
  }
  constexpr DWORD longestName = 257;
  std::array<wchar_t, longestName> name{};
  std::array<wchar_t, longestName> domain{};
  DWORD nameSize = longestName;
  DWORD domainSize = longestName;
  SID_NAME_USE kind{};
  const bool isKnown = callSecurity<decltype(LookupAccountSidW)>(
      "LookupAccountSidW", nullptr, owner.user.User.Sid, name.data(), &nameSize, domain.data(), &domainSize, &kind);
  return isKnown ? std::optional(narrow(name.data())) : std::nullopt;
}

}  // namespace cuquery
