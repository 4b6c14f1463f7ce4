#include "record/order.hpp"

#include <utility>

#include "base/text.hpp"
#include "cuquery/capability.hpp"

namespace cuquery {
namespace {

std::string_view takeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// Digits count as numbers, so that sm_90 comes before sm_100. With a leading zero they go by their text, and first.
bool isNaturallyLess(std::string_view left, std::string_view right) {
  const auto rankOf = [](std::string_view digits) { return std::pair(digits[0] == '0' ? 0 : digits.size(), digits); };
  while (!left.empty() && !right.empty()) {
    if (isDigit(left[0]) && isDigit(right[0])) {
      const auto first = rankOf(takeDigits(left));
      const auto second = rankOf(takeDigits(right));
      if (first != second) return first < second;
    } else if (left[0] == right[0]) {
      left.remove_prefix(1);
      right.remove_prefix(1);
    } else {
      break;
    }
  }
  return left < right;
}

bool isLess(const Cell& left, const Cell& right) {
  if (const auto* integer = std::get_if<std::int64_t>(&left.value)) return *integer < right.as<std::int64_t>();
  if (const auto* real = std::get_if<double>(&left.value)) return *real < right.as<double>();
  if (const auto* integers = std::get_if<Integers>(&left.value)) return *integers < std::get<Integers>(right.value);
  if (const auto* texts = std::get_if<Texts>(&left.value)) return *texts < std::get<Texts>(right.value);
  const auto& first = std::get<std::string>(left.value);
  const auto& second = std::get<std::string>(right.value);
  if (left.field->type == Type::architecture) return Architecture::find(first) < Architecture::find(second);
  return isNaturallyLess(first, second);
}

}  // namespace

bool comesBefore(const Cell& left, const Cell& right, Direction direction) {
  if (!left.available() || !right.available()) return left.available();
  return direction == Direction::ascending ? isLess(left, right) : isLess(right, left);
}

}  // namespace cuquery
