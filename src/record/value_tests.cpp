#include "record/value_tests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/names.hpp"
#include "cuquery/capability.hpp"
#include "cuquery/version.hpp"
#include "record/spelling.hpp"
#include "record/units.hpp"

namespace cuquery {
namespace {

constexpr auto unordered = std::partial_ordering::unordered;

void refuseSearch(const Clause& clause) {
  if (!clause.isSearch()) return;
  throw badCondition(
      fmt::format("{} is no text and no set, so {} means nothing for it", clause.field->name, clause.symbol),
      fmt::format("Compare whole values, as in {}.",
                  clause.respelled(clause.isNegative() ? "!=" : "==", clause.operand)));
}

bool isSet(Type type) { return type == Type::mask || type == Type::texts; }

void refuseOrdering(const Clause& clause) {
  if (!clause.isOrdering()) return;
  const Type type = clause.field->type;
  const char* operators = isSet(type) ? "~ or !~" : type == Type::text ? "==, !=, ~ or !~" : "== or !=";
  throw badCondition(fmt::format("{} has no order", clause.field->name), fmt::format("Test it with {}.", operators));
}

CellTest flagTest(const Clause& clause) {
  const std::string word = lowered(clause.operand);
  const bool wanted = word == "true" || word == "yes" || word == "on" || word == "1";
  if (!wanted && word != "false" && word != "no" && word != "off" && word != "0") {
    throw badCondition(fmt::format("{} is neither true nor false", inQuotes(clause.operand)));
  }
  return [=](const Cell& cell) { return clause.allows(cell.as<bool>() <=> wanted); };
}

/// A number counts only if it is that of a known choice, so that a slip cannot make `!=` pass.
std::int64_t parseChoice(const Field& field, std::string_view text) {
  const auto value = choiceValue(field, text);
  if (value && findChoice(field, *value) != nullptr) return *value;
  std::vector<std::string_view> names;
  for (const Choice& choice : field.choices) names.push_back(choice.name);
  throw unknownName(field.name, text, names);
}

CellTest choiceTest(const Clause& clause) {
  refuseListOrPattern(clause);
  const std::int64_t wanted = parseChoice(*clause.field, clause.operand);
  return [=](const Cell& cell) { return clause.allows(cell.as<std::int64_t>() <=> wanted); };
}

bool isNone(const Clause& clause) { return lowered(clause.operand) == "none"; }

bool namesSeveral(const Clause& clause) { return split(clause.operand, ", ").size() > 1; }

/// `set!=member` would hold for nearly every set, and `set==member` for few.
void refuseMemberAsSet(const Clause& clause) {
  const bool namesWholeSet = isNone(clause) || (clause.relation == Relation::equal &&
                                                clause.field->type == Type::mask && namesSeveral(clause));
  if (clause.isSearch() || namesWholeSet) return;
  const std::string member = clause.operand.substr(0, clause.operand.find_first_of(", "));
  throw badCondition(fmt::format("{} is a set, so test its members", clause.field->name),
                     fmt::format("Write {}, with one condition for each member.",
                                 clause.respelled(clause.isNegative() ? "!~" : "~", member)));
}

CellTest maskTest(const Clause& clause) {
  if (clause.isSearch()) {
    refuseListOrPattern(clause);
    const std::int64_t member = parseChoice(*clause.field, clause.operand);
    return [=](const Cell& cell) { return ((cell.as<std::int64_t>() & member) != 0) != clause.isNegative(); };
  }
  std::int64_t wanted = 0;
  if (!isNone(clause)) {
    for (const std::string_view name : split(clause.operand, ", ")) wanted |= parseChoice(*clause.field, name);
  }
  return [=](const Cell& cell) { return clause.allows(cell.as<std::int64_t>() <=> wanted); };
}

CellTest numberTest(const Clause& clause) {
  const bool nameGivesUnit = clause.field->name.ends_with("Bytes");
  const long double wanted =
      parseQuantity(clause.operand, clause.field->unit, nameGivesUnit ? BareNumber::accepted : BareNumber::refused);
  return [=](const Cell& cell) {
    if (const auto* real = std::get_if<double>(&cell.value)) {
      return clause.allows(*real <=> static_cast<double>(wanted));
    }
    return clause.allows(static_cast<long double>(cell.as<std::int64_t>()) <=> wanted);
  };
}

/// Greater only if no element is less; unordered if they go both ways or differ in number.
template <class Wanted>
std::partial_ordering compareElements(const Integers& actual, const std::vector<Wanted>& wanted) {
  if (actual.size() != wanted.size()) return unordered;
  std::partial_ordering overall = std::partial_ordering::equivalent;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const std::partial_ordering order = static_cast<Wanted>(actual[i]) <=> wanted[i];
    if (std::is_eq(order)) continue;
    if (std::is_neq(overall) && overall != order) return unordered;
    overall = order;
  }
  return overall;
}

CellTest vectorTest(const Clause& clause) {
  std::vector<long double> wanted;
  for (const std::string_view element : split(clause.operand, ", x")) {
    wanted.push_back(parseQuantity(element, Unit::none));
  }
  if (wanted.empty()) throw badCondition(fmt::format("{} holds no number", inQuotes(clause.operand)));
  return [=](const Cell& cell) {
    const auto& actual = std::get<Integers>(cell.value);
    const std::partial_ordering order = compareElements(actual, wanted);
    return clause.relation == Relation::unequal ? actual.size() == wanted.size() && std::is_neq(order)
                                                : clause.allows(order);
  };
}

template <class T>
std::partial_ordering compareKnown(const std::optional<T>& left, const std::optional<T>& right) {
  return left && right ? std::partial_ordering(*left <=> *right) : unordered;
}

/// Only the parts that were given are compared, so 550.54.15 is a 550.54.
CellTest driverVersionTest(const Clause& clause) {
  const std::optional<Version> wanted = Version::parse(clause.operand);
  if (!wanted) throw badCondition(fmt::format("{} is not a version", inQuotes(clause.operand)));
  // Drivers are numbered in the hundreds, and from 32 on Jetson.
  constexpr Version oldestCuda{5}, pastAnyCuda{20};
  if (*wanted >= oldestCuda && *wanted < pastAnyCuda) {
    throw badCondition(
        fmt::format("{} is a version of CUDA, and drivers have versions such as 550.54", clause.operand),
        fmt::format("For the CUDA that the driver supports, write 'cuda{}{}'.", clause.symbol, clause.operand));
  }
  const auto dots = std::ranges::count(clause.operand, '.');
  return [=](const Cell& cell) {
    std::optional<Version> actual = Version::parse(cell.text());
    if (actual && dots < 2) actual->patch = 0;
    if (actual && dots < 1) actual->minor = 0;
    return clause.allows(compareKnown(actual, wanted));
  };
}

Version parseMajorAndMinor(const Clause& clause) {
  if (clause.field->type == Type::cudaVersion) return Version::parseCuda(clause.operand);
  const ComputeCapability capability = ComputeCapability::parse(clause.operand);
  return {capability.major, capability.minor};
}

CellTest majorAndMinorTest(const Clause& clause) {
  const std::optional<Version> wanted = parseMajorAndMinor(clause);
  if (clause.relation == Relation::unequal && parseNatural(clause.operand) == wanted->major) {
    throw badCondition(
        fmt::format("{0} could mean {0}.0 or every {0}.x", wanted->major),
        fmt::format("Write {}, {} or {}.", clause.respelled("!=", wanted->text()),
                    clause.respelled("<", clause.operand), clause.respelled(">=", std::to_string(wanted->major + 1))));
  }
  return [=](const Cell& cell) { return clause.allows(compareKnown(Version::parse(cell.text()), wanted)); };
}

CellTest architectureTest(const Clause& clause) {
  const std::optional<Architecture> wanted = Architecture::parse(clause.operand);
  return [=](const Cell& cell) { return clause.allows(compareKnown(Architecture::find(cell.text()), wanted)); };
}

void refuseWrongOperator(const Clause& clause) {
  const Type type = clause.field->type;
  if (type != Type::text && !isSet(type)) refuseSearch(clause);
  if (type == Type::text || isSet(type) || type == Type::flag || type == Type::choice) refuseOrdering(clause);
  if (isSet(type)) refuseMemberAsSet(clause);
}

bool isNumber(Type type) { return type == Type::integer || type == Type::real; }

}  // namespace

