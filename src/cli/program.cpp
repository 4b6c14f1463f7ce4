
#include "system/program.hpp"
#include "base/error.hpp"
#include "cli/commands/commands.hpp"
#include "cli/help.hpp"
#include "cli/parser.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "system/child_process.hpp"
#include "system/streams.hpp"

namespace cuquery {
namespace {

void dispatch(const Invocation& invocation, Session& session) {
  // These come first, so that a mistake is reported in the chosen format. But the mistake is the one to tell.
  try {
    session.applyCommonOptions(*invocation.command);
  } catch (const Error&) {
    if (!invocation.mistake) throw;
  }
  if (invocation.mistake) throw Error(*invocation.mistake);
  if (session.arguments.has(option::help)) {
    session.print(invocation.commandWasNamed ? commandHelp(*invocation.command, outputWidth())
                                             : overviewHelp(outputWidth()));
  } else if (session.arguments.has(option::version)) {
    session.print("cuquery " CUQUERY_VERSION "\n");
  } else {
    invocation.command->run(session);
  }
}

Status runCommand(const std::string& program, Invocation invocation) try {
  Session session(program, std::move(invocation.arguments));
  try {
    dispatch(invocation, session);
  } catch (const std::exception&) {
    session.fail(currentError());
  }
  return session.end();
} catch (const std::exception&) {
  // Even the failure could not be written.
  const Error error = currentError();
  tell(error.what(), error.hint);
  return error.status;
}

void collectWorkers(Status status) {
  closeStream(Stream::output);  // Whoever reads it need not wait for the driver's teardown.
  // A worker that hangs in the kernel cannot be killed, and the deadline has already passed.
  const std::chrono::seconds patience(status == Status::timedOut ? 1 : 30);
  // One that was killed in the middle of its work still has its contexts, which the next run would take for a tenant's.
  collectChildren(patience, status == Status::timedOut || status == Status::driverFailed);
}

}  // namespace

int runProgram(const std::string& program, std::vector<std::string> arguments) {
  Invocation invocation = parseCommandLine(program, std::move(arguments));
  const bool exitsLikeDeviceQuery = invocation.command == &devicequeryCommand;
  const Status status = runCommand(program, std::move(invocation));
  collectWorkers(status);
  if (exitsLikeDeviceQuery) return status == Status::success ? 0 : 1;
  return static_cast<int>(status);
}

}  // namespace cuquery
