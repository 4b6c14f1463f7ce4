#include "query/snapshot_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/report.hpp"
#include "core/spelling.hpp"
#include "core/table.hpp"
#include "core/target.hpp"
#include "core/version.hpp"
#include "driver/cuda_device.hpp"
#include "query/field_table.hpp"

namespace cuquery {
namespace {

using Json = nlohmann::json;

Error malformed(const std::string& problem) { return {Status::badInput, problem}; }

const Json& member(const Json& object, std::string_view name) {
  static const Json absent;
  const auto found = object.find(name);
  return found == object.end() ? absent : *found;
}

std::string textOr(const Json& value, std::string_view otherwise) {
  return value.is_string() ? value.get<std::string>() : std::string(otherwise);
}

bool isInteger(const Json& value) {
  return value.is_number_integer() && (!value.is_number_unsigned() || value.get<std::uint64_t>() <= INT64_MAX);
}

bool isText(const Json& value) { return value.is_string(); }

bool isArrayOf(const Json& value, bool (*isElement)(const Json&)) {
  return value.is_array() && std::all_of(value.begin(), value.end(), isElement);
}

/// A newer cuquery may know more names than this one.
Value namedNumber(const Field& field, const Texts& names) {
  std::int64_t number = 0;
  for (const std::string& name : names) {
    const auto value = choiceValue(field, name);
    if (!value) return Unavailable{fmt::format("the snapshot says {}, which this cuquery does not know", name)};
    number |= *value;
  }
  return number;
}

std::optional<Value> fromText(const Field& field, const std::string& text) {
  switch (field.type) {
    case Type::text:
    case Type::architecture: return text;
    case Type::choice: return namedNumber(field, {text});
    case Type::capability:
      if (const auto target = Target::parse(text)) return target->capability.text();
      break;
    case Type::version:
    case Type::cudaVersion:
      if (const auto version = Version::parse(text)) {
        return field.type == Type::version ? Value(text) : version->cudaNumber();
      }
      break;
    default: break;
  }
  return std::nullopt;
}

std::optional<Value> decode(const Field& field, const Json& value) {
  if (value.is_string()) return fromText(field, value.get_ref<const std::string&>());
  if (field.type == Type::integer && isInteger(value)) return value.get<std::int64_t>();
  if (field.type == Type::flag && value.is_boolean()) return value.get<bool>();
  if (field.type == Type::mask && isArrayOf(value, isText)) return namedNumber(field, value.get<Texts>());
  if (field.type == Type::integers && isArrayOf(value, isInteger)) return value.get<Integers>();
  return std::nullopt;
}

std::optional<Error> errorIn(const Json& object) {
  const Json& error = member(object, "error");
  if (error.is_null()) return std::nullopt;
  const Json& code = member(error, "code");
  // Whatever the file says, a recorded failure must stay one.
  const bool known = isInteger(code) && code >= int(Status::badInput) && code <= int(Status::timedOut);
  const Json& driverError = member(error, "driverError");
  return Error(known ? code.get<Status>() : Status::driverFailed, textOr(member(error, "message"), "the driver failed"),
               textOr(member(error, "hint"), ""), isInteger(driverError) ? driverError.get<int>() : 0);
}

Record recordIn(const Json& object, const FieldList& fields, std::string_view kind) {
  if (!object.is_object()) throw malformed(fmt::format("its {} is not an object", kind));
  Record record{.error = errorIn(object)};
  record.cells.reserve(fields.size());
  const Json& reasons = member(object, "unavailable");
  for (const Field* field : fields) {
    const Json& stored = member(object, field->name);
    if (stored.is_null()) {
      if (record.error) continue;
      record.cells.push_back({field, Unavailable{textOr(member(reasons, field->name), "not in the snapshot")}});
    } else if (auto value = decode(*field, stored)) {
      record.cells.push_back({field, std::move(*value)});
    } else {
      throw malformed(fmt::format("{} of a {} is not of type {}", field->name, kind, typeName(field->type)));
    }
  }
  return record;
}

std::int64_t ordinalIn(const Record& record, std::string_view name) {
  const auto ordinal = record.get<std::int64_t>(name);
  if (!ordinal || *ordinal < 0 || *ordinal >= mostDevices) {
    throw malformed(fmt::format("an entry has no {} from 0 to {}", name, mostDevices - 1));
  }
  return *ordinal;
}

void checkVersion(const Json& document) {
  const Json& version = member(document, "schemaVersion");
  if (!isInteger(version) || version < 1) throw malformed("it has no schemaVersion that is a whole number");
  if (version > schemaVersion) {
    throw Error(Status::badInput,
                fmt::format("it has schemaVersion {}, and this cuquery reads up to {}", version.dump(), schemaVersion),
                "Upgrade cuquery.");
  }
}

}  // namespace

Machine machineInDocument(const Json& document, const Request& request) {
  checkVersion(document);
  FieldList hostFields{&tableField("hostname")};
  addFields(hostFields, fieldsFrom<FromHost>(request.fields));
  Machine machine{.host = recordIn(member(document, "host"), hostFields, "host"), .error = errorIn(document)};
  if (machine.error) return machine;

  const Json& devices = member(document, "devices");
  if (!devices.is_array()) throw malformed("it has no list of devices");
  FieldList fields = request.fields;
  std::erase_if(fields, comesFrom<FromHost>);
  addFields(fields, request.selection.identifyingFields());
  std::set<std::int64_t> ordinals;
  for (const Json& device : devices) {
    const std::int64_t ordinal = ordinalIn(machine.devices.emplace_back(recordIn(device, fields, "device")), "index");
    if (!ordinals.insert(ordinal).second) throw malformed(fmt::format("it has GPU {} twice", ordinal));
  }
  if (devices.empty()) machine.error = Error(Status::noGpu, "the snapshot holds no GPU");

  const Json& peers = member(document, "peers");
  if (request.linkFields.empty() || !peers.is_array()) return machine;
  for (const Json& peer : peers) {
    const Record& link = machine.peers.emplace_back(recordIn(peer, request.linkFields, "peer"));
    for (const std::string_view end : {"from", "to"}) ordinalIn(link, end);
  }
  return machine;
}

}  // namespace cuquery
