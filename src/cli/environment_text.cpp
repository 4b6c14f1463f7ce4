#include "cli/environment_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/lists.hpp"
#include "base/printable.hpp"
#include "base/text.hpp"
#include "binary/advice.hpp"

namespace cuquery {
namespace {

using Rows = std::vector<const CompatRow*>;

PackageLine lineOf(const std::string& subject, const Rows& files) {
  const CompatRow& worst = **std::ranges::max_element(
      files, {}, [](const CompatRow* row) { return std::pair(row->result.verdict, row->result.modules); });
  PackageLine line{{subject}, worst.result.verdict, &worst};
  if (worst.result.passes()) return line;

  // A package of which only some files have no code may work for what does not need them.
  std::size_t modulesThatRun = 0;
  for (const CompatRow* row : files) modulesThatRun += row->result.passes() ? row->result.modules : 0;
  if (line.verdict == Verdict::no && modulesThatRun > worst.result.modules) line.verdict = Verdict::partial;

  // The reasons of the last two verdicts name their own files.
  const auto sharesVerdict = [&](const CompatRow* other) { return other->result.verdict == worst.result.verdict; };
  const bool needsFile = line.verdict <= Verdict::no && !std::ranges::all_of(files, sharesVerdict);
  line.why =
      needsFile ? fmt::format("because of {}: {}", worst.relativePath, worst.result.reason) : worst.result.reason;
  return line;
}

bool shareCause(const PackageLine& first, const PackageLine& second) {
  const Compatibility& left = first.worst->result;
  const Compatibility& right = second.worst->result;
  if (left.passes() || left.verdict != right.verdict || left.verdict == Verdict::cpu) return false;
  return left.neededDriver && right.neededDriver ? left.neededDriver->major == right.neededDriver->major
                                                 : left.reason == right.reason;
}

std::string descriptionOf(const AskedGpu& gpu) {
  const std::string host = gpu.hostname ? " in " + printable(*gpu.hostname) : "";
  return "compute capability " + gpu.platform.gpu.text() + host;
}

Texts subjectsOf(const std::vector<PackageLine>& lines, const auto& isWanted) {
  Texts subjects;
  for (const PackageLine& line : lines) {
    if (isWanted(line)) append(subjects, line.subjects);
  }
  return subjects;
}

/// What is wrong with the packages that fail: the worst thing, as a clause that follows their number.
std::string complaintOf(const std::vector<PackageLine>& failing, std::size_t count) {
  const auto isOfDriver = [](const PackageLine& line) { return line.worst->result.neededDriver.has_value(); };
  const auto isBroken = [](const PackageLine& line) { return line.verdict == Verdict::broken; };
  const AskedGpu& gpu = failing.front().worst->gpu;
  if (std::ranges::all_of(failing, isBroken)) return "would not load";
  if (std::ranges::any_of(failing, isBroken)) return "would not load, or not run on " + descriptionOf(gpu);
  if (std::ranges::all_of(failing, isOfDriver)) {
    return fmt::format("{} a newer driver than this one, which supports CUDA {}", count == 1 ? "needs" : "need",
                       gpu.platform.cuda->text());
  }
  return fmt::format("{} GPU code that will not run on {}", count == 1 ? "has" : "have", descriptionOf(gpu));
}

std::string adviceFor(const std::vector<PackageLine>& failing, std::size_t count) {
  std::optional<Version> driver;
  std::map<std::string, Texts> subjectsByFix;
  for (const PackageLine& line : failing) {
    driver = std::max(driver, line.worst->result.neededDriver);
    if (!line.worst->result.neededDriver) append(subjectsByFix[line.worst->result.fix], line.subjects);
  }
  if (driver) {
    subjectsByFix[driverAdvice(*driver)] =
        subjectsOf(failing, [](const PackageLine& line) { return line.worst->result.neededDriver.has_value(); });
  }
  std::string text;
  for (const auto& [fix, subjects] : subjectsByFix) {
    const bool isForAll = subjects.size() == count;
    const std::string who = isForAll ? (count == 1 ? "It" : "Each") : listSome(subjects);
    text += printable(fmt::format("  {} {} {}.", who, isForAll || subjects.size() == 1 ? "needs" : "need", fix)) + '\n';
  }
  return text;
}

std::string conclusionOf(const std::vector<PackageLine>& lines, const CodeSurvey& survey, bool allowPartial) {
  const auto isCpu = [](const PackageLine& line) { return line.verdict == Verdict::cpu; };
  const auto fails = [&](const PackageLine& line) { return !isCpu(line) && !line.worst->result.passes(allowPartial); };
  std::vector<PackageLine> failing;
  std::ranges::copy_if(lines, std::back_inserter(failing), fails);
  const std::size_t count = subjectsOf(lines, fails).size();
  const Texts onCpu = subjectsOf(lines, isCpu);
  const std::string total = counted(subjectsOf(lines, std::not_fn(isCpu)).size(), "package");
  const std::string cpuSentence = printable(listSome(onCpu, onCpu.size())) + " will use only the CPU";
  const AskedGpu& gpu = lines.front().worst->gpu;

  std::string text;
  const bool failsForCpu = count == 0 && !onCpu.empty() && survey.cpuBuildsFail;
  if (count > 0) {
    text = fmt::format("FAIL: {} of {} {}.\n", count, total, complaintOf(failing, count)) + adviceFor(failing, count);
  } else if (failsForCpu) {
    std::ranges::copy_if(lines, std::back_inserter(failing), isCpu);
    text = fmt::format("FAIL: {}.\n", cpuSentence) + adviceFor(failing, onCpu.size());
  } else if (!survey.unmetPackages.empty()) {
    text = fmt::format("FAIL: {}.\n", printable(survey.unmetPackages.front().what()));
  } else if (survey.input.failures.empty()) {
    text = fmt::format("PASS: all GPU code in {} runs on {}.\n", total, descriptionOf(gpu));
  } else {
    text = fmt::format("FAIL: the GPU code that was read runs on {}, but some files could not be read.\n",
                       descriptionOf(gpu));
  }
  if (!onCpu.empty() && !failsForCpu) text += fmt::format("  {}.\n", cpuSentence);
  if (failing.empty() && !gpu.platform.cuda) text += "  The driver was taken to be new enough; --cuda names one.\n";
  return text;
}

}  // namespace

std::string PackageLine::text() const {
  return fmt::format("{}: {}{}{}", listSome(subjects), nameOf(verdict), why.empty() ? "" : ", ", why);
}

std::vector<PackageLine> packageLines(const Rows& rows) {
  std::map<std::string, Rows> bySubject;
  for (const CompatRow* row : rows) {
    const std::optional<Package>& package = row->package;
    bySubject[package ? std::string(trimmed(package->name + ' ' + package->version)) : row->relativePath].push_back(
        row);
  }
  std::vector<PackageLine> singles;
  singles.reserve(bySubject.size());
  for (const auto& [subject, files] : bySubject) singles.push_back(lineOf(subject, files));
  std::ranges::stable_sort(singles, std::greater{}, &PackageLine::verdict);

  std::vector<PackageLine> lines;
  constexpr std::ptrdiff_t fewestToMerge = 3;
  for (const PackageLine& single : singles) {
    const auto isAlike = [&](const PackageLine& other) { return shareCause(single, other); };
    const bool isCommon = !single.why.empty() && std::ranges::count_if(singles, isAlike) >= fewestToMerge;
    const auto shared = isCommon ? std::ranges::find_if(lines, isAlike) : lines.end();
    if (shared == lines.end()) {
      lines.push_back(single);
      continue;
    }
    append(shared->subjects, single.subjects);
    if (single.worst->result.neededDriver > shared->worst->result.neededDriver) shared->worst = single.worst;
    shared->why = shared->worst->result.reason;
  }
  return lines;
}

std::string environmentText(const CodeSurvey& survey, bool allowPartial) {
  std::map<std::pair<std::optional<std::string>, Platform>, Rows> byGpu;
  for (const CompatRow& row : survey.rows) byGpu[{row.gpu.hostname, row.gpu.platform}].push_back(&row);
  std::string text;
  for (const auto& [gpu, rows] : byGpu) {
    if (!text.empty()) text += '\n';
    const std::vector<PackageLine> lines = packageLines(rows);
    for (const PackageLine& line : lines) text += printable(line.text()) + '\n';
    text += conclusionOf(lines, survey, allowPartial);
  }
  return text;
}

}  // namespace cuquery
