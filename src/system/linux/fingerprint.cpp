#include "system/fingerprint.hpp"

#include <fmt/format.h>

#include <set>

#include "base/activity.hpp"
#include "base/text.hpp"
#include "system/file.hpp"
#include "system/kernel_driver.hpp"
#include "system/paths.hpp"
#include "system/process.hpp"

namespace cuquery {
namespace {

/// Whether something stands between a program and the GPU that files would not reveal.
bool isInterposed() {
  for (const char* variable : {"LD_PRELOAD", "LD_AUDIT", "CUDA_INJECTION64_PATH"}) {
    if (!environmentValue(variable).empty()) return true;
  }
  return !readSystemFile("/etc/ld.so.preload").value_or("").empty() || usesMps() || migInstanceCount() > 0;
}

std::string_view lineStarting(std::string_view text, std::string_view label) {
  for (std::string_view line : split(text, "\n")) {
    if (consume(line, label)) return trimmed(line);
  }
  return {};
}

std::optional<std::string> gpuEvidence() {
  const std::string directory = "/proc/driver/nvidia/gpus";
  std::string evidence;
  std::set<std::string> models;
  for (const std::string& address : entriesOf(directory)) {
    announceActivity("a read of /proc/driver/nvidia");
    const std::string information = readSystemFile(fmt::format("{}/{}/information", directory, address)).value_or("");
    const std::string_view uuid = lineStarting(information, "GPU UUID:");
    const auto pciId = readSystemFile(fmt::format("/sys/bus/pci/drivers/nvidia/{}/device", address));
    // The module prints question marks for a GPU that it has not started or has lost.
    if (uuid.empty() || uuid.find('?') != std::string_view::npos || !pciId) return std::nullopt;
    models.insert(fmt::format("{} {}", lineStarting(information, "Model:"), *pciId));
    evidence += fmt::format("{} {} {} {}\n", address, uuid, lineStarting(information, "Device Minor:"),
                            lineStarting(information, "GPU Excluded:"));
  }
  return models.size() == 1 ? std::optional(evidence + *models.begin()) : std::nullopt;
}

/// All that decides which libcuda the loader picks. Loading it to find out would double the time of a call.
std::string loaderEvidence() {
  std::string evidence = fileVersion("/etc/ld.so.cache");
  for (const std::string& directory : librarySearchPath()) {
    evidence += fmt::format("\n{} {}", directory, fileVersion(directory + "/libcuda.so.1"));
    const std::string variants = directory + "/glibc-hwcaps";
    for (const std::string& variant : entriesOf(variants)) {
      evidence += fileVersion(fmt::format("{}/{}/libcuda.so.1", variants, variant));
    }
  }
  return evidence;
}

}  // namespace

std::optional<std::string> bootId() { return readSystemFile("/proc/sys/kernel/random/boot_id"); }

std::optional<std::string> machineFingerprint() {
  const auto boot = bootId();
  const auto module = kernelModuleVersion();
  if (!boot || !module || isInterposed()) return std::nullopt;
  const auto gpus = gpuEvidence();
  if (!gpus) return std::nullopt;

  std::string evidence = fmt::format("{}\n{}\n{} {}\n{}\n{}\n", *boot, *module, CUQUERY_VERSION,
                                     fileVersion(resolvedPath("/proc/self/exe")), *gpus, loaderEvidence());
  // On Thor, a parameter of the module can switch SMs off.
  evidence += readSystemFile("/proc/driver/nvidia/params").value_or("");
  const std::string parameters = "/sys/module/nvidia/parameters/";
  for (const std::string& name : entriesOf(parameters)) {
    evidence += fmt::format("{}={}", name, readSystemFile(parameters + name).value_or(""));
  }
  for (const DeviceNode& node : deviceNodes()) {
    evidence += fmt::format("{} {}\n", node.path, static_cast<int>(node.access));
  }
  for (const auto& [name, value] : cudaVariables()) evidence += fmt::format("{}={}{}", name, value, '\0');
  // Only a hash leaves here, since variables such as NVIDIA_API_KEY are secrets.
  return fmt::format("{:016x}", std::hash<std::string>{}(evidence));
}

bool wouldStart(const std::string& libcudaPath) {
  for (const DeviceNode& node : deviceNodes()) {
    if (!node.isOfGpu() && node.access != DeviceNode::Access::granted) return false;
  }
  // A library that is named after another version than the module's would fail in cuInit.
  const std::string file = resolvedPath(libcudaPath).name();
  return file == "libcuda.so.1" || file == "libcuda.so." + kernelModuleVersion().value_or("");
}

}  // namespace cuquery
