#include <csignal>
#include <new>

#include "cli/commands/commands.hpp"
#include "cli/help.hpp"
#include "cli/parser.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"

namespace cuquery {
namespace {

void dispatch(const Invocation& invocation, Session& session) {
  if (session.arguments.has(option::help)) {
    session.print(invocation.commandWasNamed ? commandHelp(*invocation.command, outputWidth())
                                             : overviewHelp(outputWidth()));
  } else if (session.arguments.has(option::version)) {
    session.print("cuquery " CUQUERY_VERSION "\n");
  } else {
    invocation.command->run(session);
  }
}

Status runProgram(const std::string& program, std::vector<std::string> words) {
  Invocation invocation = parseCommandLine(program, std::move(words));
  Session session(program, std::move(invocation.arguments));
  try {
    dispatch(invocation, session);
  } catch (const Error& error) {
    session.fail(error);
  }
  const Status status = session.end();
  const bool keepsOriginalCodes = invocation.command == &devicequeryCommand;
  return keepsOriginalCodes && status != Status::success ? Status::answerIsNo : status;
}

}  // namespace
}  // namespace cuquery

int main(int argc, char** argv) {
  using namespace cuquery;
  // A caller may have left these ignored: a closed pipe should end us quietly, and workers must be waited for.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGCHLD, SIG_DFL);
  try {
    return static_cast<int>(runProgram(argc > 0 ? argv[0] : "cuquery", {argv + std::min(argc, 1), argv + argc}));
  } catch (const Error& error) {
    tell(error.what(), error.hint);
  } catch (const std::bad_alloc&) {
    tell("out of memory");
  } catch (const std::exception& error) {
    tell(error.what());
  }
  return static_cast<int>(Status::badInput);
}
