#include "system/path.hpp"

#include <algorithm>

#include "system/operating_system.hpp"

namespace cuquery {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::string_view withoutLastSlashes(std::string_view text) { return text.substr(0, text.find_last_not_of('/') + 1); }

}  // namespace

std::string_view Path::root() const {
  const std::string_view text = text_;
  if (thisSystem.kind == OperatingSystem::windows && text.starts_with("//")) {
    const std::size_t afterServer = text.find('/', 2);
    const std::size_t afterShare = afterServer == nowhere ? nowhere : text.find('/', afterServer + 1);
    return afterShare == nowhere ? text : text.substr(0, afterShare + 1);
  }
  const bool hasDrive = thisSystem.kind == OperatingSystem::windows && text.size() > 2 && text.substr(1, 2) == ":/";
  if (hasDrive) return text.substr(0, 3);
  return text.substr(0, text.starts_with('/') ? 1 : 0);
}

std::string_view Path::belowRoot() const { return withoutLastSlashes(std::string_view(text_).substr(root().size())); }

std::string Path::name() const {
  const std::string_view rest = belowRoot();
  return std::string(rest.substr(rest.rfind('/') + 1));
}

Path Path::parent() const {
  const std::string_view rest = belowRoot();
  return std::string(root()).append(withoutLastSlashes(rest.substr(0, rest.rfind('/') + 1)));
}

std::string Path::stem() const {
  const std::string whole = name();
  const std::size_t dot = whole.rfind('.');
  return dot == 0 ? whole : whole.substr(0, dot);
}

std::string Path::extension() const { return name().substr(stem().size()); }

std::vector<std::string_view> Path::parts() const {
  std::vector<std::string_view> names;
  for (std::string_view rest = belowRoot(); !rest.empty();) {
    const std::string_view first = rest.substr(0, rest.find('/'));
    if (!first.empty() && first != ".") names.push_back(first);
    rest.remove_prefix(std::min(first.size() + 1, rest.size()));
  }
  return names;
}

Path Path::normal() const {
  Path result = root();
  for (const std::string_view part : parts()) {
    const bool stepsBack = part == ".." && !result.empty() && result.name() != "..";
    result = stepsBack ? result.parent() : result / part;
  }
  return result.empty() && !empty() ? "." : result;
}

bool Path::liesIn(const Path& directory) const {
  const Path way = relativeTo(directory);
  return !way.empty() && way != ".." && !way.text_.starts_with("../");
}

Path Path::relativeTo(const Path& directory) const {
  if (withoutLastSlashes(root()) != withoutLastSlashes(directory.root()) || isAbsolute() != directory.isAbsolute()) {
    return {};
  }
  const std::vector<std::string_view> own = parts();
  const std::vector<std::string_view> theirs = directory.parts();
  const auto [ownFork, theirFork] = std::ranges::mismatch(own, theirs);
  Path way;
  for (auto part = theirFork; part != theirs.end(); ++part) way = way / "..";
  for (auto part = ownFork; part != own.end(); ++part) way = way / *part;
  return way.empty() ? "." : way;
}

Path operator/(const Path& directory, const Path& below) {
  if (directory.empty() || below.isAbsolute()) return below;
  return directory.text_ + (directory.text_.ends_with('/') ? "" : "/") + below.text_;
}

}  // namespace cuquery
