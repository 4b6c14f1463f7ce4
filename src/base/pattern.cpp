#include "base/pattern.hpp"

#include <cwctype>
#include <optional>
#include <string>

#include "base/text.hpp"

namespace cuquery {
namespace {

/// A backslash makes the next byte stand for itself.
unsigned char takeLiteral(std::string_view& pattern) {
  if (pattern.size() > 1) consume(pattern, "\\");
  const auto byte = static_cast<unsigned char>(pattern.front());
  pattern.remove_prefix(1);
  return byte;
}

/// Takes a byte, a range such as a-z or a class such as [:digit:], and says whether it holds this byte.
bool takeMember(std::string_view& set, unsigned char byte) {
  const std::size_t endOfClass = set.starts_with("[:") ? set.find(":]", 2) : std::string_view::npos;
  if (endOfClass != std::string_view::npos) {
    const std::string name(set.substr(2, endOfClass - 2));
    set.remove_prefix(endOfClass + 2);
    return std::iswctype(byte, std::wctype(name.c_str())) != 0;
  }
  const unsigned char first = takeLiteral(set);
  const bool isRange = set.size() > 1 && set[0] == '-' && set[1] != ']';
  if (!isRange) return byte == first;
  set.remove_prefix(1);
  const unsigned char last = takeLiteral(set);
  return first <= byte && byte <= last;
}

/// Takes a set in brackets. Nothing, and the pattern stays, if none starts here or it is never closed.
std::optional<bool> takeSet(std::string_view& pattern, unsigned char byte) {
  std::string_view rest = pattern;
  if (!consume(rest, "[")) return std::nullopt;
  const bool isNegated = consume(rest, "!") || consume(rest, "^");
  for (bool isMember = false; !rest.empty();) {
    isMember = takeMember(rest, byte) || isMember;
    if (!consume(rest, "]")) continue;
    pattern = rest;
    return isMember != isNegated;
  }
  return std::nullopt;
}

/// Takes what stands for one byte, and says whether this one fits.
bool takeOne(std::string_view& pattern, unsigned char byte) {
  if (consume(pattern, "?")) return true;
  if (const std::optional<bool> fits = takeSet(pattern, byte)) return *fits;
  return takeLiteral(pattern) == byte;
}

}  // namespace

bool matchesPattern(std::string_view pattern, std::string_view text) {
  // After a mismatch only the last star need take one more byte, so the time is at most the product of the lengths.
  std::optional<std::string_view> afterStar;
  std::string_view leftByStar;
  while (!text.empty()) {
    if (consume(pattern, "*")) {
      afterStar = pattern;
      leftByStar = text;
    } else if (!pattern.empty() && takeOne(pattern, static_cast<unsigned char>(text.front()))) {
      text.remove_prefix(1);
    } else if (afterStar) {
      leftByStar.remove_prefix(1);
      pattern = *afterStar;
      text = leftByStar;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace cuquery
