#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/machines.hpp"
#include "query/field_table.hpp"
#include "query/peer_fields.hpp"

namespace cuquery {
namespace {

void run(Session& session) {
  const FieldList chosen = session.columns(peerFields(), fieldsNamed(finderOf(peerFields()), {"access"}));
  const FieldList columns = linkFieldsWith(chosen);
  const bool isMatrix = session.format().forPeople && chosen.size() == 1 && columns.size() == 3;
  const Machine machine =
      *Machines(session, {.fields = {&tableField("name")}, .selection = selectionOf(session), .linkFields = columns})
           .requireOne()
           .nextReported();
  if (machine.peers.empty() && machine.devices.size() > 1) {
    throw Error(Status::unavailable, fmt::format("{} holds no peer links", machine.source),
                "Save it with 'cuquery snapshot'.");
  }

  session.begin({.rowsName = "peers", .layout = isMatrix ? Layout::matrix : Layout::table, .columns = columns});
  for (const Record& link : machine.peers) session.add(projected(columns, link));
  Ending ending;
  if (isMatrix && !session.arguments.has(option::noHeader)) {
    ending.summary = fmt::format("{}: {}", columns.back()->label, columns.back()->help);
  }
  if (machine.peers.empty()) ending.summary = "There is one GPU, so it has no peers.";
  session.finish(ending);
}

constexpr Example examples[] = {
    {"cuquery peers", "Which GPU can reach which"},
    {"cuquery peers -o nativeAtomics", "The matrix of another field"},
    {"cuquery peers --csv", "Every field of every ordered pair"},
};

}  // namespace

constexpr Command peersCommand{
    .name = "peers",
    .summary = "Which GPUs can reach each other's memory",
    .description = "Text is a matrix; other formats have a row for each ordered pair.",
    .fields = peerFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
