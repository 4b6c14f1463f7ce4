#pragma once

#include <string>
#include <string_view>

// The files that are written from the option tree and the field tables.
namespace cuquery {

inline constexpr std::string_view generatedNotice =
    "Generated from the source. To renew it: cmake --build build --target generate";

std::string bashCompletion();
std::string zshCompletion();
std::string fishCompletion();
std::string powerShellCompletion();
std::string manPage();
std::string commandReference();
std::string fieldReference();
std::string jsonSchema();

/// Puts `before` and `after` around each of the `special` letters.
inline std::string escaped(std::string_view text, std::string_view special, std::string_view before,
                           std::string_view after = "") {
  std::string result;
  for (const char letter : text) {
    const bool isSpecial = special.find(letter) != std::string_view::npos;
    result.append(isSpecial ? before : "").append(1, letter).append(isSpecial ? after : "");
  }
  return result;
}

inline std::string forMarkdownCell(std::string_view text) { return escaped(text, "|*_<~", "\\"); }

}  // namespace cuquery
