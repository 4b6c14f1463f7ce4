#include "query/fleet_diff.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/spelling.hpp"
#include "core/table.hpp"
#include "query/field_table.hpp"

namespace cuquery {
namespace {

constexpr std::int64_t hostPlace = -1;
/// A host's or GPU's failure, compared like any other field.
constexpr Field failure{.name = "error", .type = Type::text};

}  // namespace

void FleetDiff::add(const Machine& machine, const std::string& name) {
  const std::size_t failurePlace = fields_.size();
  Group group;
  const auto note = [&](const Place& place, const Value& value) {
    // The first host to have a place sets the baseline for it.
    if (baseline_.try_emplace(place, value).first->second != value) group.departures.emplace(place, value);
  };
  const auto noteRecord = [&](const Record& record, std::int64_t ordinal, const std::optional<Error>& error) {
    note({failurePlace, ordinal}, std::string(error ? error->what() : "none"));
    if (error && ordinal != hostPlace) return;
    group.ordinals.push_back(ordinal);
    const Record row = projected(fields_, record);
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (comesFrom<FromHost>(fields_[i]) == (ordinal == hostPlace)) note({i, ordinal}, row.cells[i].value);
    }
  };
  noteRecord(machine.host, hostPlace, machine.error);
  for (const Record& device : machine.devices) noteRecord(device, device.at("index").as<std::int64_t>(), device.error);

  std::string signature = fmt::format("{}", fmt::join(group.ordinals, " "));
  for (const auto& [place, value] : group.departures) {
    signature += fmt::format("\n{} {} {} {}", place.first, place.second, value.index(), rawText({&failure, value}));
  }
  const auto [entry, isNew] = groupBySignature_.try_emplace(std::move(signature), groups_.size());
  if (isNew) groups_.push_back(std::move(group));
  groups_[entry->second].hosts.push_back(name);
}

const FleetDiff::Group& FleetDiff::reference() const {
  return *std::ranges::max_element(groups_, {}, [](const Group& group) { return group.hosts.size(); });
}

Value FleetDiff::valueIn(const Group& group, const Place& place) const {
  if (const auto own = group.departures.find(place); own != group.departures.end()) return own->second;
  if (std::ranges::find(group.ordinals, place.second) != group.ordinals.end()) return baseline_.at(place);
  return place.first == fields_.size() ? Value("no such GPU") : Unavailable{"no such GPU"};
}

std::vector<Difference> FleetDiff::differences() const {
  const Group& usual = reference();
  std::vector<Difference> result;
  for (const Group& group : groups_) {
    std::set<Place> places;
    for (const Group* side : {&usual, &group}) {
      for (const auto& departure : side->departures) places.insert(departure.first);
      for (const std::int64_t ordinal : side->ordinals) places.insert({fields_.size(), ordinal});
    }
    const std::size_t first = result.size();
    for (const Place& place : places) {
      // A GPU that one side lacks is one difference, not one for each of its fields.
      const Place presence{fields_.size(), place.second};
      if (place != presence && place.second != hostPlace && valueIn(usual, presence) != valueIn(group, presence)) {
        continue;
      }
      const Field* field = place == presence ? &failure : fields_[place.first];
      Difference found{group.hosts, {}, {field, valueIn(usual, place)}, {field, valueIn(group, place)}};
      if (found.expected.value == found.actual.value) continue;
      const bool repeats = result.size() > first && !result.back().devices.empty() &&
                           result.back().actual.field == field && result.back().actual.value == found.actual.value &&
                           result.back().expected.value == found.expected.value;
      if (!repeats) result.push_back(std::move(found));
      if (place.second != hostPlace) result.back().devices.push_back(place.second);
    }
  }
  return result;
}

}  // namespace cuquery
