#include "cuquery/machine.hpp"

#include "cuquery/condition.hpp"
#include "cuquery/device.hpp"
#include "fields/field_table.hpp"
#include "fields/peer_fields.hpp"
#include "query/bench_survey.hpp"
#include "query/engine.hpp"
#include "record/table.hpp"

namespace cuquery {

namespace {

Machine readSelected(const Request& request) {
  Machine machine = askDriver(request, std::nullopt);
  keepSelected(machine, request.selection);
  return machine;
}

}  // namespace

Machine readMachine(const FieldList& fields, const FieldList& linkFields, const Texts& devices) {
  for (const Field* field : linkFields) {
    if (!contains(peerFields(), *field)) {
      throw Error(Status::badInput, std::string(field->name) + " is not a field of a link");
    }
  }
  return readSelected({.fields = fields,
                       .selection = Selection(devices),
                       .linkFields = linkFields.empty() ? linkFields : linkFieldsWith(linkFields),
                       .bench = BenchOptions{}});
}

Machine readMachine() {
  return readSelected(
      {.fields = unionOf({hostFields(), deviceFields()}), .linkFields = peerFields(), .failsLostGpus = true});
}

Machine bench(const BenchOptions& options, const Texts& devices) {
  return readSelected(
      {.fields = unionOf({hostFields(), benchFields(options)}), .selection = Selection(devices), .bench = options});
}

Machine benchPeers(const BenchOptions& options, const Texts& devices) {
  return readSelected(
      {.fields = hostFields(), .selection = Selection(devices), .linkFields = allPeerFields(), .bench = options});
}

Condition::Condition(std::string_view text) : Condition(text, findDeviceField) {}

}  // namespace cuquery
