#include "cli/environment_findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/environment_text.hpp"

namespace cuquery {
namespace {

std::string adviceOf(const std::string& fix) { return fmt::format("It needs {}.", fix); }

/// There is no model of Windows' loader.
bool judgesLoading(const CodeQuestion& question) {
  return !question.isHere || thisSystem.kind != OperatingSystem::windows;
}

Finding uncheckedLoading() {
  return {.id = "dlls-unchecked",
          .severity = Severity::note,
          .summary = "The loading of DLLs was not checked",
          .seen = {"the DLLs that a file imports were not looked for, neither beside it nor on PATH",
                   "their versions, and Visual C++'s runtime, were not checked"},
          .fix = "If an import fails with WinError 126 or 127, look for the DLL that dumpbin /dependents names."};
}

bool isOf(const FrameworkState& state, const CompatRow& row) {
  return (row.package && isPartOf(*state.framework, row.package->name)) ||
         state.loadedFiles.contains(resolvedPath(row.file));
}

Finding findingOf(const FrameworkState& state, const CodeSurvey& survey, const CodeQuestion& question,
                  Severity ofFailure) {
  const bool hasGpu = !question.gpus.get().empty();
  const std::string name(trimmed(fmt::format("{} {}", state.framework->name, state.package.version)));
  if (state.whyCpu) {
    return {.id = "cpu-build",
            .severity = survey.cpuBuildsFail ? ofFailure : Severity::note,
            .summary = name + " will use only the CPU",
            .seen = {state.whyCpu->reason},
            .fix = adviceOf(state.whyCpu->fix)};
  }
  const char* ifLoaded = hasGpu ? " has code for the GPU" : " is built for GPUs";
  const char* verdict = hasGpu ? " can use the GPU" : " would load";
  Finding finding{
      .id = "framework", .severity = Severity::ok, .summary = name + (judgesLoading(question) ? verdict : ifLoaded)};
  const auto failing =
      std::ranges::find_if(survey.rows, [&](const CompatRow& row) { return !row.result.passes() && isOf(state, row); });
  std::optional<LoadProblem> problem = state.problem;
  // A library that it shares may be broken only for another framework.
  const bool isOwnFailure = failing != survey.rows.end() && (failing->result.verdict != Verdict::broken ||
                                                             !state.loadedFiles.contains(resolvedPath(failing->file)));
  if (!problem && isOwnFailure) problem = {failing->relativePath + ": " + failing->result.reason, failing->result.fix};
  if (problem) {
    finding = {.id = "framework-fails",
               .severity = ofFailure,
               .summary = name + " cannot use the GPU",
               .seen = {problem->reason},
               .fix = adviceOf(problem->fix)};
  }
  if (!problem && state.cudaLibraries.empty()) finding.seen.emplace_back("it is a build for CUDA");
  if (!state.cudaLibraries.empty()) {
    finding.seen.push_back(fmt::format("it gets {}", fmt::join(state.cudaLibraries, ", ")));
  }
  return finding;
}

}  // namespace

std::vector<Finding> environmentFindings(const CodeSurvey& survey, const CodeQuestion& question, Severity ofFailure) {
  std::vector<Finding> findings;
  for (const FrameworkState& state : survey.frameworks) {
    findings.push_back(findingOf(state, survey, question, ofFailure));
  }

  std::vector<const CompatRow*> others;
  for (const CompatRow& row : survey.rows) {
    const auto isItsFramework = [&](const FrameworkState& state) {
      return isOf(state, row) || (state.problem && state.problem->reason == row.result.reason);
    };
    if (std::ranges::none_of(survey.frameworks, isItsFramework)) others.push_back(&row);
  }
  Texts running;
  for (const PackageLine& line : packageLines(others)) {
    if (line.why.empty()) {
      running.push_back(line.subjects.front());
      continue;
    }
    findings.push_back({.id = "code-fails",
                        .severity = ofFailure,
                        .summary = listSome(line.subjects) + " cannot use the GPU",
                        .seen = {line.why},
                        .fix = adviceOf(line.worst->result.fix)});
  }
  if (!running.empty() && !question.onlyFrameworks) {
    findings.push_back(
        {.id = "code-runs",
         .severity = Severity::ok,
         .summary = survey.frameworks.empty() ? "Its GPU code runs here" : "The other GPU code runs here",
         .seen = {listSome(running)}});
  }

  for (const Error& failure : survey.unmetPackages) {
    findings.push_back({.id = "package-missing",
                        .severity = ofFailure,
                        .summary = "A package cannot use the GPU",
                        .seen = {failure.what()}});
  }
  Texts unread;
  for (const auto& [path, error] : survey.input.failures) unread.emplace_back(error.what());
  if (!unread.empty()) {
    findings.push_back({.id = "unread-files",
                        .severity = ofFailure,
                        .summary = counted(unread.size(), "file") + " could not be judged",
                        .seen = unread});
  }
  if (!survey.notFollowed.empty()) {
    findings.push_back({.id = "not-followed",
                        .severity = Severity::note,
                        .summary = "A part of the environment was not judged",
                        .seen = survey.notFollowed});
  }
  if (findings.empty() && !question.onlyFrameworks && !question.gpus.get().empty()) {
    findings.push_back({.id = "no-gpu-code",
                        .severity = Severity::warning,
                        .summary = "There is no GPU code to judge",
                        .seen = {"none was found in it, or in what it loads"},
                        .suspected = "It may compile its kernels, or open its libraries, at run time."});
  }
  if (!judgesLoading(question) && !findings.empty()) findings.push_back(uncheckedLoading());
  return findings;
}

}  // namespace cuquery
