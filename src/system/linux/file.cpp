#include "system/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "system/linux/descriptor.hpp"

namespace cuquery {
namespace {

/// Another program may have left a shared pipe non-blocking.
bool shouldRetry(int descriptor, short event) {
  pollfd waited{descriptor, event, 0};
  return errno == EINTR || (errno == EAGAIN && poll(&waited, 1, -1) >= 0);
}

}  // namespace

std::error_code lastSystemError() { return {errno, std::generic_category()}; }

File::~File() {
  if (handle_ != noHandle) close(descriptorOf(*this));
}

std::optional<File> File::tryToOpen(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  return descriptor < 0 ? std::nullopt : std::optional(File(descriptor, path));
}

File File::input(const std::string& path) {
  if (path == "-") return {dup(STDIN_FILENO), "standard input"};
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw fileError("open", path);
  return {descriptor, path};
}

std::optional<std::uint64_t> File::size() const {
  struct stat status {};
  if (fstat(descriptorOf(*this), &status) != 0) throw fileError("examine", name_);
  return S_ISREG(status.st_mode) ? std::optional(static_cast<std::uint64_t>(status.st_size)) : std::nullopt;
}

// Where the file system has no locks, nobody holds one.
bool File::tryLock() const { return flock(descriptorOf(*this), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

std::size_t File::readSome(char* buffer, std::size_t size) const {
  for (;;) {
    const ssize_t count = read(descriptorOf(*this), buffer, size);
    if (count >= 0) return static_cast<std::size_t>(count);
    if (!shouldRetry(descriptorOf(*this), POLLIN)) throw fileError("read", name_);
  }
}

std::size_t File::readSomeAt(std::uint64_t offset, char* buffer, std::size_t size) const {
  for (;;) {
    const ssize_t count = pread(descriptorOf(*this), buffer, size, static_cast<off_t>(offset));
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR) throw fileError("read", name_);
  }
}

bool writeAll(File::Handle handle, std::string_view bytes) {
  const auto descriptor = static_cast<int>(handle);
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (!shouldRetry(descriptor, POLLOUT)) {
      return false;
    }
  }
  return true;
}

}  // namespace cuquery
