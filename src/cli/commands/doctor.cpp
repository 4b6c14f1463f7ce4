#include <algorithm>
#include "base/lists.hpp"
#include "cli/commands/commands.hpp"
#include "cli/environment_findings.hpp"
#include "cli/machines.hpp"
#include "diagnose/doctor_fields.hpp"
#include "fields/field_table.hpp"
#include "query/engine.hpp"
#include "system/file.hpp"
#include "system/process.hpp"

namespace cuquery {
namespace {

constexpr Option paths{.value = "[PATH...]",
                       .help = "A Python environment or a program to judge too; by default the active environment",
                       .completes = Completes::files};
constexpr Option noLaunch{.name = "--no-launch", .help = "Create no context and run no test kernel"};

std::string activeEnvironment() {
  const std::string venv = environmentValue("VIRTUAL_ENV");
  return typedPath(venv.empty() ? environmentValue("CONDA_PREFIX") : venv);
}

/// Judges the environment or the program, while the driver is being asked.
class CodeDoctor {
 public:
  explicit CodeDoctor(const Arguments& arguments)
      : question_{.paths = arguments.values(paths),
                  .isHere = !arguments.has(option::from),
                  .packages = arguments.values(option::package),
                  .followsPrograms = true},
        isAsked_(!question_.paths.empty() || !question_.packages.empty()) {
    question_.gpus = gpus_.get_future();
    question_.onlyFrameworks = !isAsked_;
    for (const std::string& path : question_.paths) {
      const bool isThere = pathExists(path) || !prefixOfInterpreter(path).empty();
      if (!isThere) throw fileError("find", path, std::make_error_code(std::errc::no_such_file_or_directory));
    }
    if (question_.paths.empty() && question_.isHere && isDirectory(activeEnvironment())) {
      question_.paths = {activeEnvironment()};
    }
    if (question_.paths.empty() && isAsked_) {
      throw usageError("--package needs the path of an environment, since none is active");
    }
  }

  void start() {
    if (survey_.valid() || question_.paths.empty()) return;
    survey_ = std::async(std::launch::async | std::launch::deferred, surveyCode, question_);
  }

  /// What was not asked about is only a warning.
  std::vector<Finding> finish(const Machine& machine) {
    gpus_.set_value(oneOfEachKind(gpusOf(machine, false)));
    start();
    if (!survey_.valid()) return {};
    return environmentFindings(survey_.get(), question_, isAsked_ ? Severity::fault : Severity::warning);
  }

 private:
  CodeQuestion question_;
  const bool isAsked_;
  std::future<CodeSurvey> survey_;
  std::promise<std::vector<AskedGpu>> gpus_;  ///< It ends first, which frees a survey that still waits for it.
};

void run(Session& session) {
  const auto codeDoctor = std::make_shared<CodeDoctor>(session.arguments);
  session.whileWaiting = [codeDoctor] { codeDoctor->start(); };
  const FieldList columns = session.columns(findingFields(), shownOnPage(findingFields(), true));
  Request request{.fields = diagnosisFields(), .selection = selectionOf(session), .purpose = Purpose::gate};
  if (!session.arguments.has(noLaunch)) request.fields.push_back(&field::launches);
  const Machine machine = *Machines(session, request).requireOne().next();

  const SystemEvidence system = systemOf(machine);
  const Evidence evidence{machine, system};
  const std::vector<Finding> findings = diagnose(evidence);
  std::vector<Finding> ofCode = codeDoctor->finish(machine);
  for (Finding& finding : ofCode) {
    redact(finding, evidence);
    finding.fix = redacted(finding.fix, evidence);
    if (finding.severity == Severity::fault) session.setStatus(Status::answerIsNo);
  }
  std::vector<Finding> all = findings;
  append(all, ofCode);
  std::ranges::stable_sort(all, std::greater{}, &Finding::severity);

  const bool withEvidence = machine.source.empty() && !session.arguments.has(option::fields);
  session.begin({.rowsName = "findings",
                 .layout = Layout::pages,
                 .columns = columns,
                 .headName = "evidence",
                 .head = withEvidence ? describeEvidence(evidence) : Record{}});
  for (const Finding& finding : all) session.add(recordOf(finding, columns));
  session.finish();

  for (const Error& failure : failuresOf(machine)) session.setStatus(failure.status);
  const bool foundFault = findings.front().severity == Severity::fault;
  if (foundFault && failuresOf(machine).empty()) session.setStatus(Status::driverFailed);
}

constexpr const Option* options[] = {&noLaunch, &option::package};
constexpr Example examples[] = {
    {"cuquery doctor", "Find out why CUDA fails"},
    {"cuquery doctor venv", "Find out why a framework sees no GPU"},
    {"cuquery doctor --json | jq -r '.findings[].summary'", "Only the conclusions"},
};

}  // namespace

constexpr Command doctorCommand{
    .name = "doctor",
    .summary = "Find what is wrong with CUDA or a GPU, and the fix",
    .description =
        "It changes nothing. Its report holds no hostname, UUID or serial number, so it can be pasted in public. "
        "It exits 0 if CUDA works and no GPU has failed, and otherwise with the fault's code. It exits 1 if what is at "
        "PATH cannot use the GPU.",
    .operands = &paths,
    .options = options,
    .fields = findingFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
