#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cuquery {

/// A path as UTF-8 text with forward slashes, on every system. Nothing here asks the disk.
/// It stands in for std::filesystem::path, which in MinGW garbles all but ASCII and loses the names of servers.
class Path {
 public:
  Path() = default;
  Path(std::string text) : text_(std::move(text)) {}
  Path(std::string_view text) : text_(text) {}
  Path(const char* text) : text_(text) {}

  [[nodiscard]] const std::string& text() const { return text_; }
  operator const std::string&() const { return text_; }
  auto operator<=>(const Path&) const = default;

  [[nodiscard]] bool empty() const { return text_.empty(); }
  [[nodiscard]] bool isAbsolute() const { return !root().empty(); }

  /// The last part. A root has none, and is its own parent.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] Path parent() const;

  /// The two halves of the name. The second starts at its last dot.
  [[nodiscard]] std::string stem() const;
  [[nodiscard]] std::string extension() const;

  /// The names below the root.
  [[nodiscard]] std::vector<std::string_view> parts() const;

  /// Without `.`, and without each `..` that follows a name.
  [[nodiscard]] Path normal() const;

  /// Whether it is that directory, or lies below it.
  [[nodiscard]] bool liesIn(const Path& directory) const;

  /// The way to it from there. Empty if the two have different roots.
  [[nodiscard]] Path relativeTo(const Path& directory) const;

  /// An absolute path on the right stands alone.
  friend Path operator/(const Path& directory, const Path& below);

 private:
  /// `/`, and on Windows also `C:/` or `//server/share/`. Empty for a relative path.
  [[nodiscard]] std::string_view root() const;

  [[nodiscard]] std::string_view belowRoot() const;

  std::string text_;
};

}  // namespace cuquery
