#include "base/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

namespace cuquery {
namespace {

std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t i = 1; i < costs.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(costs[i], std::min({replaced, costs[i] + 1, costs[i - 1] + 1}));
    }
  }
  return costs.back();
}

/// One wrong letter, else the shortest name that starts with or contains what was typed, else a looser likeness.
std::string_view nearest(std::string_view name, std::span<const std::string_view> known) {
  constexpr std::size_t longestName = 100;
  constexpr std::size_t slip = 2;
  const std::string typed = folded(name.substr(0, longestName));
  const std::size_t tolerance = std::max<std::size_t>(typed.size() / 3, typed.size() > 3 ? 2 : 1);
  std::string_view best;
  using Score = std::tuple<std::size_t, bool, bool, std::size_t>;
  Score bestScore{SIZE_MAX, true, true, 0};
  for (const std::string_view candidate : known) {
    const std::string plain = folded(candidate);
    const std::size_t edits = editDistance(typed, plain);
    const bool contains = typed.size() >= 3 && plain.find(typed) != std::string::npos;
    if (edits > tolerance && !contains) continue;
    const Score score{contains ? std::min(edits, slip) : edits, !plain.starts_with(typed), !contains, edits};
    if (score < bestScore) std::tie(best, bestScore) = std::pair(candidate, score);
  }
  return best;
}

}  // namespace

std::string folded(std::string_view name) {
  std::string result = lowered(name);
  std::erase_if(result, isIgnoredInNames);
  return result;
}

bool sameName(std::string_view left, std::string_view right) {
  for (;; left.remove_prefix(1), right.remove_prefix(1)) {
    while (!left.empty() && isIgnoredInNames(left.front())) left.remove_prefix(1);
    while (!right.empty() && isIgnoredInNames(right.front())) right.remove_prefix(1);
    if (left.empty() || right.empty()) return left.empty() && right.empty();
    if (lowered(left.front()) != lowered(right.front())) return false;
  }
}

std::string snakeCase(std::string_view name) {
  const auto isUpper = [](char letter) { return letter != lowered(letter); };
  const auto isLower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  std::string result;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool beforeLower = i + 1 < name.size() && isLower(name[i + 1]);
    if (i > 0 && isUpper(name[i]) && (isLower(name[i - 1]) || beforeLower)) result += '_';
    result += lowered(name[i]);
  }
  return result;
}

Error unknownName(std::string_view kind, std::string_view name, std::span<const std::string_view> known,
                  std::string_view otherwise) {
  constexpr std::size_t fewNames = 20;
  std::string hint(otherwise);
  if (const std::string_view suggestion = nearest(name, known); !suggestion.empty()) {
    hint = fmt::format("Did you mean '{}'?", suggestion);
  } else if (hint.empty() && known.size() <= fewNames) {
    hint = fmt::format("Choose from: {}.", fmt::join(known, ", "));
  }
  return {Status::badInput, fmt::format("unknown {} {}", kind, inQuotes(name)), hint};
}

}  // namespace cuquery
