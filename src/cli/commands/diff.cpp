#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/difference_rows.hpp"
#include "cli/machines.hpp"
#include "cli/totals.hpp"
#include "compare/comparison.hpp"
#include "fields/field_table.hpp"
#include "fields/peer_fields.hpp"
#include "record/field_names.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

constexpr Option snapshots{.value = "SNAPSHOT...",
                           .help = "Files or directories of snapshots; a single host is compared with this machine",
                           .completes = Completes::files};
constexpr Option all{
    .name = "--all", .shortName = "-a", .help = "Also compare identity and readings, such as UUID and temperature"};

const Field& findDeviceOrLinkField(std::string_view name) {
  consume(name, "peers.");
  const Field* ofLink = findField(allPeerFields(), name);
  return ofLink != nullptr ? *ofLink : findDeviceField(name);
}

/// A single host is compared with this machine. Returns the failures of the files that are no snapshots.
std::vector<Error> addHosts(Comparison& comparison, Session& session, const Texts& paths, bool takesCensus) {
  const Request request{.fields = comparison.fields(),
                        .selection = selectionOf(session),
                        .linkFields = comparison.linkFields(),
                        .purpose = Purpose::gate};
  Machines saved(session, request, paths);
  std::vector<Error> unreadable;
  std::map<std::string, std::string> fileByName;
  while (const auto machine = saved.next()) {
    if (isUnreadable(*machine)) {
      unreadable.push_back(*machine->error);
      continue;
    }
    saved.report(*machine);
    const auto [first, isNewName] = fileByName.try_emplace(nameOf(*machine), machine->source);
    if (takesCensus) {
      std::ignore = saved.isRepeat(*machine, "Both were compared, and its better rates count for the median.");
    } else if (!isNewName && first->second != machine->source) {
      session.warn(fmt::format("{} stands for {}, since {} has that hostname too", first->first, first->second,
                               machine->source));
    }
    comparison.add(*machine, isNewName ? first->first : machine->source);
  }
  if (!saved.isCluster()) comparison.add(*Machines(session, request, {}).nextReported(), "this machine");
  return unreadable;
}

void refuseOneFileAlone(const Texts& paths) {
  const auto isFirst = [&](const std::string& path) {
    const std::optional<FileIdentity> identity = identityIfHardLinked(path);
    if (identity) return identity == identityIfHardLinked(paths.front());
    return pathExists(path) && resolvedPath(path) == resolvedPath(paths.front());
  };
  if (paths.size() < 2 || isDirectory(paths.front()) || !std::ranges::all_of(paths, isFirst)) return;
  throw usageError(fmt::format("nothing was compared: {} and {} are the same file", paths.front(), paths.back()));
}

void run(Session& session) {
  Texts paths = session.arguments.values(snapshots);
  append(paths, session.arguments.values(option::from));
  if (paths.empty()) throw usageError("diff needs a snapshot", "Save one with: cuquery snapshot > node.json");

  const bool takesCensus = std::ranges::any_of(paths, isDirectory);
  Comparison comparison({.named = session.chosenFields(findDeviceOrLinkField),
                         .withVarying = session.arguments.has(all),
                         .takesCensus = takesCensus});
  const std::vector<Error> unreadable = addHosts(comparison, session, paths, takesCensus);
  if (!comparison.comparedAnything()) {
    if (!unreadable.empty()) throw Error(unreadable.front());
    throw usageError("nothing was compared: there is only one machine",
                     "Name its file to compare it with this machine, or two files to compare them with each other.");
  }
  for (const Error& failure : unreadable) session.report(failure);
  if (session.status() == Status::success) refuseOneFileAlone(paths);
  for (const Error& gap : comparison.gaps()) {
    session.warn(gap.what(), gap.hint);
    if (comparison.failsForGaps()) session.setStatus(gap.status);
  }
  if (comparison.foundDifference()) session.setStatus(Status::answerIsNo);

  const auto rowsOf = session.choose<DifferenceRows>({.people = readableRows, .programs = plainRows});
  session.begin({.rowsName = "differences", .columns = differenceFields(), .keepWhole = true});
  for (const Difference& difference : comparison.differences()) {
    for (const Record& row : rowsOf(difference)) session.add(row);
  }
  session.finish({.totals = {{{&total::reference, comparison.referenceHosts()}}},
                  .summary = comparison.summary(session.status())});
}

constexpr const Option* options[] = {&all};
constexpr Example examples[] = {
    {"cuquery diff node.json", "What has changed since the snapshot"},
    {"cuquery diff snapshots/", "The odd ones out in a cluster"},
    {"cuquery diff snapshots/ -o driverVersion,ECCEnabled", "Compare only these fields"},
};

}  // namespace

constexpr Command diffCommand{
    .name = "diff",
    .summary = "Show how machines differ",
    .description =
        "It compares hosts, GPUs and peer links, and exits 1 if any differ. Identical hosts are grouped, and the "
        "others are compared with the largest group. Measured rates may differ by a tenth. The command also fails if "
        "the driver failed on a host, or if there was nothing to compare.",
    .operands = &snapshots,
    .options = options,
    .fields = tableFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
