#include "driver/fingerprint.hpp"

#include <fmt/format.h>

#include <set>

#include "base/activity.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "driver/cuda_device.hpp"
#include "driver/system.hpp"

namespace cuquery {
namespace {

/// Whether something stands between a program and the GPU that files would not reveal.
bool isInterposed() {
  for (const char* variable : {"LD_PRELOAD", "LD_AUDIT", "CUDA_INJECTION64_PATH", "CUDA_MPS_PIPE_DIRECTORY"}) {
    if (!environmentValue(variable).empty()) return true;
  }
  return !readSystemFile("/etc/ld.so.preload").value_or("").empty() || pathExists("/tmp/nvidia-mps/control") ||
         migInstanceCount() > 0;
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
  std::string evidence = fileIdentity("/etc/ld.so.cache");
  for (const std::string& directory : librarySearchPath()) {
    evidence += fmt::format("\n{} {}", directory, fileIdentity(directory + "/libcuda.so.1"));
    const std::string variants = directory + "/glibc-hwcaps";
    for (const std::string& variant : entriesOf(variants)) {
      evidence += fileIdentity(fmt::format("{}/{}/libcuda.so.1", variants, variant));
    }
  }
  return evidence;
}

}  // namespace

std::string fileIdentity(const std::string& path) {
  const auto file = File::tryOpen(path, O_PATH);
  if (!file) return "none";
  const struct stat status = file->status();
  return fmt::format("{}:{}:{}:{}.{}", status.st_dev, status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

std::optional<std::string> machineFingerprint() {
  const auto boot = readSystemFile("/proc/sys/kernel/random/boot_id");
  const auto module = kernelModuleVersion();
  if (!boot || !module || isInterposed()) return std::nullopt;
  const auto gpus = gpuEvidence();
  if (!gpus) return std::nullopt;

  std::string evidence = fmt::format("{}\n{}\n{} {}\n{}\n{}\n", *boot, *module, CUQUERY_VERSION,
                                     fileIdentity("/proc/self/exe"), *gpus, loaderEvidence());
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

bool variablesLeaveEveryGpu() {
  const auto variables = cudaVariables();
  const auto order = variables.find("CUDA_DEVICE_ORDER");
  const bool hasValidOrder =
      order == variables.end() || order->second == "PCI_BUS_ID" || order->second == "FASTEST_FIRST";
  return hasValidOrder && !variables.contains("CUDA_VISIBLE_DEVICES");
}

std::optional<std::string> libraryThatWouldStart() {
  for (const DeviceNode& node : deviceNodes()) {
    if (!node.isOfGpu() && node.access != DeviceNode::Access::granted) return std::nullopt;
  }
  // The stub fails here. A library that is named after another version than the module's would fail in cuInit.
  if (std::holds_alternative<Unavailable>(cudaDriverVersion())) return std::nullopt;
  const std::string path = std::get<std::string>(libcudaPath());
  const std::string file = resolvedPath(path).filename();
  const bool fitsModule = file == "libcuda.so.1" || file == "libcuda.so." + kernelModuleVersion().value_or("");
  return fitsModule ? std::optional(path) : std::nullopt;
}

}  // namespace cuquery
