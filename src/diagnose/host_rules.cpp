#include <fmt/format.h>

#include <algorithm>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "diagnose/observations.hpp"
#include "diagnose/rules.hpp"
#include "fields/field_table.hpp"
#include "fields/peer_fields.hpp"
#include "fields/subjects.hpp"
#include "record/pci_address.hpp"

namespace cuquery {
namespace {

std::optional<PciAddress> addressOf(const Record& device) {
  return PciAddress::parse(device.get<std::string>(field::pciAddress).value_or(""));
}

bool isListedByCuda(const PciGpu& gpu, const Machine& machine) {
  const auto onBus = PciAddress::parse(gpu.address);
  return onBus && std::ranges::any_of(machine.devices, [&](const Record& device) {
           const auto listed = addressOf(device);
           return listed && listed->matches(*onBus);
         });
}

MaybeFinding nvmlFailed(const Evidence& evidence) {
  Texts seen;
  for (const Fault& fault : evidence.machine.host.faults) {
    if (!isOfUnlistedGpu(fault)) seen.emplace_back(fault.error.what());
  }
  for (const Record& device : evidence.machine.devices) {
    for (const Fault& fault : device.faults) {
      seen.push_back(fmt::format("{}: {}", gpuName(device), fault.error.what()));
    }
  }
  if (seen.empty()) return std::nullopt;
  return Finding{.id = "nvml-failed",
                 .summary = "NVML hung or crashed, as nvidia-smi would",
                 .seen = seen,
                 .fix = lookInLog(evidence) + ", and reset the GPU or reboot."};
}

MaybeFinding brokenLinks(const Evidence& evidence) {
  Texts seen;
  for (const Error& failure : linkFailuresOf(evidence.machine)) seen.emplace_back(failure.what());
  if (seen.empty()) return std::nullopt;
  return Finding{.id = "link-failed",
                 .summary = "The driver failed when it was asked whether GPUs can reach each other",
                 .seen = seen,
                 .fix = lookInLog(evidence) + ", and check Fabric Manager if the GPUs have NVSwitches."};
}

std::string adviceForAbsentNvml(const Evidence& evidence, Cause cause) {
  const SystemEvidence& system = evidence.system;
  if (cause != Cause::notInstalled) return "See whether nvidia-smi fails in the same way.";
  if (isWindows(evidence)) return "Update the driver: old ones keep nvml.dll outside System32, where it is not loaded.";
  if (system.onTegra) return "Older releases of JetPack have none.";
  if (!system.inContainer) return "Install the driver's libnvidia-ml.";
  if (lacksDriverCapability(system, "utility")) return "Add utility to NVIDIA_DRIVER_CAPABILITIES.";
  return "Mount the host's libnvidia-ml into this container.";
}

MaybeFinding nvmlAbsent(const Evidence& evidence) {
  const auto cause = whyNvmlIsAbsent(evidence.machine);
  if (!cause || evidence.machine.error) return std::nullopt;
  Finding finding{.id = "nvml-unavailable",
                  .severity = Severity::note,
                  .summary = "NVML is unavailable, so health, free memory, temperature and power are unknown",
                  .seen = {evidence.machine.nvml->whyAbsent->what()},
                  .fix = "CUDA works without it. " + adviceForAbsentNvml(evidence, *cause)};
  if (cause != Cause::versionMismatch) return finding;
  finding.id = "nvml-mismatch";
  finding.severity = Severity::warning;
  finding.summary = "NVML and the running driver differ in version, so health and free memory are unknown";
  append(finding.seen, libraryEvidence(evidence.system));
  finding.suspected = "The driver was updated without a reboot, or only in part.";
  finding.fix = "Reboot. If they still differ then, install ";
  finding.fix += isWindows(evidence) ? "the driver again." : "the libnvidia-ml of the module's version.";
  return finding;
}

MaybeFinding unboundGpus(const Evidence& evidence) {
  if (evidence.machine.error || !evidence.system.pciGpus) return std::nullopt;
  Finding finding{.id = "unbound-gpu", .severity = Severity::note};
  for (const PciGpu& gpu : *evidence.system.pciGpus) {
    if (gpu.driver == "nvidia" || isListedByCuda(gpu, evidence.machine)) continue;
    finding.seen.push_back(
        fmt::format("{} is bound to {}", gpu.address, gpu.driver.empty() ? "no driver" : gpu.driver));
    if (gpu.isHeldForGuest()) continue;
    finding.severity = Severity::warning;
    finding.fix = "If that is not on purpose, look for NVRM lines in dmesg.";
  }
  finding.summary = fmt::format("NVIDIA's driver does not run {} on the PCI bus", counted(finding.seen.size(), "GPU"));
  return finding.seen.empty() ? std::nullopt : std::optional(finding);
}

MaybeFinding hiddenGpus(const Evidence& evidence) {
  const auto count = evidence.machine.host.get<std::int64_t>(field::deviceCount);
  if (evidence.machine.error || !count) return std::nullopt;
  return hiddenByVisibleDevices(evidence, static_cast<std::size_t>(*count));
}

/// Whether a variable, a cgroup or a container can account for GPUs that the driver runs and CUDA does not list.
bool mayHideGpus(const SystemEvidence& system, std::size_t boundCount) {
  if (system.variables.contains("CUDA_VISIBLE_DEVICES")) return true;
  const bool isInContainer = system.inContainer || system.variables.contains("NVIDIA_VISIBLE_DEVICES");
  return countGpuNodes(system, DeviceNode::Access::denied) > 0 ||
         (isInContainer && countGpuNodes(system, DeviceNode::Access::granted) < boundCount);
}

MaybeFinding missingGpus(const Evidence& evidence) {
  const Machine& machine = evidence.machine;
  const bool hasEveryGpu = machine.host.get<std::size_t>(field::deviceCount) == machine.devices.size();
  if (machine.error || !hasEveryGpu || !evidence.system.pciGpus) return std::nullopt;
  std::vector<PciGpu> missing = *evidence.system.pciGpus;
  std::erase_if(missing, [](const PciGpu& gpu) { return gpu.driver != "nvidia"; });
  const std::size_t boundCount = missing.size();
  // If NVML has them all, it has told whether MIG keeps them from CUDA.
  const bool nvmlHasAll = machine.nvml && machine.nvml->devices.size() >= boundCount;
  if (nvmlHasAll || machine.devices.size() >= boundCount || mayHideGpus(evidence.system, boundCount)) {
    return std::nullopt;
  }

  for (const Record& device : machine.devices) {
    if (!addressOf(device) || device.get<bool>(field::migInstance) == true) return std::nullopt;
  }
  std::erase_if(missing, [&](const PciGpu& gpu) { return isListedByCuda(gpu, machine); });
  Texts addresses;
  for (const PciGpu& gpu : missing) addresses.push_back(gpu.address);
  return Finding{.id = "gpu-missing",
                 .summary = fmt::format("The driver runs {}, but CUDA does not list {}", counted(boundCount, "GPU"),
                                        listSome(addresses, addresses.size())),
                 .seen = {fmt::format("CUDA counts {}", counted(machine.devices.size(), "GPU")),
                          "no variable, cgroup or container hides one"},
                 .fix = "Look for NVRM and Xid lines with that address in dmesg, and power-cycle the machine."};
}

/// The loaded module's, or else that of the library, whose file is named after it.
std::optional<Version> driverVersionOf(const SystemEvidence& system) {
  return system.moduleVersion ? versionOfModule(system) : versionOfLibrary(system.loadedLibrary);
}

/// What the GPU needs, if this driver is not that. NVIDIA's product IDs rise from one generation to the next.
std::optional<std::string_view> unmetNeedOf(std::int64_t productId, const SystemEvidence& system) {
  constexpr std::int64_t firstMaxwell = 0x1340, firstTuring = 0x1e00, firstBlackwell = 0x2900;
  const int branch = driverVersionOf(system).value_or(Version{}).major;
  if (productId >= firstBlackwell && branch > 0 && branch < 570) {
    return "the open kernel module of driver 570 or a newer one";
  }
  if (productId >= firstBlackwell && system.moduleKind == ModuleKind::proprietary) return "the open kernel module";
  if (productId < firstMaxwell && branch > 475) return "driver 470 or an older one";
  if (productId < firstTuring && (branch >= 590 || system.moduleKind == ModuleKind::open)) {
    return "the proprietary kernel module of driver 580 or an older one";
  }
  return std::nullopt;
}

}  // namespace

MaybeFinding wrongDriverForGpu(const Evidence& evidence) {
  const SystemEvidence& system = evidence.system;
  if (!system.pciGpus || system.onTegra) return std::nullopt;
  for (const PciGpu& gpu : *system.pciGpus) {
    const bool isAnothers = !gpu.driver.empty() && gpu.driver != "nvidia";
    const auto need = gpu.productId && !isAnothers ? unmetNeedOf(*gpu.productId, system) : std::nullopt;
    if (!need || isListedByCuda(gpu, evidence.machine)) continue;
    Finding finding{.id = "wrong-driver",
                    .severity = Severity::warning,
                    .summary = fmt::format("The GPU at {} needs {}", gpu.address, *need),
                    .seen = libraryEvidence(system),
                    .fix = fmt::format("Install {}, and reboot.", *need)};
    if (!evidence.machine.devices.empty()) {
      finding.fix = fmt::format("If you need that GPU, and the others support it, install {}.", *need);
    }
    finding.seen.push_back(fmt::format("its product ID is {:#x}", *gpu.productId));
    return finding;
  }
  return std::nullopt;
}

MaybeFinding unlistedGpus(const Evidence& evidence) {
  Finding finding{.id = "gpu-unlisted", .summary = "A GPU has failed, and CUDA no longer lists it"};
  for (const Fault& fault : evidence.machine.host.faults) {
    if (!isOfUnlistedGpu(fault)) continue;
    if (fault.error.cause == Cause::notListed) finding.summary = "NVML has a GPU that CUDA does not list";
    finding.seen.emplace_back(fault.error.what());
    finding.fix = fault.error.hint.empty() ? lookInLog(evidence) + ", and power-cycle the machine." : fault.error.hint;
  }
  return finding.seen.empty() ? std::nullopt : std::optional(finding);
}

std::vector<Finding> hostFindings(const Evidence& evidence) {
  std::vector<Finding> findings;
  for (const auto rule : {unlistedGpus, missingGpus, brokenLinks, nvmlFailed, nvmlAbsent, hiddenGpus, unboundGpus,
                          wrongDriverForGpu, toolkitNewerThanDriver, toolkitDroppedGpu, toolkitOlderThanGpu}) {
    if (auto finding = rule(evidence)) findings.push_back(std::move(*finding));
  }
  return findings;
}

}  // namespace cuquery
