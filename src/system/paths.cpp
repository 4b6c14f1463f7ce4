#include "system/paths.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "system/operating_system.hpp"

namespace cuquery {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> sortedNames(const fs::path& directory, std::error_code& failure) {
  std::vector<std::string> names;
  for (DirectoryEntry& entry : listDirectory(textOf(directory), failure)) names.push_back(std::move(entry.name));
  std::ranges::sort(names);
  return names;
}

bool fitsWildcards(const std::string& part, const std::string& name) {
  std::string pattern;
  for (const char letter : part) pattern += letter == '[' ? "\\[" : std::string(1, letter);
  return thisSystem.namesIgnoreCase ? matchesPattern(lowered(pattern), lowered(name)) : matchesPattern(pattern, name);
}

}  // namespace

fs::path normalPath(const fs::path& path) {
  const std::string normal = textOf(path.lexically_normal());
  // MinGW's library takes the two slashes before a server's name for one.
  const bool hasLostSlash = textOf(path).starts_with("//") && !normal.starts_with("//");
  return hasLostSlash ? '/' + normal : normal;
}

FileKind kindOf(const std::string& path) {
  std::error_code ignored;
  return kindOf(path, ignored);
}

bool pathExists(const fs::path& path) { return kindOf(textOf(path)) != FileKind::absent; }

bool isDirectory(const fs::path& path) { return kindOf(textOf(path)) == FileKind::directory; }

std::string realPathOf(const std::string& path) {
  std::error_code ignored;
  return realPathOf(path, ignored);
}

fs::path resolvedPath(const fs::path& path) { return realPathOf(textOf(path)); }

std::vector<fs::path> sortedEntries(const fs::path& directory, std::error_code& failure) {
  std::vector<fs::path> paths;
  for (const std::string& name : sortedNames(directory, failure)) paths.push_back(directory / name);
  return paths;
}

std::vector<std::string> entriesOf(const fs::path& directory) {
  std::error_code ignored;
  return sortedNames(directory, ignored);
}

std::vector<fs::path> pathsMatching(const fs::path& root, const fs::path& pattern) {
  std::vector<fs::path> paths{root};
  for (const fs::path& part : pattern) {
    std::vector<fs::path> below;
    for (const fs::path& directory : paths) {
      if (textOf(part).find_first_of("*?") == std::string::npos) {
        if (pathExists(directory / part)) below.push_back(directory / part);
        continue;
      }
      for (const std::string& name : entriesOf(directory.empty() ? "." : directory)) {
        if (fitsWildcards(textOf(part), name)) below.push_back(directory / name);
      }
    }
    paths = std::move(below);
  }
  return paths;
}

}  // namespace cuquery
