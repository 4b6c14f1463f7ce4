#include "system/pci_neighbours.hpp"

#include <algorithm>

#include "system/file.hpp"
#include "system/linux/sysfs.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

const Unavailable notOnBus{"the GPU is not in /sys/bus/pci", Cause::notSupported};

/// More is closer: first by the bridges that two devices share, then by their NUMA node.
std::pair<std::ptrdiff_t, bool> closeness(const Path& first, const Path& second) {
  const std::vector<std::string_view> way = first.parts();
  const std::vector<std::string_view> otherWay = second.parts();
  return {std::ranges::mismatch(way, otherWay).in1 - way.begin(),
          readSystemFile(first / "numa_node") == readSystemFile(second / "numa_node")};
}

}  // namespace

Value cpusNear(const std::string& pciAddress) {
  const Path gpu = gpuDirectory(pciAddress);
  if (gpu.empty()) return notOnBus;
  const std::string cpus = readSystemFile(gpu / "local_cpulist").value_or("");
  if (cpus.empty() || cpus.find_first_not_of("0123456789,-") != std::string::npos) {
    return Unavailable{"the kernel names no CPUs for the GPU", Cause::notSupported};
  }
  return cpus;
}

Value nicsNear(const std::string& pciAddress) {
  const Path gpu = gpuDirectory(pciAddress);
  if (gpu.empty()) return notOnBus;
  const Path nics = rdmaDirectory;
  Texts nearest;
  std::pair<std::ptrdiff_t, bool> best;
  for (const std::string& name : entriesOf(nics)) {
    const Path nic = resolvedPath(nics / name / "device");
    if (nic.empty()) continue;  // It is emulated in software.
    const auto score = closeness(gpu, nic);
    if (score > best) nearest.clear();
    best = std::max(best, score);
    if (score == best) nearest.push_back(name);
  }
  return nearest;
}

}  // namespace cuquery
