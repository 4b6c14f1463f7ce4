#include "record/clause.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "record/field_names.hpp"

namespace cuquery {
namespace {

constexpr std::string_view operatorLetters = "=!<>~";

Error severalConditions(const std::vector<std::string_view>& parts, bool areAlternatives) {
  if (areAlternatives) {
    return badCondition("conditions have no 'or'",
                        fmt::format("Test each in a command of its own: '{}'.", fmt::join(parts, "', '")));
  }
  return badCondition("it holds more than one condition",
                      fmt::format("Give each as an argument, or on a line, of its own: '{}'", fmt::join(parts, "' '")));
}

/// Inside the brackets of a C++ name, commas, stars and ampersands are part of the name.
std::size_t findOutsideBrackets(const Clause& clause, std::string_view letters) {
  const bool hasBrackets = clause.field->syntax == Syntax::code;
  int depth = 0;
  for (std::size_t place = 0; place < clause.operand.size(); ++place) {
    const char letter = clause.operand[place];
    if (hasBrackets && (letter == '<' || letter == '(')) {
      ++depth;
    } else if (depth > 0 && (letter == '>' || letter == ')')) {
      --depth;
    } else if (depth == 0 && letters.find(letter) != std::string_view::npos) {
      return place;
    }
  }
  return std::string::npos;
}

void refuseJoinedConditions(std::string_view text) {
  const std::string lower = lowered(text);
  for (const std::string_view joint : {" && ", "||", ";", "\n", "\r", " and ", " or "}) {
    const std::size_t place = lower.find(joint);
    if (place == std::string::npos) continue;
    const std::string_view second = trimmed(text.substr(place + joint.size()));
    if (second.empty()) throw badCondition(fmt::format("it ends in {}", inQuotes(joint)));
    throw severalConditions({trimmed(text.substr(0, place)), second}, joint == "||" || joint == " or ");
  }
}

/// By a name or an alias, and not by a column's heading: "Laptop GPU" is part of a product's name.
bool isNameOf(const Field& field, std::string_view word) { return findField({&field}, word) != nullptr; }

bool startsCondition(std::string_view text, const Clause& before, const FieldFinder& findField) {
  consume(text, "!");
  const std::size_t nameEnd = std::min(text.find_first_of("=!<>~ \t,&"), text.size());
  const std::string_view name = text.substr(0, nameEnd);
  const Field* field = tryToFind(findField, name);
  if (field == nullptr) return false;
  const bool hasOperator = trimmed(text.substr(nameEnd)).find_first_of(operatorLetters) == 0;
  // As part of a text, a field that has lost its comparison would make !~ and != hold for every GPU.
  const bool isStrayField =
      before.field->type == Type::text && before.field->syntax != Syntax::code && isNameOf(*field, name);
  return hasOperator || field->type == Type::flag || isStrayField;
}

/// Finds a second condition that follows a mere space, comma or ampersand.
void refuseFollowingCondition(const Clause& clause, const FieldFinder& findField) {
  constexpr std::string_view gaps = " \t,&";
  const std::string_view operand = clause.operand;
  for (std::size_t gap = operand.find_first_of(gaps); gap != std::string_view::npos;) {
    const std::size_t word = operand.find_first_not_of(gaps, gap);
    if (word == std::string_view::npos) return;
    const std::string_view rest = operand.substr(word);
    // The members of a set can have the names of flags, as fp8 has.
    const bool mayBeMember =
        clause.field->type == Type::mask && rest.find_first_of(operatorLetters) == std::string_view::npos;
    if (!mayBeMember && startsCondition(rest, clause, findField)) {
      const std::string first = fmt::format("{}{}{}", clause.name, clause.symbol, operand.substr(0, gap));
      throw severalConditions({first, rest}, false);
    }
    gap = operand.find_first_of(gaps, word);
  }
}

Relation relationOf(std::string_view symbol) {
  using enum Relation;
  constexpr std::pair<std::string_view, Relation> spellings[] = {{"==", equal},   {"=", equal},    {"!=", unequal},
                                                                 {"<", less},     {"<=", atMost},  {">", greater},
                                                                 {">=", atLeast}, {"~", contains}, {"!~", lacks}};
  for (const auto& [spelling, relation] : spellings) {
    if (spelling == symbol) return relation;
  }
  throw badCondition(fmt::format("unknown operator {}", inQuotes(symbol)), "Operators: == != < <= > >= ~ !~");
}

Clause bareFlag(const Field& field, std::string_view name, bool isNegated) {
  if (field.type == Type::flag) return {&field, std::string(name), Relation::equal, "==", isNegated ? "false" : "true"};
  throw badCondition(fmt::format("{} is not a flag, so it needs a comparison", field.name),
                     fmt::format("Put the condition in quotes: a shell takes the > or < in {0}>=... as a redirection, "
                                 "and passes only '{0}'.",
                                 name));
}

/// The letters of a word such as h100 or node12. Nothing for a word of another shape.
std::optional<std::string_view> lettersBeforeNumber(std::string_view word) {
  const std::size_t number = word.find_first_of("0123456789");
  if (number == std::string_view::npos) return std::nullopt;
  const std::size_t end = std::min(word.find_first_not_of("0123456789", number), word.size());
  // One letter may follow, as in l40s, but not after a bare number: 80G is a size.
  if (word.size() - end > (number > 0 ? 1 : 0)) return std::nullopt;
  return word.substr(0, number);
}

/// "t4 h100" and "node1 node2" are lists, while "RTX 4090" and "H100 80GB HBM3" are names.
bool isListOfModels(const std::vector<std::string_view>& words) {
  constexpr std::size_t longestSeries = 2;  // As in gh200.
  std::vector<std::string> seen;
  for (const std::string_view word : words) {
    const auto letters = lettersBeforeNumber(word);
    if (!letters) continue;
    const std::string series = !letters->empty() && letters->size() <= longestSeries ? "model" : lowered(*letters);
    if (std::ranges::count(seen, series) > 0) return true;
    seen.push_back(series);
  }
  return false;
}

Error listOfValues(const Clause& clause, const std::vector<std::string_view>& values) {
  Texts conditions;
  for (const std::string_view value : values) conditions.push_back(clause.respelled(clause.symbol, value));
  // To be none of several values is to meet each condition. To be one of them cannot be said.
  const bool meansAll = clause.isNegative() || clause.field->type == Type::mask;
  return badCondition("it holds a list, and a condition takes one value",
                      meansAll ? fmt::format("Write one condition for each: {}", fmt::join(conditions, " "))
                               : fmt::format("Conditions have no 'or'. Test each in a command of its own: {}.",
                                             fmt::join(conditions, ", ")));
}

/// The longest part of a pattern that is plain text.
std::string_view literalPartOf(std::string_view pattern) {
  const std::vector<std::string_view> parts = split(pattern, "*?^$()[]{}\\.+");
  return parts.empty() ? "TEXT" : *std::ranges::max_element(parts, {}, &std::string_view::size);
}

}  // namespace

bool Clause::isOrdering() const { return relation != Relation::equal && relation != Relation::unequal && !isSearch(); }

bool Clause::allows(std::partial_ordering order) const {
  switch (relation) {
    case Relation::equal:
    case Relation::contains: return std::is_eq(order);
    case Relation::unequal:
    case Relation::lacks: return std::is_lt(order) || std::is_gt(order);
    case Relation::less: return std::is_lt(order);
    case Relation::atMost: return std::is_lteq(order);
    case Relation::greater: return std::is_gt(order);
    case Relation::atLeast: break;
  }
  return std::is_gteq(order);
}

std::string Clause::respelled(std::string_view otherSymbol, std::string_view otherOperand) const {
  return fmt::format("'{}{}{}'", name, otherSymbol, otherOperand);
}

const Field* tryToFind(const FieldFinder& findField, std::string_view name) {
  // A number names an attribute elsewhere, but in an operand it is a number.
  if (name.empty() || isDigit(name.front())) return nullptr;
  try {
    return &findField(name);
  } catch (const Error&) {
    return nullptr;
  }
}

std::string_view unquoted(std::string_view text) {
  text = trimmed(text);
  if (text.size() < 2 || (text.front() != '\'' && text.front() != '"')) return text;
  const bool isOneQuotation = text.find(text.front(), 1) == text.size() - 1;
  return isOneQuotation ? trimmed(text.substr(1, text.size() - 2)) : text;
}

Clause parseClause(std::string_view text, const FieldFinder& findField) {
  constexpr std::size_t longest = 4096;
  if (text.size() > longest) throw badCondition(fmt::format("it is longer than {} bytes", longest));
  refuseJoinedConditions(text);
  const bool isNegated = consume(text, "!");
  const std::size_t nameEnd = std::min(text.find_first_of(operatorLetters), text.size());
  const std::string_view name = trimmed(text.substr(0, nameEnd));
  if (name.empty()) {
    throw badCondition("it names no field", "Write conditions like 'cc>=8.0', 'name~h100' or '!integrated'.");
  }
  const Field& field = findField(name);
  text.remove_prefix(nameEnd);
  if (text.empty()) return bareFlag(field, name, isNegated);
  if (isNegated) throw badCondition("! goes only before a flag", "Use != or !~, or turn the comparison round.");

  const std::string_view symbol = text.substr(0, text.find_first_not_of(operatorLetters));
  const Relation relation = relationOf(symbol);
  Clause clause{&field, std::string(name), relation, std::string(symbol),
                std::string(unquoted(text.substr(symbol.size())))};
  if (clause.operand.empty()) throw badCondition(fmt::format("nothing follows {}", symbol));
  refuseFollowingCondition(clause, findField);
  return clause;
}

void refuseListOrPattern(const Clause& clause) {
  const std::string& operand = clause.operand;
  if (operand.find('|') != std::string::npos || findOutsideBrackets(clause, ",&") != std::string::npos) {
    throw listOfValues(clause, split(operand, "|,&\\(){}[]\"'"));
  }
  const bool isCode = clause.field->syntax == Syntax::code;
  const bool isProduct = clause.field->syntax == Syntax::product;
  if (const auto words = split(operand, isCode      ? " \t"
                                        : isProduct ? " \t/+:."
                                                    : " \t/+");
      isListOfModels(words) && operand.find('<') == std::string::npos) {
    throw listOfValues(clause, words);
  }
  const bool isRegularExpression = operand.find(".*") != std::string::npos || operand.find(".+") != std::string::npos ||
                                   operand.ends_with('$') || operand.find_first_of("?^[\\") != std::string::npos;
  const bool isGroup = !isCode && operand.starts_with('(');
  if (isRegularExpression || isGroup || findOutsideBrackets(clause, "*") != std::string::npos) {
    throw badCondition("it holds a pattern, and conditions take none",
                       fmt::format("~ finds plain text anywhere in a name: {}.",
                                   clause.respelled(clause.isNegative() ? "!~" : "~", literalPartOf(operand))));
  }
}

}  // namespace cuquery
