#include "system/loader_paths.hpp"

#include <elf.h>
#include <link.h>

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "system/file.hpp"
#include "system/kernel_driver.hpp"
#include "system/process.hpp"

// The linker's name for this program's own ELF header.
extern "C" const ElfW(Ehdr) __ehdr_start;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace cuquery {
namespace {

Texts entriesOfVariable(const char* name, std::string_view separators) {
  const std::string value = environmentValue(name);
  const std::vector<std::string_view> entries = split(value, separators);
  return {entries.begin(), entries.end()};
}

/// glibc's format since 2.2, which until 2.32 followed a table in the older one.
std::multimap<std::string, std::string> readCache() try {
  constexpr std::size_t largestCache = 64 << 20, placeOfCount = 20, headerSize = 48, entrySize = 24;
  const std::string contents = File::open("/etc/ld.so.cache").readUpTo(largestCache);
  const std::string_view cache =
      std::string_view(contents).substr(std::min(contents.find("glibc-ld.so.cache1.1"), contents.size()));
  const auto numberAt = [&](std::size_t offset) {
    std::uint32_t number = 0;
    if (offset + sizeof number <= cache.size()) std::memcpy(&number, &cache[offset], sizeof number);
    return number;
  };
  const auto textAt = [&](std::size_t offset) {
    const std::string_view rest = cache.substr(std::min(offset, cache.size()));
    return std::string(rest.substr(0, rest.find('\0')));
  };
  std::multimap<std::string, std::string> files;
  for (std::size_t i = 0; i < std::min<std::size_t>(numberAt(placeOfCount), cache.size() / entrySize); ++i) {
    const std::size_t entry = headerSize + i * entrySize;
    files.emplace(textAt(numberAt(entry + 4)), textAt(numberAt(entry + 8)));
  }
  return files;
} catch (const Error&) {
  return {};  // Some systems have none.
}

}  // namespace

std::optional<LoaderPaths> loaderPaths() {
  // This program's own search path ends in the usual directories.
  return LoaderPaths{.machine = __ehdr_start.e_machine,
                     .preloaded = entriesOfVariable("LD_PRELOAD", ": "),
                     .ofVariable = entriesOfVariable("LD_LIBRARY_PATH", ":;"),
                     .cached = readCache(),
                     .usual = librarySearchPath()};
}

}  // namespace cuquery
