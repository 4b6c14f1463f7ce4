#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "cuquery/machine.hpp"
#include "fields/field_table.hpp"
#include "fields/peer_fields.hpp"
#include "fields/subjects.hpp"

namespace cuquery {
namespace {

void addFaults(std::vector<Error>& failures, const Record& record, const std::string& prefix) {
  for (const Fault& fault : record.faults) failures.push_back(fault.error.about(prefix + fault.source));
}

std::optional<Error> failureOfLink(const Record& link) {
  if (link.error || link.faults.empty()) return link.error;
  return link.faults.front().error.about(link.faults.front().source);
}

}  // namespace

std::vector<Error> linkFailuresOf(const Machine& machine) {
  std::set<std::string> told;
  for (const Record& device : machine.devices) {
    if (device.error) told.insert(device.error->what());
  }
  std::map<std::string, std::vector<const Record*>> linksByCause;
  for (const Record& link : machine.peers) {
    const std::optional<Error> failure = failureOfLink(link);
    if (failure && !told.contains(failure->what())) linksByCause[failure->what()].push_back(&link);
  }
  std::vector<Error> failures;
  for (const auto& [cause, links] : linksByCause) {
    const Record& first = *links.front();
    std::string subject = linkName(first);
    if (links.size() > 1) subject += fmt::format(", and {}", counted(links.size() - 1, "more link"));
    failures.push_back(failureOfLink(first)->about(subject));
  }
  return failures;
}

std::vector<Error> failuresOf(const Machine& machine) {
  std::vector<Error> failures;
  if (machine.error) failures.push_back(*machine.error);
  for (const Record& device : machine.devices) {
    if (!device.error && device.faults.empty()) continue;
    const std::string gpu = gpuName(device);
    if (device.error) failures.push_back(device.error->about(gpu));
    addFaults(failures, device, gpu + ": ");
  }
  append(failures, linkFailuresOf(machine));
  addFaults(failures, machine.host, "");
  return failures;
}

}  // namespace cuquery
