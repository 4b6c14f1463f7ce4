#include "cli/code_survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "cli/code_judge.hpp"
#include "cli/exclusions.hpp"

namespace cuquery {
namespace {

Compatibility resultOf(Verdict verdict, const LoadProblem& problem, Compatibility ofCode = {}) {
  ofCode.verdict = verdict;
  ofCode.reason = problem.reason;
  ofCode.fix = problem.fix;
  ofCode.neededDriver.reset();
  return ofCode;
}

bool isForeign(const CompatRow& row) { return problemOfSystem(row.system).has_value(); }

/// A package may hold its libraries for several systems, and then loads only those of this one.
void dropOtherSystemsOfPackages(std::vector<CompatRow>& rows) {
  std::set<Package> servingThisSystem;
  for (const CompatRow& row : rows) {
    if (row.package && row.system == thisSystem.kind) servingThisSystem.insert(*row.package);
  }
  std::erase_if(rows, [&](const CompatRow& row) {
    return isForeign(row) && row.package && servingThisSystem.contains(*row.package);
  });
}

class Surveyor {
 public:
  explicit Surveyor(const CodeQuestion& question) : question_(question), judge_(question.gpus) {}

  CodeSurvey run() {
    InputSearch search([this](const InputFile& file) { return judge_.add(file); }, question_.excluded, packages_);
    search.readsModulesAhead = true;
    for (const std::string& path : question_.paths) {
      const Path prefix = prefixOfInterpreter(path);
      surveyPath(prefix.empty() ? path : prefix.text(), search);
    }
    survey_.input = search.finish();
    for (const auto& [directory, check] : checks_) append(survey_.leftToSystem, check.leftToSystem());
    const auto canUseGpu = [](const FrameworkState& state) { return !state.whyCpu; };
    survey_.cpuBuildsFail = !question_.packages.empty() || std::ranges::none_of(survey_.frameworks, canUseGpu);
    for (const std::string& name : question_.packages) requireGpuCodeOf(name);
    return std::move(survey_);
  }

 private:
  /// An empty directory stands for no environment.
  LoadCheck& checkOf(const Path& directory) {
    const auto known = checks_.find(directory);
    if (known != checks_.end()) return known->second;
    const auto environment = directory.empty() ? std::nullopt : environmentAt(directory, question_.isHere);
    return checks_.try_emplace(directory, environment, question_.isHere, libraries_).first->second;
  }

  void surveyPath(const std::string& path, InputSearch& search) {
    const Path real = resolvedPath(path);
    LoadCheck* named = isDirectory(path) && checkOf(real).environment ? &checkOf(real) : nullptr;
    const bool isFile = !isDirectory(path) && !real.empty();
    LoadCheck::Outcome ofProgram;
    if (named != nullptr) {
      searchEnvironment(path, *named, search);
    } else {
      // A file that goes to another machine may go alone, so all that it needs is left to that one.
      if (isFile && !question_.isHere) checkOf({}).leaveNeedsToSystem(path);
      if (isFile && question_.isHere) ofProgram = checkOf(environmentAround(real)).tryLoading(path);
      Input input{.path = path, .needsCode = !ofProgram.problem};
      if (question_.followsPrograms && !ofProgram.loadedFiles.empty()) input = {path, {}, ofProgram.loadedFiles, false};
      search.visit(input);
    }

    std::vector<FrameworkState> frameworks =
        named != nullptr ? wantedFrameworks(*named) : std::vector<FrameworkState>{};
    std::vector<CompatRow> rows = judge_.takeRows(search);
    if (question_.isHere) dropOtherSystemsOfPackages(rows);
    if (!isFile || question_.isHere) judgeLoading(rows, named, isDirectory(path) ? real : Path());
    if (ofProgram.problem) addOrReplace(rows, {path, path}, Verdict::broken, *ofProgram.problem);
    for (const FrameworkState& state : frameworks) {
      const Path below = state.file.relativeTo(real);
      const CompatRow row{(path / below).normal(), below, state.package};
      if (state.whyCpu) addOrReplace(rows, row, Verdict::cpu, *state.whyCpu);
      if (state.problem) addOrReplace(rows, row, Verdict::broken, *state.problem);
    }
    append(survey_.rows, std::move(rows));
    append(survey_.frameworks, std::move(frameworks));
  }

  [[nodiscard]] std::vector<FrameworkState> wantedFrameworks(const LoadCheck& check) const {
    std::vector<FrameworkState> frameworks = check.frameworks();
    std::erase_if(frameworks, [&](const FrameworkState& state) {
      const auto namesIt = [&](const std::string& name) { return isPartOf(*state.framework, name); };
      const auto excludesIt = [&](const std::string& pattern) {
        return namesIt(pattern) || matchesPart(pattern, state.file.relativeTo(check.environment->directory));
      };
      const bool isAskedFor = question_.packages.empty() || std::ranges::any_of(question_.packages, namesIt);
      return !isAskedFor || std::ranges::any_of(question_.excluded, excludesIt);
    });
    return frameworks;
  }

  void searchEnvironment(const std::string& path, LoadCheck& check, InputSearch& search) {
    append(survey_.notFollowed, check.environment->notFollowed);
    if (!question_.packages.empty() || question_.onlyFrameworks) {
      search.visit(partOf(path, check, search));
      return;
    }

    auto imports = std::async(std::launch::async | std::launch::deferred, [&] { check.importFrameworks(); });
    const bool foundAnything = search.visit({.path = path, .outside = check.environment->outside, .needsCode = false});
    imports.get();
    if (!foundAnything && check.frameworks().empty() && !question_.followsPrograms) {
      search.fail(path, noDeviceCodeIn(path));
    }
    for (const Distribution* distribution : check.installed()) {
      if (distribution->damage) search.fail(distribution->record, *distribution->damage);
    }
  }

