#include <fmt/format.h>

#include "base/text.hpp"
#include "diagnose/health.hpp"
#include "diagnose/link_health.hpp"
#include "diagnose/other_processes.hpp"
#include "diagnose/rules.hpp"
#include "driver/nvml_device.hpp"
#include "fields/field_table.hpp"
#include "fields/subjects.hpp"
#include "record/spelling.hpp"
#include "record/table.hpp"

namespace cuquery {
namespace {

/// Adds "GPU 1: remapFailed is yes" for each of these fields that has a value.
void addValues(Texts& seen, const Record& device, const FieldList& fields) {
  for (const Cell& cell : projected(fields, device).cells) {
    if (!cell.available() || cell.field == &field::xidIncidents) continue;
    if (cell.field->type == Type::texts) {
      for (const std::string& line : cell.as<Texts>()) seen.push_back(fmt::format("{}: {}", gpuName(device), line));
    } else {
      seen.push_back(fmt::format("{}: {} is {}", gpuName(device), cell.field->name, readableText(cell)));
    }
  }
}

MaybeFinding findingOf(const HealthRule& rule, const Record& device, OperatingSystem system) {
  if (!isIssue(rule.signal, device)) return std::nullopt;
  Finding finding{.id = rule.signal.name,
                  .severity = gravityOf(rule, device) == Health::failed ? Severity::fault : Severity::warning,
                  .summary = fmt::format("{} {}", gpuName(device), rule.problem),
                  .fix = remedyOf(rule, device, system)};
  if (device.error) finding.seen.emplace_back(device.error->what());
  addValues(finding.seen, device, rule.fields);
  return finding;
}

/// Something about a GPU that is worth telling although it has no part in the verdict.
struct Remark {
  std::string_view id;
  Severity severity;
  std::string_view summary;  ///< It follows the number of GPUs that it is true of.
  FieldList fields;
  bool (*isTrueOf)(const Record&);
  std::string_view fix = {};
};

bool isAboveZero(const Record& gpu, const Field& field) { return gpu.get<std::int64_t>(field) > 0; }

bool differ(const Record& gpu, const Field& now, const Field& next) {
  const auto first = gpu.get<bool>(now);
  const auto second = gpu.get<bool>(next);
  return first && second && first != second;
}

bool hasCorruptInforom(const Record& gpu) { return gpu.get<bool>(field::inforomValid) == false; }

bool hasPastErrors(const Record& gpu) {
  return isAboveZero(gpu, field::lifetimeUncorrectedEccErrors) || isAboveZero(gpu, field::remappedRowsUncorrectable) ||
         isAboveZero(gpu, field::retiredPages);
}

bool hasOtherXids(const Record& gpu) {
  return !gpu.get<Texts>(field::xidEvents).value_or(Texts{}).empty() && !isIssue(healthSignal::xid, gpu);
}

bool hasPendingMode(const Record& gpu) {
  return differ(gpu, field::ECCEnabled, field::pendingEccEnabled) || differ(gpu, field::migMode, field::pendingMigMode);
}

bool hasNarrowLink(const Record& gpu) {
  const auto width = gpu.get<std::int64_t>(field::pcieWidth);
  const bool isFault = isIssue(healthSignal::pcieLink, gpu);
  const bool copiesCrossIt =
      gpu.get<bool>(field::integrated) != true && gpu.get<bool>(field::pageableMemoryAccessUsesHostPageTables) != true;
  return width && width < gpu.get<std::int64_t>(field::maxPcieWidth) && isAwake(gpu) && copiesCrossIt && !isFault;
}

bool hasImpossiblePower(const Record& gpu) {
  const std::int64_t limit = gpu.get<std::int64_t>(field::powerLimit).value_or(0);
  const bool isCapped = (gpu.get<std::int64_t>(field::clockEvents).value_or(0) & clockEvent::powerCap) != 0;
  return limit > 0 && isCapped && gpu.get<std::int64_t>(field::powerDraw).value_or(0) / 3 > limit;
}

/// These are sold for racks whose GPUs all share one fabric.
bool lacksUsualFabric(const Record& gpu) {
  const std::string name = gpu.get<std::string>(field::name).value_or("");
  return (name.ends_with(" GB200") || name.ends_with(" GB300")) &&
         gpu.get<int>(field::fabricState) == int(Fabric::none);
}

const std::vector<Remark>& remarks() {
  // clang-format off
  static const std::vector<Remark> all{
      {"inforom", Severity::warning, "The infoROM is corrupt on", {&field::inforomValid}, hasCorruptInforom,
       "Ask the vendor to rewrite it. Until then the board's error records cannot be trusted."},
      {"power-limit", Severity::note, "The power limit has been lowered on",
       {&field::powerLimit, &field::defaultPowerLimit}, hasLoweredPowerLimit,
       "If that is not on purpose, raise it with nvidia-smi -pl."},
      {"narrow-link", Severity::note, "The PCIe link is narrower than the card on",
       {&field::pcieWidth, &field::maxPcieWidth, &field::slotPcieWidth}, hasNarrowLink,
       "Nothing, if the slot or its riser is built so. Only copies to and from the GPU are slower."},
      {"power-reading", Severity::note, "A power reading far above the limit holds down the clocks of",
       {&field::powerDraw, &field::powerLimit}, hasImpossiblePower,
       "Run cuquery bench. If the GPU is slow, switch the machine off and on, and update its firmware."},
      {"no-fabric", Severity::note, "There is no NVLink fabric on", {&field::fabricState}, lacksUsualFabric,
       "Nothing, unless this node is part of an NVLink rack. Then check its switch trays and their manager."},
      {"past-errors", Severity::note, "Memory errors are in the history of",
       {&field::lifetimeUncorrectedEccErrors, &field::remappedRowsUncorrectable, &field::retiredPages}, hasPastErrors},
      {"past-xids", Severity::note, "The kernel's log has old or minor events of", {&field::xidEvents}, hasOtherXids},
      {"pending-mode", Severity::note, "The next reset or reboot will change the ECC or MIG mode of",
       {&field::ECCEnabled, &field::pendingEccEnabled, &field::migMode, &field::pendingMigMode}, hasPendingMode},
  };
  // clang-format on
  return all;
}

MaybeFinding findingOf(const Remark& remark, const Machine& machine) {
  Finding finding{.id = remark.id, .severity = remark.severity, .fix = std::string(remark.fix)};
  std::size_t count = 0;
  for (const Record& device : machine.devices) {
    if (!remark.isTrueOf(device)) continue;
    ++count;
    addValues(finding.seen, device, remark.fields);
  }
  finding.summary = fmt::format("{} {}", remark.summary, counted(count, "GPU"));
  return count > 0 ? std::optional(finding) : std::nullopt;
}

MaybeFinding tenants(const Machine& machine) {
  Texts seen;
  for (const Record& device : machine.devices) {
    for (const ListedProcess& process : computingProcesses(device)) {
      seen.push_back(fmt::format("{}: {}", gpuName(device), process.description));
    }
  }
  if (seen.empty()) return std::nullopt;
  return Finding{
      .id = "tenants", .severity = Severity::note, .summary = "Other processes are using the GPUs", .seen = seen};
}

/// The absence or the crash of NVML as a whole has its own finding.
MaybeFinding unknownHealth(const Machine& machine) {
  if (machine.nvml && machine.nvml->whyAbsent) return std::nullopt;
  Texts seen;
  for (const Record& device : machine.devices) {
    const Cell* health = device.find(field::health);
    if (health == nullptr || health->available() || device.error || !device.faults.empty()) continue;
    seen.push_back(fmt::format("{}: {}", gpuName(device), health->reason()));
  }
  if (seen.empty()) return std::nullopt;
  return Finding{.id = "health-unknown",
                 .severity = Severity::warning,
                 .summary = fmt::format("The health of {} is unknown", counted(seen.size(), "GPU")),
                 .seen = seen};
}

}  // namespace

FieldList healthFindingFields() {
  FieldList fields = unionOf({fieldsFrom<FromVerdict>(),
                              healthSignalFields(),
                              processEvidence(),
                              {&field::integrated, &field::pageableMemoryAccessUsesHostPageTables}});
  for (const Remark& remark : remarks()) addFields(fields, remark.fields);
  return fields;
}

std::vector<Finding> healthFindings(const Machine& machine) {
  std::vector<Finding> findings;
  const auto keep = [&](MaybeFinding finding) {
    if (finding) findings.push_back(std::move(*finding));
  };
  for (const HealthRule& rule : healthRules()) {
    for (const Record& device : machine.devices) keep(findingOf(rule, device, osOf(machine)));
  }
  keep(unknownHealth(machine));
  keep(tenants(machine));
  for (const Remark& remark : remarks()) keep(findingOf(remark, machine));
  return findings;
}

}  // namespace cuquery
