#include "cli/exclusions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "system/paths.hpp"

namespace cuquery {
namespace {

std::string globOf(std::string_view pattern) {
  std::string path = typedPath(std::string(pattern));
  if (path.ends_with('/')) path.pop_back();
  return fmt::format("*/{}/*", path);
}

bool matchesGlob(const std::string& glob, const std::string& path) {
  return matchesPathPattern(glob, fmt::format("/{}/", path));
}

}  // namespace

bool matchesPart(std::string_view pattern, const std::string& path) { return matchesGlob(globOf(pattern), path); }

bool Exclusions::leaveOut(const std::string& file, const std::function<bool(const std::string&)>& applies) {
  const auto pattern = std::ranges::find_if(patterns_, applies);
  if (pattern == patterns_.end()) return false;
  leftOut_[*pattern].insert(file);
  return true;
}

std::size_t Exclusions::countOf(const std::string& pattern) const {
  const auto files = leftOut_.find(pattern);
  return files == leftOut_.end() ? 0 : files->second.size();
}

std::string Exclusions::progressAt(const std::string& directory) const {
  constexpr const char* mayMatchSlash = "/*?]";
  std::string progress;
  for (const std::string& pattern : patterns_) {
    const std::string glob = globOf(pattern);
    for (std::size_t end = glob.find_first_of(mayMatchSlash, 2); end != std::string::npos;
         end = glob.find_first_of(mayMatchSlash, end + 1)) {
      progress += matchesGlob(glob.substr(0, end + 1), directory) ? '1' : '0';
    }
  }
  return progress;
}

}  // namespace cuquery
