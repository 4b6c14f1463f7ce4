#include "cli/check_rows.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/lists.hpp"
#include "fields/field_table.hpp"
#include "record/spelling.hpp"
#include "record/table.hpp"
#include "record/units.hpp"

namespace cuquery {
namespace {

constexpr DisplayedField conditionField{
    {.name = "condition", .help = "The condition as it was written.", .type = Type::text}, {.shown = Shown::title}};
constexpr DisplayedField actualField{
    {.name = "actual", .help = "The field's value as attr prints it.", .type = Type::text}, {.shown = Shown::title}};
constexpr Field metField{.name = "met", .help = "This GPU meets this condition.", .type = Type::flag};

/// Spells what a GPU has for a condition.
using ActualValue = Value (*)(const Condition&, const Record& values);

Value plainActual(const Condition& condition, const Record& values) {
  return plainTextOrReason(values.at(*condition.fields().front()));
}

/// With as many digits as it takes for the figure itself to fare as the value did: 79.18 GiB against `>=79.2GiB`.
std::string tellingText(const Condition& condition, const Cell& cell) {
  std::string text = readableText(cell);
  const bool isNumber = cell.field->type == Type::integer || cell.field->type == Type::real;
  if (!isNumber || !scaledWithDecimals(cell.as<double>(), cell.field->unit, 0)) return text;
  constexpr int mostDecimals = 12;
  for (int decimals = 1; decimals <= mostDecimals; ++decimals) {
    const Cell shown{cell.field, static_cast<double>(parseQuantity(text, cell.field->unit))};
    if (condition.isMetBy({{shown}}) == condition.isMetBy({{cell}})) break;
    text = *scaledWithDecimals(cell.as<double>(), cell.field->unit, decimals);
  }
  return text;
}

Value readableActual(const Condition& condition, const Record& values) {
  for (const Field* field : condition.fields()) {
    const Cell& cell = values.at(*field);
    if (!cell.available()) return "unknown: " + cell.reason();
  }
  const Cell& own = values.at(*condition.fields().front());
  if (condition.fields().size() == 1) return tellingText(condition, own);
  const Cell& other = values.at(*condition.fields().back());
  const auto spell = spellingThatTellsApart(own, other);
  return fmt::format("{} against {}", spell(own), spell(other));
}

std::vector<Record> rowsOf(const Machine& machine, const Conditions& conditions, const MachineCheck& result,
                           ActualValue actualOf) {
  std::vector<Record> rows;
  if (machine.error) rows.push_back({{{&metField, false}}, machine.error});
  for (std::size_t position = 0; position < machine.devices.size(); ++position) {
    const GpuCheck& gpu = result.gpus[position];
    Record identity = projected({&field::index, &field::name}, machine.devices[position]);
    // These rows have no head that could hold the faults of their host.
    append(identity.faults, machine.host.faults);
    if (identity.error) rows.emplace_back(identity).cells.push_back({&metField, false});
    for (std::size_t i = 0; i < gpu.met.size(); ++i) {
      std::vector<Cell>& cells = rows.emplace_back(identity).cells;
      cells.push_back({&conditionField, conditions[i].text()});
      cells.push_back({&actualField, actualOf(conditions[i], gpu.values)});
      cells.push_back({&metField, gpu.met[i] ? 1 : 0});
    }
  }
  return rows;
}

}  // namespace

const FieldList& conditionFields() {
  static const FieldList fields = unionOf({conditionDigest(true), {&metField}});
  return fields;
}

FieldList conditionDigest(bool isCluster) {
  FieldList fields{&field::index, &field::name, &conditionField, &actualField};
  if (isCluster) fields.insert(fields.begin(), &field::hostname);
  return fields;
}

std::vector<Record> everyResult(const Machine& machine, const Conditions& conditions, const MachineCheck& result) {
  return rowsOf(machine, conditions, result, plainActual);
}

std::vector<Record> whatFailed(const Machine& machine, const Conditions& conditions, const MachineCheck& result) {
  if (result.passed) return {};
  std::vector<Record> rows = rowsOf(machine, conditions, result, readableActual);
  std::erase_if(rows, [](const Record& row) { return row.at(metField).as<bool>(); });
  return rows;
}

}  // namespace cuquery
