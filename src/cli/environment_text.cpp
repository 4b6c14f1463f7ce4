#include "cli/environment_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/printable.hpp"
#include "base/text.hpp"

namespace cuquery {
namespace {

struct Line {
  std::string subject;
  std::vector<const CompatRow*> files;

  [[nodiscard]] const CompatRow& worst() const {
    return **std::ranges::max_element(
        files, {}, [](const CompatRow* row) { return std::pair(row->result.verdict, row->result.modules); });
  }

  /// A package of which only some files have no code may work for what does not need them.
  [[nodiscard]] Verdict verdict() const {
    std::size_t modulesThatRun = 0;
    for (const CompatRow* row : files) modulesThatRun += row->result.passes() ? row->result.modules : 0;
    const bool mostlyRuns = modulesThatRun > worst().result.modules;
    return worst().result.verdict == Verdict::no && mostlyRuns ? Verdict::partial : worst().result.verdict;
  }

  [[nodiscard]] std::string text() const {
    const CompatRow& row = worst();
    std::string start = fmt::format("{}: {}", subject, nameOf(verdict()));
    if (row.result.passes()) return start;
    const auto sharesVerdict = [&](const CompatRow* other) { return other->result.verdict == row.result.verdict; };
    if (std::ranges::all_of(files, sharesVerdict)) return fmt::format("{}, {}", start, row.result.reason);
    return fmt::format("{}, because of {}: {}", start, row.relativePath, row.result.reason);
  }
};

std::string descriptionOf(const AskedGpu& gpu) {
  const std::string host = gpu.hostname ? " in " + printable(*gpu.hostname) : "";
  return "compute capability " + gpu.platform.gpu.text() + host;
}

std::string textForGpu(const std::vector<const CompatRow*>& rows, bool allowPartial, bool allWereRead) {
  std::map<std::string, Line> bySubject;
  for (const CompatRow* row : rows) {
    const std::string subject = row->package ? row->package->name + ' ' + row->package->version : row->relativePath;
    bySubject.try_emplace(subject, Line{subject, {}}).first->second.files.push_back(row);
  }
  std::vector<Line> lines;
  lines.reserve(bySubject.size());
  for (auto& [subject, line] : bySubject) lines.push_back(std::move(line));
  std::ranges::stable_sort(lines, std::greater{}, &Line::verdict);

  std::string text;
  std::size_t failing = 0;
  std::set<std::string> fixes;
  for (const Line& line : lines) {
    text += printable(line.text()) + '\n';
    if (line.worst().result.passes(allowPartial)) continue;
    ++failing;
    fixes.insert(line.worst().result.fix);
  }
  const std::string where = descriptionOf(rows.front()->gpu);
  const std::string total = counted(lines.size(), "package");
  if (failing > 0) {
    text += fmt::format("FAIL: {} of {} {} GPU code that will not run on {}.\n", failing, total,
                        failing == 1 ? "has" : "have", where);
  } else if (allWereRead) {
    text += fmt::format("PASS: all GPU code in {} runs on {}.\n", total, where);
  } else {
    text += fmt::format("FAIL: the GPU code that was read runs on {}, but some files could not be read.\n", where);
  }
  for (const std::string& fix : fixes) text += fmt::format("  {} needs {}.\n", failing == 1 ? "It" : "Each", fix);
  if (failing == 0 && !rows.front()->gpu.platform.cuda) {
    text += "  The driver was taken to be new enough; --cuda names one.\n";
  }
  return text;
}

}  // namespace

std::string environmentText(const std::vector<CompatRow>& rows, bool allowPartial, bool allWereRead) {
  std::map<std::pair<std::optional<std::string>, Platform>, std::vector<const CompatRow*>> byGpu;
  for (const CompatRow& row : rows) byGpu[{row.gpu.hostname, row.gpu.platform}].push_back(&row);
  std::string text;
  for (const auto& [gpu, ofGpu] : byGpu) {
    text += (text.empty() ? "" : "\n") + textForGpu(ofGpu, allowPartial, allWereRead);
  }
  return text;
}

}  // namespace cuquery
