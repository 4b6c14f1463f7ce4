#include "system/private_store.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "system/linux/descriptor.hpp"
#include "system/process.hpp"

namespace cuquery {
namespace {

/// The XDG specification says to ignore a relative path.
std::string cacheHome() {
  if (std::string cache = environmentValue("XDG_CACHE_HOME"); cache.starts_with('/')) return cache;
  const std::string home = environmentValue("HOME");
  return home.starts_with('/') ? home + "/.cache" : "";
}

/// Makes a directory only inside one that this user owns, so that sudo leaves nothing in somebody's home.
void makeOwnDirectory(const std::string& path) {
  struct stat parent {};
  if (stat(path.substr(0, path.rfind('/') + 1).c_str(), &parent) != 0) return;
  if (parent.st_uid == geteuid() || (parent.st_mode & S_ISVTX) != 0) mkdir(path.c_str(), S_IRWXU);
}

/// Nothing for a link, or for a file that another user could have written.
std::optional<File> openPrivate(int directory, const std::string& name, int flags) {
  const int descriptor =
      openat(directory, name.c_str(), flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return std::nullopt;
  File file(descriptor, name);
  struct stat status {};
  if (fstat(descriptor, &status) != 0) return std::nullopt;
  if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) return std::nullopt;
  return file;
}

}  // namespace

std::optional<PrivateStore> PrivateStore::open() {
  const std::string cache = cacheHome();
  if (cache.empty()) return std::nullopt;
  std::optional<File> directory = openPrivate(AT_FDCWD, cache + "/cuquery", O_RDONLY | O_DIRECTORY);
  if (!directory) return std::nullopt;
  return PrivateStore(std::move(*directory));
}

std::optional<PrivateStore> PrivateStore::create() {
  if (const std::string cache = cacheHome(); !cache.empty()) {
    makeOwnDirectory(cache);
    makeOwnDirectory(cache + "/cuquery");
  }
  return open();
}

std::optional<std::string> PrivateStore::read(const std::string& name, std::size_t most) const try {
  const std::optional<File> file = openPrivate(descriptorOf(directory_), name, O_RDONLY);
  if (!file || !file->size()) return std::nullopt;
  return file->readUpTo(most);
} catch (const Error&) {
  return std::nullopt;
}

void PrivateStore::write(const std::string& name, std::string_view contents) const {
  // One draft for each name: a writer that finds it taken gives way, and clears it in case its owner died.
  const std::string draft = name + ".draft";
  const int directory = descriptorOf(directory_);
  const std::optional<File> file = openPrivate(directory, draft, O_WRONLY | O_CREAT | O_EXCL);
  const bool isWritten = file && writeAll(file->handle(), contents);
  if (!isWritten || renameat(directory, draft.c_str(), directory, name.c_str()) != 0) remove(draft);
}

std::optional<File> PrivateStore::openLock(const std::string& name) const {
  return openPrivate(descriptorOf(directory_), name, O_RDWR | O_CREAT);
}

void PrivateStore::remove(const std::string& name) const { unlinkat(descriptorOf(directory_), name.c_str(), 0); }

}  // namespace cuquery
