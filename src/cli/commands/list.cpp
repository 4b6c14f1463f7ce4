#include "cli/commands/commands.hpp"
#include "cli/device_rows.hpp"
#include "cli/machines.hpp"
#include "cuquery/device.hpp"
#include "fields/field_table.hpp"
#include "record/condition.hpp"

namespace cuquery {
namespace {

/// What an operator charts and alerts on.
FieldList worthCharting() {
  using namespace field;
  return {&field::index,
          &uuid,
          &name,
          &pciAddress,
          &computeCapability,
          &totalGlobalMem,
          &usedMem,
          &freeMem,
          &gpuUtilization,
          &memoryUtilization,
          &temperature,
          &memoryTemperature,
          &fanSpeed,
          &powerDraw,
          &powerLimit,
          &currentSmClock,
          &currentMemoryClock,
          &clockEvents,
          &pcieGeneration,
          &pcieWidth,
          &pcieReplays,
          &nvlinkCount,
          &nvlinksDown,
          &processCount,
          &health,
          &healthy,
          &healthIssues,
          &correctedEccErrors,
          &uncorrectedEccErrors,
          &remappedRowsCorrectable,
          &remappedRowsUncorrectable,
          &remapPending,
          &remapFailed,
          &retiredPages,
          &correctedPcieErrors,
          &uncorrectedPcieErrors,
          &ECCEnabled,
          &migMode};
}

void run(Session& session) {
  const FieldList digest{&field::index,          &field::nvmlIndex, &field::name,       &field::computeCapability,
                         &field::totalGlobalMem, &field::freeMem,   &field::pciAddress, &field::uuid};
  const FieldList state{&field::index,       &field::name,           &field::computeCapability,
                        &field::usedMem,     &field::totalGlobalMem, &field::gpuUtilization,
                        &field::temperature, &field::powerDraw,      &field::health};
  const FieldList spare{&field::users, &field::nvmlIndex, &field::pciAddress, &field::uuid};
  // A jq path that is missing gives null without complaint, so a document holds every field.
  printDeviceRows(session, {.columns = {.people = unionOf({state, spare}),
                                        .programs = digest,
                                        .documents = deviceFields(),
                                        .monitors = worthCharting()},
                            .selection = selectionOf(session),
                            .conditions = parseConditions(session.arguments.values(option::where), findDeviceField),
                            .sorting = sortingOf(session.arguments, findDeviceField),
                            .spareColumns = spare,
                            .tellsTenants = true});
}

constexpr const Option* options[] = {&option::where, &option::sort, &option::reverse, &option::limit};
constexpr Example examples[] = {
    {"cuquery list -o index,name,sms,memory", "Choose the columns"},
    {"cuquery list --where 'freeMem>=20GiB' -o uuid --no-header", "Pick the GPUs that have room"},
    {"cuquery list --where healthy --sort freeMem --reverse --limit 1 -o uuid --no-header",
     "Pick the freest healthy GPU"},
};

}  // namespace

constexpr Command listCommand{
    .name = "list",
    .summary = "List the GPUs, one on each line (the default)",
    .description =
        "The column GPU is CUDA's ordinal. If there is room, its users, nvidia-smi's index (SMI), the PCI address and "
        "the UUID "
        "are shown too. The processes on the GPUs follow the table. The command exits 1 if --where leaves no GPU, or "
        "if there are fewer GPUs than --limit asks "
        "for.",
    .options = options,
    .fields = tableFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
