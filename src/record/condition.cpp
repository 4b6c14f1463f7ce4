#include "record/condition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "record/spelling.hpp"
#include "record/table.hpp"
#include "record/value_tests.hpp"

namespace cuquery {
namespace {

/// The field that the operand names, if it names one. For text and sets it is always a value.
const Field* otherFieldOf(const Clause& clause, const FieldFinder& findField) {
  const Field& field = *clause.field;
  if (field.type == Type::text || field.type == Type::texts || field.type == Type::mask) return nullptr;
  if (field.type == Type::choice && choiceValue(field, clause.operand)) return nullptr;
  return tryToFind(findField, clause.operand);
}

const Cell* availableCell(const Record& record, const Field& field) {
  const Cell* cell = record.find(field);
  return cell != nullptr && cell->available() ? cell : nullptr;
}

}  // namespace

Condition::Condition(std::string_view text, const FieldFinder& findField) try : text_(unquoted(text)) {
  const Clause clause = parseClause(text_, findField);
  fields_ = {clause.field};
  if (const Field* other = otherFieldOf(clause, findField)) {
    requireComparable(clause, *other);
    fields_.push_back(other);
    test_ = [clause, other](const Record& record) {
      const Cell* left = availableCell(record, *clause.field);
      const Cell* right = availableCell(record, *other);
      return left != nullptr && right != nullptr && clause.allows(compareCells(*left, *right));
    };
    return;
  }
  test_ = [field = clause.field, test = valueTestOf(clause)](const Record& record) {
    const Cell* cell = availableCell(record, *field);
    return cell != nullptr && test(*cell);
  };
} catch (const Error& error) {
  throw error.about("in condition " + inQuotes(unquoted(text)));
}

bool Condition::isMetBy(const Record& record) const { return test_(record); }

bool Condition::canJudge(const Record& record) const {
  return std::ranges::all_of(fields_, [&](const Field* field) { return availableCell(record, *field) != nullptr; });
}

Conditions parseConditions(const std::vector<std::string>& texts, const FieldFinder& findField) {
  Conditions conditions;
  for (const std::string& text : texts) conditions.emplace_back(text, findField);
  return conditions;
}

Conditions parseConditionFile(std::string_view contents, std::string_view fileName, const FieldFinder& findField) {
  consume(contents, byteOrderMark);
  if (contents.find('\0') != std::string_view::npos) {
    throw badCondition(fmt::format("{} is not text", fileName),
                       "If it was saved as UTF-16 without a byte order mark, save it again as UTF-8.");
  }
  Conditions conditions;
  for (const std::string_view line : split(contents, "\r\n")) {
    const std::string_view text = trimmed(line.substr(0, line.find('#')));
    try {
      if (!text.empty()) conditions.emplace_back(text, findField);
    } catch (const Error& error) {
      const auto lineNumber = std::count(contents.data(), line.data(), '\n') + 1;
      throw badCondition(fmt::format("{}:{}: {}", fileName, lineNumber, error.what()), error.hint);
    }
  }
  if (conditions.empty()) throw badCondition(fmt::format("{} holds no condition", fileName));
  return conditions;
}

FieldList fieldsTestedBy(const Conditions& conditions) {
  FieldList fields;
  for (const Condition& condition : conditions) addFields(fields, condition.fields());
  return fields;
}

bool meetsAll(const Conditions& conditions, const Record& record) {
  return std::ranges::all_of(conditions, [&](const Condition& condition) { return condition.isMetBy(record); });
}

}  // namespace cuquery
