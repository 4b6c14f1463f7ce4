#include "system/rdma_ports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "system/file.hpp"
#include "system/linux/sysfs.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

std::string contentsOf(const Path& file) {
  if (auto text = readSystemFile(file)) return *text;
  throw Error(Status::unavailable, Cause::callFailed, fmt::format("{} cannot be read", file.text()));
}

std::vector<Path> portsUp() {
  std::vector<Path> ports;
  for (const std::string& device : entriesOf(rdmaDirectory)) {
    const Path directory = Path(rdmaDirectory) / device / "ports";
    for (const std::string& number : entriesOf(directory)) {
      const Path port = directory / number;
      // As in "4: ACTIVE" and "5: LinkUp".
      if (contentsOf(port / "state").starts_with("4:") && contentsOf(port / "phys_state").starts_with("5:")) {
        ports.push_back(port);
      }
    }
  }
  return ports;
}

/// From "400 Gb/sec (4X NDR)" or "2.5 Gb/sec (1X SDR)".
std::int64_t rateOf(const Path& port) {
  constexpr double bitsPerGigabit = 1e9, mostGigabits = 1e6;
  const std::string text = contentsOf(port / "rate");
  double gigabits = -1;
  std::from_chars(text.data(), text.data() + text.size(), gigabits);
  if (gigabits >= 0 && gigabits < mostGigabits) return std::llround(gigabits * bitsPerGigabit);
  throw Error(Status::unavailable, Cause::implausible, fmt::format("{} has no rate", port.text()));
}

}  // namespace

Value countOfRdmaPortsUp() try { return std::ssize(portsUp()); } catch (const Error& error) {
  return Unavailable::from(error);
}

Value rateOfSlowestRdmaPort() try {
  Integers rates;
  for (const Path& port : portsUp()) rates.push_back(rateOf(port));
  if (rates.empty()) return Unavailable{"no RDMA port is up", Cause::notApplicable};
  return std::ranges::min(rates);
} catch (const Error& error) {
  return Unavailable::from(error);
}

}  // namespace cuquery
