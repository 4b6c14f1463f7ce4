#include "system/windows/win32.hpp"

namespace cuquery {

std::wstring wide(std::string_view utf8) {
  const auto size = static_cast<int>(utf8.size());
  std::wstring utf16(utf8.size(), L'\0');
  utf16.resize(static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, utf16.data(), size)));
  return utf16;
}

std::string narrow(std::wstring_view utf16) {
  constexpr std::size_t mostBytesOfUnit = 3;
  std::string utf8(mostBytesOfUnit * utf16.size(), '\0');
  const int size = WideCharToMultiByte(CP_UTF8, 0, utf16.data(), static_cast<int>(utf16.size()), utf8.data(),
                                       static_cast<int>(utf8.size()), nullptr, nullptr);
  utf8.resize(static_cast<std::size_t>(size));
  return utf8;
}

std::wstring systemPath(const std::string& path) {
  const std::wstring given = wide(path);
  std::wstring full =
      textFrom([&](wchar_t* text, DWORD size) { return GetFullPathNameW(given.c_str(), size, text, nullptr); });
  // Only this prefix lifts the limit on length, which the files of Python's packages often pass.
  constexpr std::size_t longestDirectory = 247;
  if (full.size() <= longestDirectory || full.starts_with(LR"(\\?\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::optional<File> owning(HANDLE handle, std::string name) {
  if (handle == nullptr || handle == INVALID_HANDLE_VALUE) return std::nullopt;
  return File(reinterpret_cast<File::Handle>(handle), std::move(name));
}

std::optional<File> openShared(const std::string& path, DWORD access, DWORD disposition) {
  constexpr DWORD everything = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  return owning(CreateFileW(systemPath(path).c_str(), access, everything, nullptr, disposition,
                            FILE_FLAG_BACKUP_SEMANTICS, nullptr),
                path);
}

std::wstring fileOfModule(HMODULE module) {
  return textFrom([&](wchar_t* text, DWORD size) { return GetModuleFileNameW(module, text, size); });
}

}  // namespace cuquery