CellTest valueTestOf(const Clause& clause) {
  refuseWrongOperator(clause);
  switch (clause.field->type) {
    case Type::flag: return flagTest(clause);
    case Type::choice: return choiceTest(clause);
    case Type::mask: return maskTest(clause);
    case Type::integer:
    case Type::real: return numberTest(clause);
    case Type::integers: return vectorTest(clause);
    case Type::text: return textTestOf(clause);
    case Type::texts: return textsTestOf(clause);
    case Type::version: refuseListOrPattern(clause); return driverVersionTest(clause);
    case Type::cudaVersion:
    case Type::capability: refuseListOrPattern(clause); return majorAndMinorTest(clause);
    case Type::architecture: break;
  }
  refuseListOrPattern(clause);
  return architectureTest(clause);
}

void requireComparable(const Clause& clause, const Field& other) {
  refuseWrongOperator(clause);
  const Field& field = *clause.field;
  if (&other == &field) throw badCondition(fmt::format("it compares {} with itself", field.name));
  const bool sameType = field.type == other.type || (isNumber(field.type) && isNumber(other.type));
  if (sameType && field.unit == other.unit && field.choices.data() == other.choices.data()) return;
  throw badCondition(
      fmt::format("{} cannot be compared with {}, which has another type or unit", field.name, other.name));
}

std::partial_ordering compareCells(const Cell& left, const Cell& right) {
  switch (left.field->type) {
    case Type::flag: return left.as<bool>() <=> right.as<bool>();
    case Type::integer:
    case Type::real: return left.as<long double>() <=> right.as<long double>();
    case Type::integers: return compareElements(left.as<Integers>(), right.as<Integers>());
    case Type::version:
    case Type::capability: return compareKnown(Version::parse(left.text()), Version::parse(right.text()));
    case Type::architecture: return compareKnown(Architecture::find(left.text()), Architecture::find(right.text()));
    default: return left.as<std::int64_t>() <=> right.as<std::int64_t>();
  }
}

}  // namespace cuquery
