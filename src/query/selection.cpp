#include "query/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/names.hpp"
#include "core/table.hpp"
#include "query/field_table.hpp"

namespace cuquery {
namespace {

constexpr std::size_t firstUuidGroup = 8;  // So many digits are the start of a UUID, not an ordinal.

std::string_view withoutKind(std::string_view uuid) {
  if (!consume(uuid, "gpu")) consume(uuid, "mig");
  return uuid;
}

Error badDevice(std::string_view text) {
  return {Status::badInput, fmt::format("{} does not name a GPU", inQuotes(text)),
          "Give an ordinal, a UUID or the start of one, a PCI address, or all."};
}

}  // namespace

Selection::Selector::Selector(std::string_view spelling) : text(spelling) {
  const std::string uuid = folded(spelling);
  const std::string_view digits = withoutKind(uuid);
  if (const auto ordinal = parseNatural(spelling); ordinal && spelling.size() < firstUuidGroup) {
    key = *ordinal;
  } else if (const auto address = PciAddress::parse(spelling)) {
    key = *address;
  } else if (!digits.empty() && digits.find_first_not_of("0123456789abcdef") == std::string_view::npos &&
             (digits.size() == uuid.size() ? !spelling.starts_with('-') : spelling[3] == '-')) {
    key = uuid;
  } else {
    throw badDevice(spelling);
  }
}

bool Selection::Selector::matches(const Record& device) const {
  if (const auto* ordinal = std::get_if<std::int64_t>(&key)) return device.get<std::int64_t>("index") == *ordinal;
  if (const auto* address = std::get_if<PciAddress>(&key)) {
    const auto actual = PciAddress::parse(device.get<std::string>("pciAddress").value_or(""));
    return actual && address->matches(*actual);
  }
  const std::string uuid = folded(device.get<std::string>("uuid").value_or(""));
  return uuid.starts_with(std::get<std::string>(key)) || withoutKind(uuid).starts_with(std::get<std::string>(key));
}

Selection::Selection(const std::vector<std::string>& texts) {
  bool everything = false;
  for (const std::string& text : texts) {
    const auto spellings = split(text, ", \t");
    if (spellings.empty()) throw badDevice(text);
    for (const std::string_view spelling : spellings) {
      if (lowered(spelling) == "all") {
        everything = true;
      } else {
        selectors_.emplace_back(spelling);
      }
    }
  }
  if (everything) selectors_.clear();
}

FieldList Selection::identifyingFields() const {
  FieldList fields{&tableField("index")};
  for (const Selector& selector : selectors_) {
    if (std::holds_alternative<PciAddress>(selector.key)) addFields(fields, {&tableField("pciAddress")});
    if (std::holds_alternative<std::string>(selector.key)) addFields(fields, {&tableField("uuid")});
  }
  return fields;
}

bool Selection::includes(const Record& identity) const {
  return isEverything() ||
         std::ranges::any_of(selectors_, [&](const Selector& selector) { return selector.matches(identity); });
}

std::vector<Record> Selection::pick(std::vector<Record> devices) const {
  if (isEverything()) return devices;
  std::vector<const Record*> chosen;
  for (const Selector& selector : selectors_) {
    const auto isMatch = [&](const Record& device) { return selector.matches(device); };
    const auto matchCount = static_cast<std::size_t>(std::ranges::count_if(devices, isMatch));
    if (matchCount > 1) {
      throw Error(Status::badInput,
                  fmt::format("{} is ambiguous: it matches {} GPUs", inQuotes(selector.text), matchCount),
                  "Give an ordinal or more of the UUID.");
    }
    if (matchCount == 0) {
      // A GPU that could not say who it is may be the one that was meant.
      const auto failed = std::ranges::find_if(devices, [](const Record& device) { return device.error.has_value(); });
      if (failed != devices.end() && !std::holds_alternative<std::int64_t>(selector.key)) throw Error(*failed->error);
      throw Error(Status::badInput, fmt::format("no GPU matches {}", inQuotes(selector.text)),
                  fmt::format("'cuquery list' shows the {} that CUDA sees.", counted(devices.size(), "GPU")));
    }
    const Record* match = &*std::ranges::find_if(devices, isMatch);
    if (std::ranges::find(chosen, match) == chosen.end()) chosen.push_back(match);
  }
  std::vector<Record> picked;
  picked.reserve(chosen.size());
  for (const Record* device : chosen) picked.push_back(*device);
  return picked;
}

}  // namespace cuquery
