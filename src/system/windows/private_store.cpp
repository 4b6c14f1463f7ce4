#include "system/private_store.hpp"

#include "system/paths.hpp"
#include "system/process.hpp"
#include "system/windows/win32.hpp"

// Windows lets no other user into a profile, so nothing in it need be checked.
namespace cuquery {
namespace {

std::string storePath() {
  const std::string data = typedPath(environmentValue("LOCALAPPDATA"));
  return data.empty() ? "" : data + "/cuquery";
}

}  // namespace

std::optional<PrivateStore> PrivateStore::open() {
  std::optional<File> directory = openShared(storePath(), 0);
  if (!directory) return std::nullopt;
  return PrivateStore(std::move(*directory));
}

std::optional<PrivateStore> PrivateStore::create() {
  CreateDirectoryW(systemPath(storePath()).c_str(), nullptr);
  return open();
}

std::optional<File> PrivateStore::openLock(const std::string& name) const {
  return openShared(path() + '/' + name, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
}

}  // namespace cuquery
