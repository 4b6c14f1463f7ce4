#include "cli/sorting.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cuquery {

Sorting sortingOf(const Arguments& arguments, const FieldFinder& findField) {
  arguments.require(option::reverse, option::sort);
  const std::optional<std::string> given = arguments.value(option::sort);
  const std::optional<std::size_t> limit = arguments.number(option::limit, 1, INT32_MAX);
  if (!given) return {.limit = limit};
  std::string_view name = trimmed(*given);
  const bool isDescending = consume(name, "-") || arguments.has(option::reverse);
  return {&findField(name), isDescending ? Direction::descending : Direction::ascending, limit};
}

void SortedRows::add(Value key, Record row) {
  entries_.push_back({{sorting_.field, std::move(key)}, std::move(row)});
  if (sorting_.limit && entries_.size() >= 2 * *sorting_.limit) sortAndCut();
}

std::vector<Record> SortedRows::take() {
  sortAndCut();
  std::vector<Record> rows;
  for (Entry& entry : std::exchange(entries_, {})) rows.push_back(std::move(entry.row));
  return rows;
}

void SortedRows::sortAndCut() {
  std::ranges::stable_sort(entries_, [&](const Entry& left, const Entry& right) {
    return comesBefore(left.key, right.key, sorting_.direction);
  });
  entries_.resize(std::min(entries_.size(), sorting_.limit.value_or(SIZE_MAX)));
}

}  // namespace cuquery
