#include "system/paths.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "system/operating_system.hpp"

namespace cuquery {
namespace {

std::vector<std::string> sortedNames(const std::string& directory, std::error_code& failure) {
  std::vector<std::string> names;
  for (DirectoryEntry& entry : listDirectory(directory, failure)) names.push_back(std::move(entry.name));
  std::ranges::sort(names);
  return names;
}

bool fitsWildcards(std::string_view part, const std::string& name) {
  std::string pattern;
  for (const char letter : part) pattern += letter == '[' ? "\\[" : std::string(1, letter);
  return matchesPathPattern(pattern, name);
}

}  // namespace

FileKind kindOf(const std::string& path) {
  std::error_code ignored;
  return kindOf(path, ignored);
}

bool pathExists(const std::string& path) { return kindOf(path) != FileKind::absent; }

bool isDirectory(const std::string& path) { return kindOf(path) == FileKind::directory; }

Path resolvedPath(const std::string& path) {
  std::error_code ignored;
  return resolvedPath(path, ignored);
}

std::vector<Path> sortedEntries(const Path& directory, std::error_code& failure) {
  std::vector<Path> paths;
  for (const std::string& name : sortedNames(directory, failure)) paths.push_back(directory / name);
  return paths;
}

std::vector<std::string> entriesOf(const std::string& directory) {
  std::error_code ignored;
  return sortedNames(directory, ignored);
}

bool matchesPathPattern(std::string_view pattern, std::string_view path) {
  return thisSystem.namesIgnoreCase ? matchesPattern(lowered(pattern), lowered(path)) : matchesPattern(pattern, path);
}

std::vector<Path> pathsMatching(const Path& root, const Path& pattern) {
  std::vector<Path> paths{root};
  for (const std::string_view part : pattern.parts()) {
    std::vector<Path> below;
    for (const Path& directory : paths) {
      if (part.find_first_of("*?") == std::string_view::npos) {
        if (pathExists(directory / part)) below.push_back(directory / part);
        continue;
      }
      for (const std::string& name : entriesOf(directory / ".")) {
        if (fitsWildcards(part, name)) below.push_back(directory / name);
      }
    }
    paths = std::move(below);
  }
  return paths;
}

}  // namespace cuquery
