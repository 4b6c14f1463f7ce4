#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "cuquery/record.hpp"

namespace cuquery {

class CudaContext;
class DeviceReader;
class NvmlDevice;

using FromHost = Value (*)();
using FromDevice = Value (*)(DeviceReader&);
using FromContext = Value (*)(const CudaContext&);
using FromNvml = Value (NvmlDevice::*)() const;

/// Where a value comes from. A row with an attribute number needs no other source.
using Source = std::variant<std::monostate, FromHost, FromDevice, FromContext, FromNvml>;

struct DeviceField : Field {
  Source source = {};
};

/// Every field of hosts and GPUs, in the order that pages show them.
std::span<const DeviceField> fieldTable();

/// The whole table as a list.
const FieldList& tableFields();

/// For cuquery's own code: the row with exactly this name, which must exist.
const Field& tableField(std::string_view name);

/// Throws if the field is not a host's or a GPU's.
const Source& sourceOf(const Field& field);

template <class Kind>
bool comesFrom(const Field* field) {
  return std::holds_alternative<Kind>(sourceOf(*field));
}

template <class Kind>
FieldList fieldsFrom(FieldList fields = tableFields()) {
  std::erase_if(fields, [](const Field* field) { return !comesFrom<Kind>(field); });
  return fields;
}

/// What `--context` adds: the context's fields without the test launch.
FieldList contextFields();

}  // namespace cuquery
