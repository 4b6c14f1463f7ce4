#include "cli/tenant_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/printable.hpp"
#include "base/text.hpp"
#include "diagnose/other_processes.hpp"
#include "fields/field_table.hpp"
#include "fields/subjects.hpp"
#include "record/table.hpp"
#include "record/units.hpp"

namespace cuquery {
namespace {

/// All the processes of one user that run one command.
struct Job {
  std::string user;
  std::string command;
  std::set<std::int64_t> ordinals = {};
  std::set<std::int64_t> ids = {};
  std::optional<std::int64_t> bytes = 0;
};

std::vector<Job> largestFirst(const std::vector<Record>& gpus) {
  std::map<std::pair<std::string, std::string>, Job> byOwner;
  for (const Record& gpu : gpus) {
    for (const ListedProcess& process : computingProcesses(gpu)) {
      Job& job = byOwner.try_emplace({process.user, process.name}, Job{process.user, process.name}).first->second;
      job.ordinals.insert(gpu.at(field::index).as<std::int64_t>());
      job.ids.insert(process.id);
      const bool canAdd = job.bytes && process.bytes >= 0 && *process.bytes <= INT64_MAX - *job.bytes;
      job.bytes = canAdd ? std::optional(*job.bytes + *process.bytes) : std::nullopt;
    }
  }
  std::vector<Job> jobs;
  jobs.reserve(byOwner.size());
  for (auto& [owner, job] : byOwner) jobs.push_back(std::move(job));
  std::ranges::stable_sort(jobs, std::greater{}, &Job::bytes);
  return jobs;
}

/// Takes the largest on each GPU, and then the next largest until there are a few.
std::vector<Job> takeWorthShowing(std::vector<Job>& jobs) {
  constexpr std::size_t fewJobs = 5;
  std::vector<Job> shown;
  std::vector<Job> rest;
  std::set<std::int64_t> covered;
  for (Job& job : jobs) {
    const bool addsGpu = !std::ranges::includes(covered, job.ordinals);
    covered.insert(job.ordinals.begin(), job.ordinals.end());
    (addsGpu ? shown : rest).push_back(std::move(job));
  }
  while (shown.size() < fewJobs && !rest.empty()) {
    shown.push_back(std::move(rest.front()));
    rest.erase(rest.begin());
  }
  jobs = std::move(rest);
  std::ranges::stable_sort(shown, {}, &Job::ordinals);
  return shown;
}

Texts entriesOf(const Job& job) {
  const auto orDash = [](const std::string& text) {
    constexpr std::size_t widest = 24;
    return text.empty() ? "-" : elided(printable(text), widest);
  };
  const std::string others = job.ids.size() > 1 ? fmt::format(" +{}", job.ids.size() - 1) : "";
  return {listOfOrdinals({job.ordinals.begin(), job.ordinals.end()}), orDash(job.user),
          std::to_string(*job.ids.begin()) + others, orDash(job.command),
          job.bytes ? scaled(*job.bytes, Unit::bytes) : "-"};
}

/// The first and the last column stand to the right, as numbers do in the table above.
std::string aligned(const std::vector<Texts>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Texts& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], displayWidth(row[i]));
  }
  std::string text;
  for (const Texts& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const bool isLast = i + 1 == row.size();
      const std::string padding(widths[i] - displayWidth(row[i]), ' ');
      text += i == 0 || isLast ? padding + row[i] : row[i] + padding;
      text += isLast ? "\n" : "  ";
    }
  }
  return text;
}

}  // namespace

FieldList tenantLineFields() {
  return unionOf({processEvidence(), {&field::processUsers, &field::processNames, &field::processMemory}});
}

bool knowsAnyUser(const std::vector<Record>& gpus) {
  return std::ranges::any_of(gpus,
                             [](const Record& gpu) { return !gpu.get<Texts>(field::users).value_or(Texts{}).empty(); });
}

std::string tenantLines(const std::vector<Record>& gpus) {
  std::vector<Job> jobs = largestFirst(gpus);
  if (jobs.empty()) return "";
  std::vector<Texts> rows{{"GPU", "USER", "PID", "COMMAND", "MEMORY"}};
  for (const Job& job : takeWorthShowing(jobs)) rows.push_back(entriesOf(job));
  std::size_t others = 0;
  for (const Job& job : jobs) others += job.ids.size();
  if (others == 0) return '\n' + aligned(rows);
  return fmt::format("\n{}and {} more; 'cuquery list -o index,processes' has them all\n", aligned(rows), others);
}

}  // namespace cuquery
