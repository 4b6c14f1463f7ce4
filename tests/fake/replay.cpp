#include "replay.hpp"

#include <atomic>
#include <cstring>
#include <fstream>
#include <set>
#include <sstream>
#include <thread>

#include "latencies.hpp"
#include "system.hpp"

namespace fake {

using namespace std::chrono_literals;

Json documentIn(const char* variable) {
  const char* path = std::getenv(variable);
  return path != nullptr ? Json::parse(std::ifstream(path)) : Json::object();
}

const Json& machine() {
  static const Json recording = documentIn("FAKE_MACHINE");
  return recording;
}

const Json& deviceAt(int ordinal) { return machine().at("devices").at(static_cast<std::size_t>(ordinal)); }

int deviceCount() { return static_cast<int>(machine().at("devices").size()); }

bool hasPeerAccess(int from, int to) {
  static const auto pairs = machine().at("peer_access").get<std::set<std::pair<int, int>>>();
  return pairs.contains({from, to});
}

namespace {

bool hasLogged(const std::string& call) {
  const char* path = std::getenv("FAKE_LOG");
  std::ifstream log(path != nullptr ? path : "");
  for (std::string line; std::getline(log, line);) {
    if (line == call) return true;
  }
  return false;
}

}  // namespace

Json nvmlAnswer(int ordinal, const std::string& key) {
  static const Json real = documentIn("FAKE_NVML");
  const Json& device = deviceAt(ordinal);
  const Json& now = device.contains("later") && hasLogged(device["later"].at("after")) ? device["later"] : device;
  for (const Json* changes : {&now, &device}) {
    if (changes->contains("nvml") && changes->at("nvml").contains(key)) return changes->at("nvml")[key];
  }
  const Json& answers = real.at(now.value("nvml_state", "idle"));
  return answers.contains(key) ? answers[key] : Json();
}

Call enter(std::string_view name, int device, int peer) {
  static std::atomic<bool> isJammed = false;
  const std::string onGpu = std::string(name) + (device < 0 ? "" : "@" + std::to_string(device));
  const std::string onPair = onGpu + (peer < 0 ? "" : "-" + std::to_string(peer));
  if (const char* log = std::getenv("FAKE_LOG")) appendTo(log, onPair + "\n");
  while (isJammed) std::this_thread::sleep_for(1h);
  waitAsRealDriverWould(name);
  const char* faults = std::getenv("FAKE_FAULTS");
  if (faults == nullptr) return {};
  std::istringstream list(faults);
  for (std::string fault; list >> fault;) {
    const std::string call = fault.substr(0, fault.find('='));
    const std::string action = fault.substr(fault.find('=') + 1);
    if (call != name && call != onGpu && call != onPair) continue;
    if (action == "jam") isJammed = true;
    while (action == "hang" || action == "jam") std::this_thread::sleep_for(1h);
    if (action == "crash") crash();
    if (action == "exit") std::_Exit(0);
    if (action == "slow") std::this_thread::sleep_for(3s);
    if (action == "lag") std::this_thread::sleep_for(40ms);
    if (action == "noisy") {
      std::fputs("driver noise\n", stdout);
      std::fflush(stdout);
      std::fputs("driver noise\n", stderr);
    }
    return {static_cast<int>(std::strtol(action.c_str(), nullptr, 10)), action == "nonsense"};
  }
  return {};
}

int giveText(Call call, const std::string& text, char* buffer, std::size_t size) {
  if (call.nonsense) {
    std::memset(buffer, 'X', size);
  } else if (call.error == 0) {
    std::snprintf(buffer, size, "%s", text.c_str());
  }
  return call.error;
}

}  // namespace fake
