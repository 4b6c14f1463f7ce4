#include "diagnose/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "diagnose/rules.hpp"
#include "fields/field_table.hpp"
#include "fields/health_choices.hpp"
#include "record/table.hpp"

namespace cuquery {
namespace {

bool isExplainedByHealth(const Record& device) {
  const std::int64_t issues = device.get<std::int64_t>(field::healthIssues).value_or(0);
  const bool isLoss = (issues & (healthSignal::lost.value | healthSignal::recovery.value)) != 0;
  return isLoss && device.get<std::int64_t>(field::health) == int(Health::failed);
}

void addUncheckedSignals(Texts& seen, const Machine& machine) {
  Cell unchecked{&field::healthUnchecked, 0};
  for (const Record& device : machine.devices) {
    std::get<std::int64_t>(unchecked.value) |= device.get<std::int64_t>(field::healthUnchecked).value_or(0);
  }
  if (unchecked.value != Value(0)) seen.push_back("not checked: " + unchecked.text());
}

Finding healthy(const Machine& machine) {
  const bool launched = std::ranges::all_of(
      machine.devices, [](const Record& device) { return device.get<bool>(field::launches) == true; });
  Finding finding{.id = "healthy",
                  .severity = Severity::ok,
                  .summary = fmt::format(fmt::runtime(launched ? "CUDA works on {}" : "The driver answered for {}"),
                                         counted(machine.devices.size(), "GPU"))};
  finding.seen.emplace_back(launched ? "a test kernel computed the right result on each" : "no kernel was launched");
  const auto isHealthy = [](const Record& device) { return device.get<bool>(field::healthy) == true; };
  if (std::ranges::all_of(machine.devices, isHealthy)) {
    finding.seen.emplace_back("every health signal that was read is good");
  }
  addUncheckedSignals(finding.seen, machine);
  return finding;
}

}  // namespace

FieldList diagnosisFields() {
  return unionOf(
      {{&field::hostname, &field::os, &field::deviceCount, &field::cudaDriverVersion, &field::libcudaPath, &field::name,
        &field::computeCapability, &field::pciAddress, &field::migInstance, &field::computeMode, &field::migMode,
        &field::virtualizationMode, &field::fabricState, &field::confidentialMode, &field::freeMem, &field::integrated},
       healthFindingFields()});
}

void redact(Finding& finding, const Evidence& evidence) {
  finding.summary = redacted(finding.summary, evidence);
  for (std::string& line : finding.seen) line = redacted(line, evidence);
}

std::vector<Finding> diagnose(const Evidence& evidence) {
  const Machine& machine = evidence.machine;
  std::vector<Finding> findings;
  if (machine.error) findings.push_back(explainStartFailure(evidence, *machine.error));
  for (const Record& device : machine.devices) {
    if (device.error && !isExplainedByHealth(device)) findings.push_back(explainDeviceFailure(evidence, device));
  }
  append(findings, healthFindings(machine));
  for (Finding& finding : hostFindings(evidence)) {
    // It may have been named already, as the reason that CUDA will not start.
    if (!machine.error || finding.id != findings.front().id) findings.push_back(std::move(finding));
  }
  std::ranges::stable_sort(findings, std::greater{}, &Finding::severity);
  if (findings.empty() || findings.front().severity != Severity::fault) findings.push_back(healthy(machine));

  for (Finding& finding : findings) redact(finding, evidence);
  return findings;
}

}  // namespace cuquery
