#include "system/paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "system/operating_system.hpp"
#include "system/process.hpp"
#include "system/windows/win32.hpp"

namespace cuquery {
namespace {

/// With forward slashes, and without the prefix of long paths.
std::string portable(std::string path) {
  std::ranges::replace(path, '\\', '/');
  if (path.starts_with("//?/UNC/")) return path.erase(2, std::string_view("?/UNC/").size());
  return path.starts_with("//?/") ? path.erase(0, std::string_view("//?/").size()) : path;
}

FileKind kindBy(DWORD attributes) {
  return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::directory : FileKind::regular;
}

/// A symbolic link or a junction. The other reparse points, such as OneDrive's, pass for links to themselves.
bool isReparsePoint(DWORD attributes) {
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
}

/// Null if nothing is found.
std::shared_ptr<void> findFirst(const std::string& pattern, WIN32_FIND_DATAW& entry) {
  HANDLE search = FindFirstFileExW(systemPath(pattern).c_str(), FindExInfoBasic, &entry, FindExSearchNameMatch, nullptr,
                                   FIND_FIRST_EX_LARGE_FETCH);
  return search == INVALID_HANDLE_VALUE ? nullptr : std::shared_ptr<void>(search, FindClose);
}

std::optional<BY_HANDLE_FILE_INFORMATION> factsOf(const std::string& path) {
  const std::optional<File> file = openShared(path, 0);
  BY_HANDLE_FILE_INFORMATION facts{};
  return file && GetFileInformationByHandle(handleOf(*file), &facts) != FALSE ? std::optional(facts) : std::nullopt;
}

std::uint64_t joined(DWORD high, DWORD low) { return std::uint64_t{high} << 32U | low; }

}  // namespace

FileKind kindOf(const std::string& path, std::error_code& failure) {
  const DWORD attributes = GetFileAttributesW(systemPath(path).c_str());
  // Those of a link are its own, so it must be opened to see whether it leads anywhere.
  if (attributes != INVALID_FILE_ATTRIBUTES && (!isReparsePoint(attributes) || openShared(path, 0))) {
    return kindBy(attributes);
  }
  failure = lastSystemError();
  return FileKind::absent;
}

bool isLink(const std::string& path) { return isReparsePoint(GetFileAttributesW(systemPath(path).c_str())); }

Path resolvedPath(const std::string& path, std::error_code& failure) {
  const std::optional<File> file = openShared(path, 0);
  const auto ask = [&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(handleOf(*file), text, size, 0); };
  const std::wstring real = file ? textFrom(ask) : std::wstring();
  if (real.empty()) failure = lastSystemError();
  return portable(narrow(real));
}

Path absolutePath(const std::string& path) { return portable(narrow(systemPath(path))); }

std::optional<Path> linkTarget(const std::string& path) {
  if (!isLink(path)) return std::nullopt;
  const Path target = resolvedPath(path);
  const bool isItself = target == resolvedPath(absolutePath(path).parent()) / Path(path).name();
  return target.empty() || isItself ? std::nullopt : std::optional(target);
}

std::vector<DirectoryEntry> listDirectory(const std::string& directory, std::error_code& failure) {
  std::vector<DirectoryEntry> entries;
  if (kindOf(directory, failure) == FileKind::absent) return entries;
  WIN32_FIND_DATAW entry{};
  const std::shared_ptr<void> search = findFirst(directory + "/*", entry);
  for (bool hasEntry = search != nullptr; hasEntry; hasEntry = FindNextFileW(search.get(), &entry) != FALSE) {
    const std::string name = narrow(entry.cFileName);
    if (name == "." || name == "..") continue;
    entries.push_back({name, isReparsePoint(entry.dwFileAttributes) ? FileKind::link : kindBy(entry.dwFileAttributes)});
  }
  // The root of an empty drive has not even the two dots.
  const bool isWhole = GetLastError() == ERROR_NO_MORE_FILES || GetLastError() == ERROR_FILE_NOT_FOUND;
  if (!isWhole) failure = lastSystemError();
  return entries;
}

std::string typedPath(std::string typed) {
  // Windows PowerShell passes 'my dir\' as "my dir\", whose backslash then keeps the quote. No name can hold one.
  std::erase(typed, '"');
  return portable(std::move(typed));
}

std::vector<std::string> pathsOfArgument(const std::string& word) {
  std::string path = typedPath(word);
  if (path == "~" || path.starts_with("~/")) path.replace(0, 1, typedPath(environmentValue(thisSystem.homeVariable)));
  const std::size_t wildcard = path.find_first_of("*?");
  if (wildcard == std::string::npos) return {path};
  const std::size_t start = path.find_last_of("/:", wildcard) + 1;
  std::vector<std::string> paths;
  for (const Path& match : pathsMatching(path.substr(0, start), path.substr(start))) paths.push_back(match);
  // As in a shell, the error then names what was typed.
  return paths.empty() ? std::vector{path} : paths;
}

std::string fileVersion(const std::string& path) {
  const auto facts = factsOf(path);
  if (!facts) return "none";
  return fmt::format("{}:{}:{}:{}", facts->dwVolumeSerialNumber, joined(facts->nFileIndexHigh, facts->nFileIndexLow),
                     joined(facts->nFileSizeHigh, facts->nFileSizeLow),
                     joined(facts->ftLastWriteTime.dwHighDateTime, facts->ftLastWriteTime.dwLowDateTime));
}

// Some file systems, such as ReFS, can give two files one number. Reading each link as a copy only costs time.
std::optional<FileIdentity> identityIfHardLinked(const std::string& /*path*/) { return std::nullopt; }

}  // namespace cuquery
