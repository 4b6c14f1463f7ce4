#include "cli/machines.hpp"

#include <fmt/format.h>

#include <set>

#include "cli/live_machine.hpp"
#include "diagnose/diagnosis.hpp"

namespace cuquery {
namespace {

/// Every visible file of a directory counts: skipping one could let a broken host pass.
std::deque<std::string> snapshotFiles(const std::vector<std::string>& paths) {
  std::deque<std::string> files;
  for (const std::string& path : paths) {
    if (!isDirectory(path)) {
      files.push_back(path);
      continue;
    }
    auto names = listDirectory(path);
    if (!names) throw fileError("read", path);
    std::erase_if(*names, [](const std::string& name) { return name.starts_with('.'); });
    if (names->empty()) throw usageError(fmt::format("{} holds no snapshot", path));
    for (const std::string& name : *names) files.push_back(pathIn(path, name));
  }
  return files;
}

void keepSelected(Machine& machine, const Selection& selection) {
  machine.devices = selection.pick(std::move(machine.devices));
  std::set<std::int64_t> ordinals;
  for (const Record& device : machine.devices) ordinals.insert(device.at("index").as<std::int64_t>());
  std::erase_if(machine.peers, [&](const Record& link) {
    return !ordinals.contains(link.at("from").as<std::int64_t>()) ||
           !ordinals.contains(link.at("to").as<std::int64_t>());
  });
}

}  // namespace

Selection selectionOf(const Session& session) { return Selection(session.arguments.values(option::device)); }

Machines::Machines(Session& session, Request request, const std::vector<std::string>& snapshotPaths)
    : session_(session), request_(std::move(request)), files_(snapshotFiles(snapshotPaths)) {
  if (session.arguments.has(option::live)) request_.mayUseRemembered = false;
  if (files_.empty()) {
    ahead_.push_back(askThisMachine(request_, session.timeout()));
    return;
  }
  while (ahead_.size() < 2) {
    std::optional<Machine> machine = readSnapshot();
    if (!machine) break;
    ahead_.push_back(std::move(*machine));
  }
  isCluster_ = ahead_.size() > 1 || isDirectory(snapshotPaths.front());
}

std::optional<Machine> Machines::readSnapshot() {
  for (;;) {
    if (auto machine = reader_ ? reader_->next() : std::nullopt) return machine;
    if (files_.empty()) return std::nullopt;
    reader_ = std::make_unique<SnapshotReader>(File::input(files_.front()), request_);
    files_.pop_front();
  }
}

std::optional<Machine> Machines::next() {
  std::optional<Machine> machine = ahead_.empty() ? readSnapshot() : std::move(ahead_.front());
  if (!ahead_.empty()) ahead_.pop_front();
  if (!machine || machine->error || !request_.needsDevices) return machine;
  if (machine->source.empty() && !request_.explainsItself) {
    if (const auto hidden = checkVisibleDevices(cudaVariables(), machine->devices.size())) {
      session_.warn(hidden->summary);
    }
  }
  try {
    keepSelected(*machine, request_.selection);
  } catch (const Error& error) {
    if (!isCluster_) throw;
    machine->devices.clear();
    machine->error = error;
  }
  return machine;
}

std::vector<Error> Machines::failuresOf(const Machine& machine) const {
  std::vector<Error> failures;
  const auto add = [&](const std::string& subject, const std::optional<Error>& error) {
    if (!error) return;
    const std::string host = isCluster_ ? nameOf(machine) + ": " : "";
    failures.emplace_back(error->status, host + subject + error->what(), error->hint, error->driverError);
  };
  add("", machine.error);
  for (const Record& device : machine.devices) add(fmt::format("GPU {}: ", device.at("index").text()), device.error);
  const auto brokenLink =
      std::ranges::find_if(machine.peers, [](const Record& link) { return link.error.has_value(); });
  if (brokenLink != machine.peers.end()) {
    add(fmt::format("GPU {} to GPU {}: ", brokenLink->at("from").text(), brokenLink->at("to").text()),
        brokenLink->error);
  }
  if (machine.nvml && machine.nvml->brokeDown()) add("NVML: ", machine.nvml->error);
  return failures;
}

std::optional<Machine> Machines::nextReported() {
  std::optional<Machine> machine = next();
  if (!machine) return machine;
  if (machine->error && !isCluster_) {
    session_.describeHost(machine->host);
    throw Error(*machine->error);
  }
  for (const Error& failure : failuresOf(*machine)) session_.report(failure);
  return machine;
}

std::optional<Machine> Machines::nextHealthy() {
  std::optional<Machine> machine = next();
  if (!machine) return machine;
  if (const auto failures = failuresOf(*machine); !failures.empty()) throw Error(failures.front());
  return machine;
}

Machines& Machines::requireOne() {
  if (ahead_.size() > 1) throw usageError("this command takes the snapshot of one host, and was given several");
  isCluster_ = false;
  return *this;
}

std::string Machines::nameOf(const Machine& machine) {
  return machine.host.get<std::string>("hostname").value_or(machine.source);
}

}  // namespace cuquery
