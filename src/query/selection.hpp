#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/pci_address.hpp"
#include "cuquery/record.hpp"

namespace cuquery {

/// The GPUs that a user named.
class Selection {
 public:
  /// Every GPU.
  Selection() = default;

  /// Each text is `all` or a comma list of ordinals, UUIDs, UUID prefixes and PCI addresses. Throws `Error`.
  explicit Selection(const std::vector<std::string>& texts);

  [[nodiscard]] bool isEverything() const { return selectors_.empty(); }

  /// The fields that tell whether a GPU is selected; `index` is the first.
  [[nodiscard]] FieldList identifyingFields() const;

  [[nodiscard]] bool includes(const Record& identity) const;

  /// The selected GPUs, in the order they were named. Throws if a name matches none or several.
  [[nodiscard]] std::vector<Record> pick(std::vector<Record> devices) const;

 private:
  struct Selector {
    std::string text;
    std::variant<std::int64_t, PciAddress, std::string> key;

    explicit Selector(std::string_view spelling);
    [[nodiscard]] bool matches(const Record& device) const;
  };

  std::vector<Selector> selectors_;
};

}  // namespace cuquery
