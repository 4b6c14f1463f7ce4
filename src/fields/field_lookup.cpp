#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <map>
#include <mutex>

#include "cuquery/bench.hpp"
#include "cuquery/device.hpp"
#include "cuquery/machine.hpp"
#include "fields/field_table.hpp"
#include "fields/nvidia_smi_names.hpp"
#include "record/field_names.hpp"
#include "record/table.hpp"

namespace cuquery {

const FieldList& tableFields() {
  static const FieldList fields = fieldsOf(fieldTable());
  return fields;
}

const Field& findDeviceField(std::string_view name) { return deviceField(name); }

const Source& sourceOf(const Field& field) {
  static constexpr Source attributeOnly;
  const Field* first = &fieldTable().front();
  const Field* last = &fieldTable().back();
  if (!std::less{}(&field, first) && !std::less{}(last, &field)) return static_cast<const DeviceField&>(field).source;
  if (field.attribute > 0 && &field == &deviceField(field.attribute)) return attributeOnly;
  throw Error(Status::badInput, fmt::format("{} is not a field of a GPU", field.name));
}

FieldList hostFields() {
  return {&field::hostname, &field::deviceCount, &field::driverVersion, &field::cudaDriverVersion, &field::libcudaPath};
}

FieldList describedHostFields() {
  return unionOf({hostFields(), {&field::os, &field::toolkitVersion, &field::rdmaPortsUp, &field::rdmaRate}});
}

FieldList savedHostFields() { return unionOf({describedHostFields(), {&field::takenAt}}); }

FieldList deviceFields() {
  FieldList fields = fieldsNotFrom<FromBench>(fieldsNotFrom<FromContext>(fieldsNotFrom<FromHost>(tableFields())));
  std::erase(fields, &field::inforomValid);  // It takes longer than all the others together.
  return fields;
}

FieldList fieldsMeasuredBy(const std::vector<BenchTest>& tests) {
  FieldList fields = fieldsFrom<FromBench>();
  std::erase_if(fields, [&](const Field* field) {
    return std::ranges::count(tests, std::get<FromBench>(sourceOf(*field)).test) == 0;
  });
  return fields;
}

FieldList snapshotFields() { return unionOf({savedHostFields(), deviceFields()}); }

FieldList benchFields(const BenchOptions& options) {
  using enum BenchTest;
  std::vector<BenchTest> tests{memory, hostCopies, fp32, fp64, tensor, verdict};
  if (options.allMemory) tests.push_back(allMemory);
  if (options.duration.count() > 0) tests.push_back(heldLoad);
  return fieldsMeasuredBy(tests);
}

FieldList contextFields() {
  FieldList fields = fieldsFrom<FromContext>();
  std::erase(fields, &field::launches);
  return fields;
}

const Field& deviceField(int attribute) {
  if (attribute < 1) {
    throw Error(Status::badInput, fmt::format("there is no attribute {}", attribute), "Attributes start at 1.");
  }
  if (const Field* known = findAttribute(tableFields(), attribute)) return *known;

  // Fields are handed out by reference, so those for newer attributes are kept for good.
  static std::mutex mutex;
  static std::map<std::string, Field> newer;
  const std::lock_guard lock(mutex);
  auto& [name, field] = *newer.try_emplace(fmt::format("attribute{}", attribute)).first;
  if (field.name.empty()) {
    field = {.name = name,
             .attribute = attribute,
             .label = name,
             .help = "An attribute that is newer than this cuquery.",
             .mayBeNegative = true};
  }
  return field;
}

const Field& deviceField(std::string_view name) {
  name = trimmed(name);
  const std::string plain = folded(name);
  std::string_view rest = plain;
  const bool prefixed = consume(rest, "cudeviceattribute") || consume(rest, "cudadevattr");
  std::string_view digits = rest;
  if (!consume(digits, "attribute") && !consume(digits, "reserved") && !prefixed) digits = name;
  if (const auto number = parseNatural(digits); number && *number <= INT_MAX) {
    return deviceField(static_cast<int>(*number));
  }

  if (const auto smi = findSmiName(name)) {
    if (smi->difference.empty()) return deviceField(smi->field);
    throw Error(Status::badInput, fmt::format("{} is nvidia-smi's name", inQuotes(name)),
                fmt::format("Use '{}', which {}.", smi->field, smi->difference));
  }
  if (!prefixed) return fieldNamed(tableFields(), name, "'cuquery attr --list' shows the fields.");
  FieldList attributes = tableFields();
  std::erase_if(attributes, [](const Field* field) { return field->attribute < 0; });
  try {
    return fieldNamed(attributes, rest, "An attribute that is newer than this cuquery can be asked for by number.");
  } catch (const Error& error) {
    throw Error(error.status, fmt::format("unknown attribute {}", inQuotes(name)), error.hint);
  }
}

}  // namespace cuquery
