#pragma once

#include <map>
#include <string>
#include <vector>

#include "query/machine.hpp"

namespace cuquery {

/// One way in which some hosts depart from the reference.
struct Difference {
  Texts hosts;
  Integers devices;  ///< Empty for a field of the host.
  Cell expected;
  Cell actual;
};

/// Sorts hosts into groups of identical ones. Only each group's departures from the first host are kept.
class FleetDiff {
 public:
  explicit FleetDiff(FieldList fields) : fields_(std::move(fields)) {}

  void add(const Machine& machine, const std::string& name);

  [[nodiscard]] std::size_t groupCount() const { return groups_.size(); }

  /// The largest group; the earliest among equals.
  [[nodiscard]] const Texts& referenceHosts() const { return reference().hosts; }

  [[nodiscard]] std::vector<Difference> differences() const;

 private:
  /// A field's place in the list, and a GPU's ordinal or -1 for the host.
  using Place = std::pair<std::size_t, std::int64_t>;
  using Values = std::map<Place, Value>;

  struct Group {
    Texts hosts;
    Values departures;
    Integers ordinals;
  };

  [[nodiscard]] const Group& reference() const;
  [[nodiscard]] Value valueIn(const Group& group, const Place& place) const;

  FieldList fields_;
  Values baseline_;
  std::vector<Group> groups_;
  std::map<std::string, std::size_t> groupBySignature_;
};

}  // namespace cuquery
