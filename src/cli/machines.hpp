#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "cli/session.hpp"
#include "query/machine.hpp"
#include "query/snapshot_reader.hpp"

namespace cuquery {

/// The machines that a command is about: this one, or the hosts in snapshots, which are read one at a time.
class Machines {
 public:
  /// Follows `--from`, `--live` and `--timeout`.
  Machines(Session& session, Request request)
      : Machines(session, std::move(request), session.arguments.values(option::from)) {}
  Machines(Session& session, Request request, const std::vector<std::string>& snapshotPaths);

  [[nodiscard]] bool isCluster() const { return isCluster_; }

  /// The next host with its selected GPUs, whatever failed.
  std::optional<Machine> next();

  /// The next host, with its failures reported. The failure of the only host is thrown.
  std::optional<Machine> nextReported();

  /// The next host; any failure is thrown.
  std::optional<Machine> nextHealthy();

  /// Each says what it is about: the host in a cluster, the GPU, the link or NVML.
  [[nodiscard]] std::vector<Error> failuresOf(const Machine& machine) const;

  /// Throws if there are several hosts.
  Machines& requireOne();

  /// The host's name, or its file's.
  static std::string nameOf(const Machine& machine);

 private:
  std::optional<Machine> readSnapshot();

  Session& session_;
  Request request_;
  std::deque<std::string> files_;
  std::unique_ptr<SnapshotReader> reader_;
  std::deque<Machine> ahead_;
  bool isCluster_ = false;
};

/// What `-d` selects.
Selection selectionOf(const Session& session);

}  // namespace cuquery
