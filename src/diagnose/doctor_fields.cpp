#include "diagnose/doctor_fields.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "diagnose/observations.hpp"
#include "fields/field_table.hpp"
#include "record/report.hpp"
#include "record/table.hpp"

namespace cuquery {
namespace {

constexpr Choice severities[] = {{int(Severity::ok), "ok"},
                                 {int(Severity::note), "note"},
                                 {int(Severity::warning), "warning"},
                                 {int(Severity::fault), "fault"}};

Tone toneOfSeverity(std::int64_t severity) {
  switch (static_cast<Severity>(severity)) {
    case Severity::ok: return Tone::good;
    case Severity::note: return Tone::plain;
    case Severity::warning: return Tone::warning;
    case Severity::fault: break;
  }
  return Tone::bad;
}

// clang-format off
constexpr Column<Finding> findingColumns[] = {
    {{.name = "id", .label = "Rule", .help = "A stable name for this kind of finding.", .type = Type::text},
     {.shown = Shown::part}, [](const Finding& finding) -> Value { return std::string(finding.id); }},
    {{.name = "severity", .label = "Severity", .help = "Only a fault makes doctor fail.", .type = Type::choice,
      .choices = severities}, {.shown = Shown::title, .toneOf = toneOfSeverity},
     [](const Finding& finding) -> Value { return static_cast<int>(finding.severity); }},
    {{.name = "summary", .label = "Summary", .help = "What is wrong, in one line.", .type = Type::text},
     {.shown = Shown::title}, [](const Finding& finding) -> Value { return finding.summary; }},
    {{.name = "evidence", .aliases = "seen", .label = "Seen", .help = "What was observed.", .type = Type::texts},
     [](const Finding& finding) -> Value { return finding.seen; }},
    {{.name = "suspected", .label = "Suspected", .help = "What that suggests, but does not prove.",
      .type = Type::text}, [](const Finding& finding) { return textIfApplicable(finding.suspected); }},
    {{.name = "fix", .label = "Fix", .help = "What to do; cuquery never does it.", .type = Type::text},
     [](const Finding& finding) { return textIfApplicable(finding.fix); }},
};
// clang-format on

Value pciGpus(const Evidence& evidence) {
  if (!evidence.system.pciGpus) return Unavailable{"the PCI bus is not visible", Cause::notRead};
  Texts lines;
  for (const PciGpu& gpu : *evidence.system.pciGpus) {
    lines.push_back(fmt::format("{} ({})", gpu.address, gpu.driver.empty() ? "no driver" : gpu.driver));
  }
  return lines;
}

Value deviceNodeStates(const Evidence& evidence) {
  Texts lines;
  for (const DeviceNode& node : evidence.system.nodes) {
    using enum DeviceNode::Access;
    lines.push_back(node.path + (node.access == granted ? "" : node.access == missing ? " (missing)" : " (denied)"));
  }
  return lines;
}

Value otherLibraries(const Evidence& evidence) {
  Texts others = evidence.system.libraries;
  std::erase(others, evidence.system.loadedLibrary);
  return others;
}

Value supportedCuda(const Evidence& evidence) {
  return valueOr(evidence.machine.host.get<std::int64_t>(field::cudaDriverVersion), "the driver did not say",
                 Cause::notRead);
}

Value nvmlState(const Evidence& evidence) {
  const auto& nvml = evidence.machine.nvml;
  if (!nvml) return Unavailable{"not asked", Cause::notRead};
  for (const Fault& fault : evidence.machine.host.faults) {
    if (!isOfUnlistedGpu(fault)) return fault.error.what();
  }
  return nvml->whyAbsent ? nvml->whyAbsent->what() : "works, and lists " + counted(nvml->devices.size(), "device");
}

Value platform(const Evidence& evidence) {
  const SystemEvidence& system = evidence.system;
  if (isWindows(evidence)) return "Windows";
  return fmt::format("{}{}",
                     system.inWsl     ? "WSL"
                     : system.onTegra ? "Tegra"
                                      : "Linux",
                     system.inContainer ? ", in a container" : "");
}

Value variables(const Evidence& evidence) {
  Texts lines;
  for (const auto& [name, value] : evidence.system.variables) lines.push_back(describeVariable(name, value));
  return lines;
}

Value toolkit(const Evidence& evidence) {
  const auto& found = evidence.system.toolkit;
  const std::string& nvcc = evidence.system.nvcc;
  if (!found && nvcc.empty()) return Unavailable{"none found", Cause::notSupported};
  if (!found) return nvcc + ", of an unknown version";
  const std::string place = fmt::format("{} in {}", found->version.text(), found->directory);
  return nvcc.empty() ? place : fmt::format("{} ({})", place, nvcc);
}

Value gpus(const Evidence& evidence) {
  Texts lines;
  for (const Record& device : evidence.machine.devices) {
    const char* state = device.error                                ? "failed"
                        : device.get<bool>(field::launches) == true ? "computes"
                                                                    : "not launched";
    lines.push_back(fmt::format("{}: {} ({})", device.at(field::index).text(),
                                device.get<std::string>(field::name).value_or("unknown"), state));
  }
  return lines;
}

Value kernelModule(const Evidence& evidence) {
  return valueOr(evidence.system.moduleVersion, "none seen", Cause::notSupported);
}

Value migInstances(const Evidence& evidence) { return evidence.system.migInstances; }

template <Value (*Read)(const Evidence&)>
Value ofLinux(const Evidence& evidence) {
  return isWindows(evidence) ? Unavailable{"Linux only", Cause::notApplicable} : Read(evidence);
}

constexpr std::string_view group = "Evidence";

// clang-format off
constexpr Column<Evidence> evidenceColumns[] = {
    {{.name = "platform", .label = "Platform", .help = "Linux, Windows, WSL or Tegra, and whether in a container.",
      .group = group, .type = Type::text}, platform},
    {{.name = "pciGpus", .label = "PCI bus", .help = "NVIDIA GPUs on the bus, with the driver bound to each.",
      .group = group, .type = Type::texts}, ofLinux<pciGpus>},
    {{.name = "kernelModule", .label = "Kernel module", .help = "The loaded module's version.", .group = group,
      .type = Type::version}, ofLinux<kernelModule>},
    {{.name = "deviceNodes", .label = "Device nodes", .help = "The nodes, marked if missing or denied.", .group = group,
      .type = Type::texts}, ofLinux<deviceNodeStates>},
    {{.name = "loadedLibrary", .label = "Driver library", .help = "The driver library that was loaded.", .group = group,
      .type = Type::text},
     [](const Evidence& evidence) -> Value {
       return evidence.system.loadedLibrary.empty() ? Value(Unavailable{"none", Cause::notSupported}) : evidence.system.loadedLibrary;
     }},
    {{.name = "otherLibraries", .label = "Other libraries", .help = "Other driver libraries on the search path.",
      .group = group, .type = Type::texts}, ofLinux<otherLibraries>},
    {{.name = "cudaDriverVersion", .label = "CUDA, up to", .help = "The newest CUDA that the driver supports.",
      .group = group, .type = Type::cudaVersion}, supportedCuda},
    {{.name = "toolkit", .label = "Toolkit", .help = "The toolkit that a build would use.", .group = group,
      .type = Type::text}, toolkit},
    {{.name = "nvml", .label = "NVML", .help = "Whether the library behind nvidia-smi works.", .group = group,
      .type = Type::text}, nvmlState},
    {{.name = "migInstances", .label = "MIG instances", .help = "The instances that the kernel module lists.",
      .group = group}, ofLinux<migInstances>},
    {{.name = "variables", .label = "Variables", .help = "CUDA_* and NVIDIA_*, without values that may be secret.",
      .group = group, .type = Type::texts}, variables},
    {{.name = "gpus", .label = "GPUs", .help = "Each GPU that CUDA sees, and how its test launch went.", .group = group,
      .type = Type::texts}, gpus},
};
// clang-format on

}  // namespace

const FieldList& findingFields() {
  static const FieldList fields = fieldsOf(findingColumns);
  return fields;
}

const FieldList& evidenceFields() {
  static const FieldList fields = fieldsOf(evidenceColumns);
  return fields;
}

Record describeEvidence(const Evidence& evidence) {
  Record record = recordOf(evidence, evidenceFields());
  for (Cell& cell : record.cells) {
    if (auto* text = std::get_if<std::string>(&cell.value)) *text = redacted(*text, evidence);
    if (auto* lines = std::get_if<Texts>(&cell.value)) {
      for (std::string& line : *lines) line = redacted(line, evidence);
    }
  }
  return record;
}

}  // namespace cuquery
