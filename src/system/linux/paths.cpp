#include "system/paths.hpp"

#include <dirent.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>
#include <memory>

#include "system/file.hpp"

namespace cuquery {
namespace {

FileKind kindOfEntry(const std::string& directory, const dirent& entry) {
  switch (entry.d_type) {
    case DT_REG: return FileKind::regular;
    case DT_DIR: return FileKind::directory;
    case DT_LNK: return FileKind::link;
    case DT_UNKNOWN: break;  // Some file systems do not say.
    default: return FileKind::other;
  }
  const std::string path = directory + '/' + entry.d_name;
  return isLink(path) ? FileKind::link : kindOf(path);
}

}  // namespace

FileKind kindOf(const std::string& path, std::error_code& failure) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    failure = lastSystemError();
    return FileKind::absent;
  }
  if (S_ISDIR(status.st_mode)) return FileKind::directory;
  return S_ISREG(status.st_mode) ? FileKind::regular : FileKind::other;
}

bool isLink(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

Path resolvedPath(const std::string& path, std::error_code& failure) {
  return std::filesystem::canonical(path, failure).native();
}

Path absolutePath(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).native();
}

std::optional<Path> linkTarget(const std::string& path) {
  std::error_code failure;
  const std::string target = std::filesystem::read_symlink(path, failure);
  return failure ? std::nullopt : std::optional<Path>(target);
}

std::vector<DirectoryEntry> listDirectory(const std::string& directory, std::error_code& failure) {
  const auto close = [](DIR* stream) { closedir(stream); };
  const std::unique_ptr<DIR, decltype(close)> stream(opendir(directory.c_str()));
  std::vector<DirectoryEntry> entries;
  while (stream) {
    errno = 0;
    const dirent* entry = readdir(stream.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") entries.push_back({std::string(name), kindOfEntry(directory, *entry)});
  }
  failure = lastSystemError();
  return entries;
}

std::string typedPath(std::string typed) { return typed; }

std::vector<std::string> pathsOfArgument(const std::string& word) { return {word}; }

std::string fileVersion(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return "none";
  return fmt::format("{}:{}:{}:{}.{}", status.st_dev, status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

std::optional<FileIdentity> identityIfHardLinked(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || status.st_nlink < 2) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

}  // namespace cuquery
