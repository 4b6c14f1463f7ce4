#include "cli/commands/commands.hpp"
#include "cli/device_rows.hpp"
#include "cli/machines.hpp"
#include "cuquery/device.hpp"
#include "driver/cuda_errors.hpp"
#include "output/device_query_text.hpp"
#include "query/field_table.hpp"
#include "query/peer_fields.hpp"

namespace cuquery {
namespace {

/// The number that the runtime would have given, which is what scripts look for.
int runtimeErrorFor(const Error& error) {
  if (error.driverError != 0) return error.driverError;
  return error.status == Status::noGpu ? cudaError::insufficientDriver : cudaError::unknown;
}

void run(Session& session) {
  FieldList fields;
  for (const std::string_view name : deviceQueryFieldNames()) addFields(fields, {&deviceField(name)});
  if (!session.format().forPeople) {
    return printDeviceRows(session, {.columns = fields, .selection = selectionOf(session)});
  }

  addFields(fields, {&tableField("cudaDriverVersion")});
  Machines machines(session, {.fields = fields,
                              .selection = selectionOf(session),
                              .linkFields = linkFieldsWith(fieldsNamed(finderOf(peerFields()), {"access"}))});
  const Machine machine = *machines.requireOne().next();
  for (const Error& failure : machines.failuresOf(machine)) session.report(failure);
  session.print(deviceQueryOpening(session.program));
  if (machine.error) {
    const int code = runtimeErrorFor(*machine.error);
    return session.print(deviceQueryFailure(code, cudaErrorText(code)));
  }
  session.print(deviceQueryBody(machine.host, machine.devices, machine.peers, session.status() == Status::success));
}

constexpr Example examples[] = {
    {"cuquery devicequery | grep 'Result = PASS'", "What existing scripts do"},
    {"ln -s \"$(command -v cuquery)\" deviceQuery", "A link of that name runs this command"},
};

}  // namespace

constexpr Command devicequeryCommand{
    .name = "devicequery",
    .summary = "The text of NVIDIA's deviceQuery, for scripts that parse it",
    .description = "Like the original it exits 0 or 1, but it creates no context and never passes without a GPU.",
    .printsRows = false,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
