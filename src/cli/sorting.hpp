#pragma once

#include "cli/command.hpp"
#include "cuquery/condition.hpp"
#include "record/order.hpp"

namespace cuquery {

namespace option {
inline constexpr Option sort{
    .name = "--sort",
    .value = "FIELD",
    .help = "Sort by this field in ascending order, or by -FIELD in descending order; more fields break ties",
    .completes = Completes::fields,
    .repeats = true};
inline constexpr Option reverse{.name = "--reverse", .help = "Sort in descending order"};
inline constexpr Option limit{.name = "--limit", .value = "N", .help = "Keep only the first N rows"};
}  // namespace option

struct Sorting {
  struct Key {
    const Field* field;
    Direction direction;
  };

  std::vector<Key> keys = {};  ///< None if nothing is sorted.
  std::optional<std::size_t> limit = {};

  [[nodiscard]] FieldList fields() const;
};

Sorting sortingOf(const Arguments& arguments, const FieldFinder& findField);

/// Holds rows until all have come. With a limit it drops those that can no longer be among the first.
class SortedRows {
 public:
  explicit SortedRows(Sorting sorting) : sorting_(std::move(sorting)) {}

  /// `keys` has a cell for each of `Sorting::fields`. Rows with equal keys keep their order.
  void add(Record keys, Record row);

  /// In order, and no more than the limit.
  std::vector<Record> take();

 private:
  struct Entry {
    Record keys;
    Record row;
  };

  [[nodiscard]] bool goesFirst(const Entry& left, const Entry& right) const;
  void sortAndCut();

  const Sorting sorting_;
  std::vector<Entry> entries_;
};

}  // namespace cuquery
