#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/text.hpp"
#include "diagnose/observations.hpp"
#include "diagnose/rules.hpp"
#include "record/uuid.hpp"

namespace cuquery {
namespace {

const std::string visibleDevices = "CUDA_VISIBLE_DEVICES";
const std::string deviceOrder = "CUDA_DEVICE_ORDER";

/// The driver reads an ordinal as far as its digits go, so 0, 00 and 0abc are one GPU.
std::optional<long> ordinalIn(const std::string& entry) {
  char* end = nullptr;
  const long ordinal = std::strtol(entry.c_str(), &end, 10);
  return end == entry.c_str() ? std::nullopt : std::optional(ordinal);
}

std::string gpuNamedBy(const std::string& entry) {
  const auto ordinal = ordinalIn(entry);
  return ordinal ? std::to_string(*ordinal) : lowered(entry);
}

bool namesMigInstance(const std::string& entry) { return lowered(entry).starts_with("mig-"); }

bool hasUuidPrefix(const std::string& entry) { return entry.starts_with("GPU-") || entry.starts_with("MIG-"); }

bool lacksUuidPrefix(const std::string& entry) {
  constexpr std::size_t firstGroup = 8;
  const auto uuid = Uuid::parse(entry);
  return uuid && !hasUuidPrefix(entry) && (!uuid->kind.empty() || uuid->digits.size() >= firstGroup);
}

bool isOrdinal(const std::string& entry) { return ordinalIn(entry) >= 0 && !lacksUuidPrefix(entry); }

/// The usual ways to ask for no GPU. Slurm writes the last for a job that requested none.
bool asksForNone(const std::string& entry) {
  return ordinalIn(entry).value_or(0) < 0 || lowered(entry) == "none" || entry == "NoDevFiles";
}

std::string adviceFor(const std::string& value, const std::string& entry) {
  if (value.find_first_of("\"'[](){}") != std::string::npos) return "Write it without quotes or brackets.";
  if (value.empty() || asksForNone(entry)) return "Unset it. If a scheduler set it, request a GPU for the job.";
  if (entry.empty()) return "Remove the comma that leaves this entry empty.";
  if (lacksUuidPrefix(entry)) return "Start the UUID with GPU- or MIG-, in capitals.";
  if (hasUuidPrefix(entry)) return "Unset it, or take the UUID from nvidia-smi -L.";
  if (isOrdinal(entry)) return "Unset it, or count from 0 among the GPUs that nvidia-smi -L lists here.";
  return "Unset it to use every GPU, or list ordinals from 0 or UUIDs that start with GPU-, with commas between them.";
}

bool namesPresentGpu(const std::string& entry, const Evidence& evidence) {
  // Ordinal 0 is right wherever there is a GPU at all.
  if (isOrdinal(entry)) return std::cmp_less(*ordinalIn(entry), countReachableGpus(evidence).value_or(1));
  const auto isNamed = [&](const std::string& uuid) { return lowered(uuid).starts_with(lowered(entry)); };
  return hasUuidPrefix(entry) && !entry.ends_with('-') && std::ranges::any_of(nvmlUuids(evidence.machine), isNamed);
}

void addGpusThatExist(Finding& finding, const Evidence& evidence, std::size_t count) {
  const SystemEvidence& system = evidence.system;
  const bool busHasMore = system.pciGpus && system.pciGpus->size() > count;
  const bool isConfined = busHasMore || countGpuNodes(system, DeviceNode::Access::denied) > 0;
  finding.summary += isConfined ? "; this process can reach only " : "; this machine has only ";
  finding.summary += count == 1 ? "GPU 0" : fmt::format("GPUs 0 to {}", count - 1);
  finding.fix =
      count == 1 ? "Unset it, or set it to 0." : fmt::format("Unset it, or list ordinals from 0 to {}.", count - 1);
}

}  // namespace

// Empty entries count, since the driver stops at one; a trailing comma does not.
Texts visibleDeviceEntries(const std::string& value) {
  Texts entries;
  for (std::size_t start = 0; start < value.size();) {
    const std::size_t comma = std::min(value.find(',', start), value.size());
    entries.emplace_back(trimmed(std::string_view(value).substr(start, comma - start)));
    start = comma + 1;
  }
  return entries;
}

std::optional<Finding> checkVisibleDevices(const std::map<std::string, std::string>& variables,
                                           std::size_t deviceCount) {
  const auto variable = variables.find(visibleDevices);
  if (variable == variables.end()) return std::nullopt;
  const Texts entries = visibleDeviceEntries(variable->second);
  if (deviceCount > 0 && entries.size() <= deviceCount) return std::nullopt;
  Finding finding{.id = "visible-devices",
                  .severity = deviceCount == 0 ? Severity::fault : Severity::warning,
                  .summary = visibleDevices + " is empty, which hides every GPU",
                  .seen = {describeVariable(visibleDevices, variable->second),
                           fmt::format("the driver counts {}", counted(deviceCount, "GPU"))},
                  .fix = adviceFor(variable->second, entries.empty() ? "" : entries[deviceCount])};
  if (deviceCount > 0 && namesMigInstance(entries.front()) && namesMigInstance(entries[deviceCount])) {
    finding.id = "several-mig-instances";
    finding.summary = fmt::format("{} names {} devices, but CUDA takes one MIG instance and has left out entry {}",
                                  visibleDevices, entries.size(), deviceCount + 1);
    finding.fix = "Start one process for each instance.";
  } else if (!entries.empty()) {
    finding.summary = fmt::format("{} entry {} ({}) names no usable GPU", visibleDevices, deviceCount + 1,
                                  inQuotes(entries[deviceCount]));
    if (entries.size() > deviceCount + 1) finding.summary += ", which hides all after it";
  }
  return finding;
}

MaybeFinding hiddenByVisibleDevices(const Evidence& evidence, std::size_t deviceCount) {
  MaybeFinding finding = checkVisibleDevices(evidence.system.variables, deviceCount);
  const Texts entries = visibleDeviceEntries(variableOf(evidence.system, visibleDevices).value_or(""));
  if (!finding || finding->id != "visible-devices" || entries.empty()) return finding;

  const std::string& entry = entries[deviceCount];
  const bool isWellFormed = isOrdinal(entry) || hasUuidPrefix(entry);
  // No value would find a GPU there.
  if (deviceCount == 0 && isWellFormed && isContainerWithoutNodes(evidence.system)) return std::nullopt;
  if (namesPresentGpu(entry, evidence)) {
    if (deviceCount == 0) return std::nullopt;
    finding->summary = fmt::format("{} entry {} ({}) names a GPU that is there, but CUDA has left it out",
                                   visibleDevices, deviceCount + 1, inQuotes(entry));
    finding->fix = "Name each GPU once. " + lookInLog(evidence, driverLines) + " if no other entry names it.";
  } else if (const auto count = countReachableGpus(evidence); count && isOrdinal(entry)) {
    addGpusThatExist(*finding, evidence, *count);
  }
  return finding;
}

std::optional<Finding> checkRejectedVariables(const std::map<std::string, std::string>& variables) {
  const auto order = variables.find(deviceOrder);
  if (order != variables.end() && order->second != "PCI_BUS_ID" && order->second != "FASTEST_FIRST") {
    return Finding{.id = "device-order",
                   .summary = fmt::format("{} is {}, which the driver rejects", deviceOrder, inQuotes(order->second)),
                   .seen = {describeVariable(deviceOrder, order->second)},
                   .fix = "Set it to PCI_BUS_ID or FASTEST_FIRST, or unset it."};
  }
  const auto visible = variables.find(visibleDevices);
  if (visible == variables.end()) return std::nullopt;
  std::set<std::string> named;
  for (const std::string& entry : visibleDeviceEntries(visible->second)) {
    if (named.insert(gpuNamedBy(entry)).second) continue;
    return Finding{
        .id = "repeated-device",
        .summary = fmt::format("{} repeats the entry {}, which the driver rejects", visibleDevices, inQuotes(entry)),
        .seen = {describeVariable(visibleDevices, visible->second)},
        .fix = "List each GPU once."};
  }
  return std::nullopt;
}

}  // namespace cuquery
