#include "system/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

namespace cuquery {

SharedLibrary::SharedLibrary(const char* name) {
  announceActivity(std::string("the loading of ") + name);
  handle_ = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  if (handle_ != nullptr) return;
  failure_ = dlerror();
  // The message starts with the bare name that was not found, or with the path of the file that was no good.
  const std::string culprit = failure_.substr(0, failure_.find(": "));
  std::error_code ignored;
  const bool isEmptyFile =
      culprit.ends_with(std::string("/") + name) && std::filesystem::file_size(culprit, ignored) == 0;
  isAbsent_ = culprit == name || isEmptyFile;
}

std::string SharedLibrary::path() const {
  link_map* map = nullptr;
  return dlinfo(handle_, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
}

void* SharedLibrary::find(const char* symbol) const { return dlsym(handle_, symbol); }

}  // namespace cuquery
