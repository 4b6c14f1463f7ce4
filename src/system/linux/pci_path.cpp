#include "system/pci_path.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "system/file.hpp"
#include "system/linux/sysfs.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

/// From "16.0 GT/s PCIe", "8 GT/s" or "Unknown".
int generationIn(const Path& file) {
  constexpr std::int64_t wholeRates[] = {2, 5, 8, 16, 32, 64};
  const std::string text = readSystemFile(file).value_or("");
  const auto* rate = std::ranges::find(wholeRates, parseNatural(text.substr(0, text.find_first_of(". "))));
  return rate != std::end(wholeRates) ? static_cast<int>(rate - std::begin(wholeRates)) + 1 : 0;
}

/// No real port is wider than 16 lanes. QEMU's claim 32, and one that does not know says 63 or 255.
int widthIn(const Path& file) {
  constexpr std::int64_t widest = 16;
  const std::int64_t width = parseNatural(readSystemFile(file).value_or("")).value_or(0);
  return width <= widest ? static_cast<int>(width) : 0;
}

/// A bridge is named by its address, and the root of the bus as in pci0000:00.
bool isDevice(const Path& directory) { return std::ranges::count(directory.name(), ':') == 2; }

/// Each line of these files is a kind of error with its count.
std::optional<std::int64_t> uncorrectableErrorsIn(const Path& device) {
  std::optional<std::int64_t> errors;
  for (const char* file : {"aer_dev_fatal", "aer_dev_nonfatal"}) {
    const std::string counts = readSystemFile(device / file).value_or("");
    std::int64_t ofFile = 0;
    for (std::string_view line : split(counts, "\n")) {
      const std::int64_t count =
          std::min<std::int64_t>(parseNatural(line.substr(line.rfind(' ') + 1)).value_or(0), INT32_MAX);
      if (line.starts_with("TOTAL_ERR")) ofFile += count;
      // Software causes those when it probes for what is not there.
      if (line.starts_with("UnsupReq ")) ofFile -= count;
    }
    if (!counts.empty()) errors = errors.value_or(0) + std::max<std::int64_t>(ofFile, 0);
  }
  return errors;
}

}  // namespace

std::vector<PciePort> portsAbove(const std::string& pciAddress) {
  std::vector<PciePort> ports;
  for (Path bridge = gpuDirectory(pciAddress).parent(); isDevice(bridge); bridge = bridge.parent()) {
    ports.push_back({.generation = generationIn(bridge / "current_link_speed"),
                     .width = widthIn(bridge / "current_link_width"),
                     .maxGeneration = generationIn(bridge / "max_link_speed"),
                     .maxWidth = widthIn(bridge / "max_link_width")});
  }
  return ports;
}

BusErrors uncorrectableErrorsOf(const std::string& pciAddress) {
  const Path gpu = gpuDirectory(pciAddress);
  if (gpu.empty()) return {};
  BusErrors errors{.ofGpu = uncorrectableErrorsIn(gpu)};
  for (Path bridge = gpu.parent(); isDevice(bridge); bridge = bridge.parent()) {
    errors.above += uncorrectableErrorsIn(bridge).value_or(0);
  }
  return errors;
}

std::optional<bool> isExternal(const std::string& pciAddress) {
  const Path gpu = gpuDirectory(pciAddress);
  if (gpu.empty()) return std::nullopt;
  for (Path device = gpu; isDevice(device); device = device.parent()) {
    if (readSystemFile(device / "removable") == "removable") return true;
  }
  return false;
}

}  // namespace cuquery
