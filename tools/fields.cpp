#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/printable.hpp"
#include "base/text.hpp"
#include "cli/check_rows.hpp"
#include "cli/commands/commands.hpp"
#include "cli/difference_rows.hpp"
#include "cli/field_list.hpp"
#include "cli/skipped_input.hpp"
#include "cli/totals.hpp"
#include "diagnose/doctor_fields.hpp"
#include "fields/field_table.hpp"
#include "generate.hpp"
#include "record/causes.hpp"
#include "record/spelling.hpp"
#include "record/units.hpp"

namespace cuquery {
namespace {

using Json = nlohmann::ordered_json;

/// A member of a JSON document that holds records.
struct Section {
  std::string key;
  std::string_view commands;
  FieldList fields;
  bool isList = true;
};

std::vector<Section> sections() {
  return {
      {"devices", "list, show, attr, bench and snapshot; conditions and diff take these too", tableFields()},
      {"capabilities", "cc", ccCommand.fields()},
      {"conditions", "check", conditionFields()},
      {"peers", "peers and snapshot", peersCommand.fields()},
      {"findings", "doctor", findingFields()},
      {"evidence", "doctor", evidenceFields(), false},
      {"kernels", "kernel", kernelCommand.fields()},
      {"files", "compat", compatCommand.fields()},
      {"skipped", "kernel and compat, if there was input that they could not read or judge", SkippedInput::fields()},
      {"differences", "diff", differenceFields()},
      {"fields", "attr --list and kernel --list", fieldDescriptionFields()}};
}

std::string meaningOf(const Field& field) {
  std::vector<std::string_view> names;
  for (const Choice& choice : field.choices) names.push_back(choice.name);
  return names.empty() ? std::string(field.help)
                       : fmt::format("{} {} of: {}.", field.help, field.type == Type::mask ? "Any" : "One",
                                     fmt::join(names, ", "));
}

/// Its name, its other names and its attribute's number.
std::string namesOf(const Field& field) {
  std::string names = fmt::format("`{}`", field.name);
  for (const std::string_view alias : split(field.aliases, " ")) names += fmt::format(", `{}`", alias);
  return field.attribute >= 0 ? fmt::format("{}, {}", names, field.attribute) : names;
}

std::string referenceRow(const Field& field) {
  const std::string_view unit = unitName(field.unit);
  return fmt::format("| {} | {}{}{}{} | {} |\n", namesOf(field), typeName(field.type), unit.empty() ? "" : ", ", unit,
                     field.stability == Stability::fixed ? ", fixed" : "", forMarkdownCell(meaningOf(field)));
}

/// One element of a vector, such as the width of the largest 2D texture. Its name says all that its help does.
bool isElement(const Field* field) {
  return displayOf(*field).shown == Shown::part && field->attribute >= 0 && field->name.starts_with("max");
}

std::string referenceTable(const FieldList& fields) {
  std::string table = "\n| names | type | meaning |\n|---|---|---|\n";
  Texts elements;
  for (const Field* field : fields) {
    if (isElement(field)) {
      elements.push_back(fmt::format("`{}` ({})", field->name, field->attribute));
    } else {
      table += referenceRow(*field);
    }
  }
  if (elements.empty()) return table;
  constexpr std::size_t width = 120;
  return table + '\n' + wrapped(fmt::format("Each element is a field too: {}.", fmt::join(elements, ", ")), 0, width) +
         '\n';
}

std::string referenceByGroup(const FieldList& fields) {
  std::string text;
  for (auto first = fields.begin(); first != fields.end();) {
    const std::string_view group = (*first)->group;
    const auto end = std::find_if(first, fields.end(), [&](const Field* field) { return field->group != group; });
    text += fmt::format("\n### {}\n{}", group, referenceTable({first, end}));
    first = end;
  }
  return text;
}

Json schemaOf(const Field& field) {
  const auto arrayOf = [](const char* element) {
    return Json{{"type", {"array", "null"}}, {"items", {{"type", element}}}};
  };
  const auto scalar = [](const char* type) { return Json{{"type", Json::array({type, "null"})}}; };
  switch (field.type) {
    case Type::integer: return scalar("integer");
    case Type::real: return scalar("number");
    case Type::flag: return scalar("boolean");
    case Type::integers: return arrayOf("integer");
    case Type::mask:
    case Type::texts: return arrayOf("string");
    default: return scalar("string");
  }
}

Json objectOf(const FieldList& fields) {
  Json properties;
  for (const Field* field : fields) {
    Json& property = properties[std::string(field->name)] = schemaOf(*field);
    const std::string_view unit = unitName(field->unit);
    property["description"] = meaningOf(*field) + (unit.empty() ? "" : fmt::format(" Unit: {}.", unit));
  }
  properties["unavailable"] = {{"$ref", "#/$defs/unavailable"}};
  properties["causes"] = {{"$ref", "#/$defs/causes"}};
  properties["error"] = {{"$ref", "#/$defs/error"}};
  properties["faults"] = {{"$ref", "#/$defs/faults"}};
  return {{"type", "object"}, {"properties", properties}};
}

}  // namespace

std::string fieldReference() {
  std::string page = fmt::format(
      "# Fields\n\n<!-- {} -->\n\n"
      "A name is matched ignoring letter case, `_` and `-`. A field with a number is that driver attribute, and also "
      "answers to\n"
      "the number and to its names with `CU_DEVICE_ATTRIBUTE_`, `cudaDevAttr` or `CU_FUNC_ATTRIBUTE_` in front. A "
      "*fixed* field\n"
      "can be [remembered](scripting.md#remembered-facts). Each heading is the rows' key in JSON.\n",
      generatedNotice);
  for (const Section& section : sections()) {
    page += fmt::format("\n## {}\n\nFrom {}.\n", section.key, section.commands);
    page += section.fields == tableFields() ? referenceByGroup(section.fields) : referenceTable(section.fields);
  }
  page += "\n## causes\n\nWhy a value is null or something failed.\n\n| cause | meaning |\n|---|---|\n";
  for (const NamedCause& cause : allCauses()) page += fmt::format("| `{}` | {} |\n", cause.name, cause.meaning);
  return page;
}

std::string jsonSchema() {
  Json schema{{"$schema", "https://json-schema.org/draft/2020-12/schema"},
              {"$comment", generatedNotice},
              {"description", "What cuquery prints with --json and without --raw. Later releases may add members."},
              {"required", {"schemaVersion"}}};
  schema.update(objectOf({std::begin(total::all), std::end(total::all)}));
  Json& members = schema["properties"];
  members["schemaVersion"] = {{"const", schemaVersion}};
  members["host"] = objectOf(fieldsFrom<FromHost>());
  for (const Section& section : sections()) {
    members[section.key] =
        section.isList ? Json{{"type", "array"}, {"items", objectOf(section.fields)}} : objectOf(section.fields);
  }
  schema["$defs"] = Json::parse(R"({
    "unavailable": {"description": "For each null beside it, the reason.", "type": "object", "additionalProperties": {"type": "string"}},
    "error": {"type": "object", "required": ["code", "message", "hint"], "properties": {
      "code": {"description": "The exit status.", "type": "integer"}, "message": {"type": "string"}, "hint": {"type": "string"},
      "driverError": {"description": "The CUresult behind it.", "type": "integer"}}}})");
  Json& cause = schema["$defs"]["cause"] = {{"description", "Later releases may add more."}, {"type", "string"}};
  for (const NamedCause& known : allCauses()) cause["examples"].push_back(known.name);
  const Json causeReference = {{"$ref", "#/$defs/cause"}};
  schema["$defs"]["error"]["properties"]["cause"] = causeReference;
  schema["$defs"]["causes"] = {{"description", "For each null beside it, the cause."},
                               {"type", "object"},
                               {"additionalProperties", causeReference}};
  Json fault = schema["$defs"]["error"];
  fault["properties"]["source"] = {{"type", "string"}};
  schema["$defs"]["faults"] = {{"description", "The sources that hung or crashed while the rest was read."},
                               {"type", "array"},
                               {"items", fault}};
  return schema.dump(1) + "\n";
}

}  // namespace cuquery
