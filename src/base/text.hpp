#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cuquery {

inline constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
inline constexpr std::string_view whitespace = " \t\r\n";

constexpr char lowered(char letter) { return letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter; }
constexpr bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

std::string lowered(std::string_view text);
std::string uppered(std::string_view text);
std::string_view trimmed(std::string_view text);
bool containsIgnoringCase(std::string_view text, std::string_view part);

/// Removes the prefix if it is there, and says whether it was.
constexpr bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// The trimmed pieces between any of the separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Nothing unless the whole text is a number that is not negative.
std::optional<std::int64_t> parseNatural(std::string_view text, int base = 10);

/// "1 GPU", "2 GPUs".
std::string counted(std::size_t count, std::string_view noun);

/// In quotes, and cut short if it would swamp a message.
std::string inQuotes(std::string_view text);

/// The first few items, and how many more there are.
std::string listSome(std::span<const std::string> items, std::size_t most = 3);

}  // namespace cuquery
