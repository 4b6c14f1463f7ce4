#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <string>
#include <string_view>

#include "system/file.hpp"

// What the files of this back end share. They use only kernel32, since each further library slows the start.
namespace cuquery {

std::wstring wide(std::string_view utf8);
std::string narrow(std::wstring_view utf16);

/// A path as the wide calls take it, however long it is.
std::wstring systemPath(const std::string& path);

inline HANDLE handleOf(File::Handle handle) { return reinterpret_cast<HANDLE>(handle); }
inline HANDLE handleOf(const File& file) { return handleOf(file.handle()); }

/// Takes any handle that `CloseHandle` closes. Nothing if the call that gave it failed.
std::optional<File> owning(HANDLE handle, std::string name);

/// Opens a file or a directory, and lets others do with it what they like.
std::optional<File> openShared(const std::string& path, DWORD access, DWORD disposition = OPEN_EXISTING);

/// For the calls that fill a buffer and return the length, or no less than the buffer's size if that is too small.
template <class Call>
std::wstring textFrom(Call call) {
  for (std::wstring text(MAX_PATH, L'\0');; text.resize(2 * text.size())) {
    const DWORD length = call(text.data(), static_cast<DWORD>(text.size()));
    if (length < text.size()) return text.substr(0, length);
  }
}

/// The file of a loaded library, or with null of the program.
std::wstring fileOfModule(HMODULE module);

}  // namespace cuquery
