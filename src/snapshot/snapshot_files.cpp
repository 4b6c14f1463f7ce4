#include "snapshot/snapshot_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fields/field_table.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

using Paths = std::vector<SnapshotFiles::Path>;

/// Every visible file counts: skipping one could let a broken host pass.
void addFilesIn(const std::string& directory, Paths& files) {
  std::error_code failure;
  const std::size_t before = files.size();
  for (const Path& entry : sortedEntries(directory, failure)) {
    if (!entry.name().starts_with('.')) files.push_back({entry, true});
  }
  if (failure) throw fileError("read", directory, failure);
  if (files.size() == before) throw Error(Status::badInput, fmt::format("{} holds no snapshot", directory));
}

Paths filesIn(const Texts& paths) {
  Paths files;
  for (const std::string& path : paths) {
    if (isDirectory(path)) {
      addFilesIn(path, files);
    } else {
      files.push_back({path});
    }
  }
  return files;
}

/// A thread that waited on a pipe would keep a command from ending after an error.
bool areWorthThreads(const Paths& files) {
  constexpr std::size_t fewFiles = 8;
  const auto cannotBlock = [](const SnapshotFiles::Path& path) {
    return path.isFromDirectory || (path.name != "-" && kindOf(path.name) == FileKind::regular);
  };
  return files.size() > fewFiles && std::ranges::all_of(files, cannotBlock);
}

/// Only a file that the user named may be a pipe. One that lies in a directory would block for good.
File openFile(const SnapshotFiles::Path& path) {
  if (!path.isFromDirectory) return File::input(path.name);
  File file = File::open(path.name);
  if (file.size()) return file;
  throw Error(Status::badInput, fmt::format("{} is not a regular file", path.name),
              "A directory of snapshots must hold nothing else, apart from hidden files.");
}

}  // namespace

SnapshotFiles::SnapshotFiles(const std::vector<std::string>& paths, const FieldList& fields, FieldList linkFields)
    : files_(filesIn(paths)),
      wanted_(fields, std::move(linkFields)),
      opened_(files_.size(), areWorthThreads(files_), [this](std::size_t index) { return open(files_[index]); }) {}

SnapshotFiles::OpenedFile SnapshotFiles::open(const Path& path) const try {
  OpenedFile file{.rest = std::make_unique<SnapshotReader>(openFile(path), wanted_)};
  file.firstHost = file.rest->next();
  return file;
} catch (const Error& error) {
  return {.firstHost = unreadable(path.name, error)};
}

Machine SnapshotFiles::unreadable(const std::string& path, const Error& error) const {
  if (files_.size() == 1) throw Error(error);
  return {.error = error, .source = path};
}

std::optional<Machine> SnapshotFiles::next() {
  try {
    if (auto machine = reader_ ? reader_->next() : std::nullopt) return machine;
  } catch (const Error& error) {
    return unreadable(std::exchange(reader_, nullptr)->fileName(), error);
  }
  if (opened_.isAtEnd()) return std::nullopt;
  OpenedFile file = opened_.next();
  reader_ = std::move(file.rest);
  return std::move(file.firstHost);  // A file without one is unreadable.
}

bool isUnreadable(const Machine& machine) {
  return machine.error && machine.error->cause == Cause::badInput && machine.host.cells.empty();
}

std::string nameOf(const Machine& machine) {
  return machine.host.get<std::string>(field::hostname).value_or(machine.source);
}

}  // namespace cuquery
