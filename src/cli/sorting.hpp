#pragma once

#include "cli/command.hpp"
#include "cuquery/condition.hpp"
#include "record/order.hpp"

namespace cuquery {

namespace option {
inline constexpr Option sort{.name = "--sort",
                             .value = "FIELD",
                             .help = "Sort by this field in ascending order, or by -FIELD in descending order",
                             .completes = Completes::fields};
inline constexpr Option reverse{.name = "--reverse", .help = "Sort in descending order"};
inline constexpr Option limit{.name = "--limit", .value = "N", .help = "Keep only the first N rows"};
}  // namespace option

struct Sorting {
  const Field* field = nullptr;  ///< Null if nothing is sorted.
  Direction direction = Direction::ascending;
  std::optional<std::size_t> limit = {};
};

Sorting sortingOf(const Arguments& arguments, const FieldFinder& findField);

/// Holds rows until all have come. With a limit it drops those that can no longer be among the first.
class SortedRows {
 public:
  explicit SortedRows(const Sorting& sorting) : sorting_(sorting) {}

  /// `key` is the row's value of the field that is sorted by. Rows with equal keys keep their order.
  void add(Value key, Record row);

  /// In order, and no more than the limit.
  std::vector<Record> take();

 private:
  struct Entry {
    Cell key;
    Record row;
  };

  void sortAndCut();

  const Sorting sorting_;
  std::vector<Entry> entries_;
};

}  // namespace cuquery
