#include "cli/sorting.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cuquery {

FieldList Sorting::fields() const {
  FieldList sortedBy;
  for (const Key& key : keys) sortedBy.push_back(key.field);
  return sortedBy;
}

Sorting sortingOf(const Arguments& arguments, const FieldFinder& findField) {
  arguments.require(option::reverse, option::sort);
  Sorting sorting{.limit = arguments.number(option::limit, 1, INT32_MAX)};
  for (const std::string& list : arguments.values(option::sort)) {
    if (split(list, ",").empty()) throw usageError("--sort names no field");
    for (std::string_view name : split(list, ",")) {
      const bool isDescending = consume(name, "-") || arguments.has(option::reverse);
      sorting.keys.push_back({&findField(name), isDescending ? Direction::descending : Direction::ascending});
    }
  }
  return sorting;
}

void SortedRows::add(Record keys, Record row) {
  entries_.push_back({std::move(keys), std::move(row)});
  if (sorting_.limit && entries_.size() >= 2 * *sorting_.limit) sortAndCut();
}

std::vector<Record> SortedRows::take() {
  sortAndCut();
  std::vector<Record> rows;
  for (Entry& entry : std::exchange(entries_, {})) rows.push_back(std::move(entry.row));
  return rows;
}

bool SortedRows::goesFirst(const Entry& left, const Entry& right) const {
  for (std::size_t i = 0; i < sorting_.keys.size(); ++i) {
    const Direction direction = sorting_.keys[i].direction;
    if (comesBefore(left.keys.cells[i], right.keys.cells[i], direction)) return true;
    if (comesBefore(right.keys.cells[i], left.keys.cells[i], direction)) return false;
  }
  return false;
}

void SortedRows::sortAndCut() {
  std::ranges::stable_sort(entries_, [&](const Entry& left, const Entry& right) { return goesFirst(left, right); });
  entries_.resize(std::min(entries_.size(), sorting_.limit.value_or(SIZE_MAX)));
}

}  // namespace cuquery
