#include "cli/code_survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "binary/pe_file.hpp"
#include "cli/code_judge.hpp"
#include "cli/exclusions.hpp"

namespace cuquery {
namespace {

namespace fs = std::filesystem;

Compatibility resultOf(Verdict verdict, const LoadProblem& problem, Compatibility ofCode = {}) {
  ofCode.verdict = verdict;
  ofCode.reason = problem.reason;
  ofCode.fix = problem.fix;
  ofCode.neededDriver.reset();
  return ofCode;
}

bool isWindowsFile(const std::string& path) try {
  return startsLikePe(Bytes::ofFile(path).clipped(0, 2).text());
} catch (const Error&) {
  return false;  // It is a member of a wheel.
}

class Surveyor {
 public:
  explicit Surveyor(const CodeQuestion& question) : question_(question), judge_(question.gpus) {}

  CodeSurvey run() {
    InputSearch search([this](const InputFile& file) { return judge_.add(file); }, question_.excluded, packages_);
    search.readsModulesAhead = true;
    for (const std::string& path : question_.paths) {
      const fs::path prefix = prefixOfInterpreter(path);
      surveyPath(prefix.empty() ? path : textOf(prefix), search);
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
  LoadCheck& checkOf(const fs::path& directory) {
    const auto known = checks_.find(directory);
    if (known != checks_.end()) return known->second;
    const auto environment = directory.empty() ? std::nullopt : environmentAt(directory, question_.isHere);
    return checks_.try_emplace(directory, environment, question_.isHere, libraries_).first->second;
  }

  void surveyPath(const std::string& path, InputSearch& search) {
    const fs::path real = resolvedPath(path);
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
    if (!isFile || question_.isHere) judgeLoading(rows, named, isDirectory(path) ? real : fs::path());
    if (ofProgram.problem) addOrReplace(rows, {path, path}, Verdict::broken, *ofProgram.problem);
    for (const FrameworkState& state : frameworks) {
      const fs::path below = state.file.lexically_relative(real);
      const CompatRow row{textOf(normalPath(path / below)), textOf(below), state.package};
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
        return namesIt(pattern) ||
               matchesPart(pattern, textOf(state.file.lexically_relative(check.environment->directory)));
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
      if (distribution->damage) search.fail(textOf(distribution->record), *distribution->damage);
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
      if (distribution->damage) search.fail(textOf(distribution->record), *distribution->damage);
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

  void addWithWhatItLoads(const fs::path& file, LoadCheck& check, std::set<std::string>& files) const {
    const std::string real = realPathOf(textOf(file));
    if (real.empty() || isDirectory(real) || !files.insert(real).second || question_.onlyFrameworks) return;
    files.merge(check.tryLoading(file).loadedFiles);
  }

  /// `searched` is the directory that was named, if it was one.
  void judgeLoading(std::vector<CompatRow>& rows, LoadCheck* named, const fs::path& searched) {
    if (named == nullptr && !searched.empty() && !rows.empty()) addNeighboursIn(searched);
    std::map<std::string, std::optional<LoadProblem>> problems;
    for (CompatRow& row : rows) {
      const auto [problem, isNew] = problems.try_emplace(row.file);
      if (isNew && pathExists(row.file)) {
        LoadCheck& check = named != nullptr ? *named : checkOf(environmentAround(fs::absolute(row.file)));
        problem->second = check.tryLoading(row.file).problem;
        // A package may hold the libraries of several systems.
        if (question_.isHere && !row.package && isWindowsFile(row.file)) {
          problem->second = {"it is for Windows", "a build for Linux"};
        }
      }
      if (problem->second) row.result = resultOf(Verdict::broken, *problem->second, row.result);
    }
  }

  void addNeighboursIn(const fs::path& directory) {
    std::error_code ignored;
    for (const DirectoryEntry& entry : listDirectory(textOf(directory), ignored)) {
      if (entry.name.find(".so") != std::string::npos) checkOf({}).addNeighbour(directory / entry.name);
      if (entry.kind == FileKind::directory) addNeighboursIn(directory / entry.name);
    }
  }

  /// Gives a file this verdict on every GPU, whether or not it has device code.
  void addOrReplace(std::vector<CompatRow>& rows, CompatRow added, Verdict verdict, const LoadProblem& problem) const {
    const fs::path real = resolvedPath(added.file);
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
  std::map<fs::path, LoadCheck> checks_;
  std::set<std::string> found_;  ///< The names of the packages that were asked for and are installed.
  CodeSurvey survey_;
};

}  // namespace

bool CodeSurvey::fails(const CompatRow& row, bool allowPartial) const {
  return row.result.verdict == Verdict::cpu ? cpuBuildsFail : !row.result.passes(allowPartial);
}

CodeSurvey surveyCode(const CodeQuestion& question) { return Surveyor(question).run(); }

}  // namespace cuquery
