#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/table.hpp"
#include "core/version.hpp"
#include "cuquery/capability.hpp"

namespace cuquery {

/// A test of one field, such as `cc>=8.0`, `name~h100` or `!integrated`.
class Condition {
 public:
  /// Throws if the text could not mean what its writer thinks: it must never pass by accident.
  Condition(std::string_view text, const FieldFinder& findField);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Field& field() const { return *field_; }

  /// An unavailable value meets no condition, negated or not.
  [[nodiscard]] bool isMetBy(const Cell& cell) const;

 private:
  enum class Relation { equal, unequal, less, atMost, greater, atLeast, contains, lacks };
  using Operand = std::variant<long double, std::vector<long double>, std::string, Version, Architecture>;

  void parse(const FieldFinder& findField);
  [[nodiscard]] Operand parseOperand(std::string_view text) const;
  [[nodiscard]] bool allows(std::partial_ordering order) const;

  std::string text_;
  const Field* field_ = nullptr;
  Relation relation_ = Relation::equal;
  Operand operand_;
};

using Conditions = std::vector<Condition>;

Conditions parseConditions(const std::vector<std::string>& texts, const FieldFinder& findField);

/// One condition a line; `#` starts a comment. Errors name the file and the line.
Conditions parseConditionFile(std::string_view contents, std::string_view fileName, const FieldFinder& findField);

FieldList fieldsTestedBy(const Conditions& conditions);

/// Whether a record that holds the tested fields meets every condition.
bool meetsAll(const Conditions& conditions, const Record& record);

}  // namespace cuquery