  /// The files of the packages that were asked for, and those that they load.
  Input partOf(const std::string& path, LoadCheck& check, InputSearch& search) {
    check.importFrameworks();
    const std::vector<FrameworkState> frameworks = wantedFrameworks(check);
    Input input{.path = path, .needsCode = false};
    check.narrowTo(question_.packages);
    std::set<std::string>& files = input.onlyFiles.emplace();
    for (const FrameworkState& state : frameworks) files.insert(state.loadedFiles.begin(), state.loadedFiles.end());
    for (const Distribution* distribution : check.installed()) {
      if (!isAskedFor(distribution->package.name, frameworks)) continue;
      found_.insert(distribution->package.name);
      if (distribution->damage) search.fail(distribution->record, *distribution->damage);
      for (const std::string& file : distribution->files) addWithWhatItLoads(distribution->base / file, check, files);
    }
    for (const OutsideImport& import : check.environment->outside) {
      if (import.package && isAskedFor(import.package->name, frameworks)) input.outside.push_back(import);
    }
    return input;
  }

  [[nodiscard]] bool isAskedFor(const std::string& package, const std::vector<FrameworkState>& frameworks) const {
    const auto isNamed = [&](const std::string& name) { return isSamePackageName(name, package); };
    const auto isItsFramework = [&](const FrameworkState& state) { return isPartOf(*state.framework, package); };
    return std::ranges::any_of(question_.packages, isNamed) || std::ranges::any_of(frameworks, isItsFramework);
  }

  void addWithWhatItLoads(const Path& file, LoadCheck& check, std::set<std::string>& files) const {
    const std::string real = resolvedPath(file);
    if (real.empty() || isDirectory(real) || !files.insert(real).second || question_.onlyFrameworks) return;
    files.merge(check.tryLoading(file).loadedFiles);
  }

  /// `searched` is the directory that was named, if it was one.
  void judgeLoading(std::vector<CompatRow>& rows, LoadCheck* named, const Path& searched) {
    if (named == nullptr && !searched.empty() && !rows.empty()) addNeighboursIn(searched);
    std::map<std::string, std::optional<LoadProblem>> problems;
    for (CompatRow& row : rows) {
      const auto [problem, isNew] = problems.try_emplace(row.file);
      if (question_.isHere && isForeign(row)) {
        problem->second = problemOfSystem(row.system);
      } else if (isNew && pathExists(row.file)) {
        LoadCheck& check = named != nullptr ? *named : checkOf(environmentAround(absolutePath(row.file)));
        problem->second = check.tryLoading(row.file).problem;
      }
      if (problem->second) row.result = resultOf(Verdict::broken, *problem->second, row.result);
    }
  }

  void addNeighboursIn(const Path& directory) {
    std::error_code ignored;
    for (const DirectoryEntry& entry : listDirectory(directory, ignored)) {
      if (entry.name.find(".so") != std::string::npos) checkOf({}).addNeighbour(directory / entry.name);
      if (entry.kind == FileKind::directory) addNeighboursIn(directory / entry.name);
    }
  }

  /// Gives a file this verdict on every GPU, whether or not it has device code.
  void addOrReplace(std::vector<CompatRow>& rows, CompatRow added, Verdict verdict, const LoadProblem& problem) const {
    const Path real = resolvedPath(added.file);
    bool isThere = false;
    for (CompatRow& row : rows) {
      if (resolvedPath(row.file) != real) continue;
      isThere = true;
      row.result = resultOf(verdict, problem, row.result);
      if (added.package) row.package = added.package;
    }
    if (isThere) return;
    added.result = resultOf(verdict, problem);
    for (const AskedGpu& gpu : question_.gpus.get()) {
      added.gpu = gpu;
      rows.push_back(added);
    }
  }

  void requireGpuCodeOf(const std::string& name) {
    const auto isIt = [&](const std::string& package) { return isSamePackageName(package, name); };
    const auto isItsRow = [&](const CompatRow& row) { return row.package && isIt(row.package->name); };
    const auto isThatFramework = [&](const FrameworkState& state) { return isPartOf(*state.framework, name); };
    if (std::ranges::any_of(survey_.frameworks, isThatFramework) || std::ranges::any_of(survey_.rows, isItsRow)) return;
    const bool isInstalled = std::ranges::any_of(found_, isIt);
    // A package without code of its own can use the GPU through the libraries that it loads.
    if (isInstalled && (question_.gpus.get().empty() || (question_.packages.size() == 1 && !survey_.rows.empty()))) {
      return;
    }
    survey_.unmetPackages.emplace_back(
        Status::answerIsNo,
        fmt::format("the package {} {}", inQuotes(name), isInstalled ? "has no GPU code" : "is not installed there"));
  }

  const CodeQuestion& question_;
  CodeJudge judge_;
  PackageIndex packages_;
  Libraries libraries_{packages_};
  std::map<Path, LoadCheck> checks_;
  std::set<std::string> found_;  ///< The names of the packages that were asked for and are installed.
  CodeSurvey survey_;
};

}  // namespace

bool CodeSurvey::fails(const CompatRow& row, bool allowPartial) const {
  return row.result.verdict == Verdict::cpu ? cpuBuildsFail : !row.result.passes(allowPartial);
}

CodeSurvey surveyCode(const CodeQuestion& question) { return Surveyor(question).run(); }

}  // namespace cuquery
