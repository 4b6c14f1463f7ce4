#include <fmt/format.h>

#include "arch/wanted_gpus.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/machines.hpp"
#include "cli/totals.hpp"
#include "fields/capability_fields.hpp"
#include "fields/field_table.hpp"
#include "query/engine.hpp"

namespace cuquery {
namespace {

constexpr Option named{
    .value = "[CAPABILITY...]",
    .help =
        "Capabilities such as 8.6, 86, sm_90a, compute_120, hopper or h100; by default those of this machine's GPUs",
    .completes = Completes::capabilities};
constexpr Option list{.name = "--list", .help = "Use every capability that cuquery knows"};
constexpr Option as{.name = "--as",
                    .value = "SHAPE",
                    .help = "Print the build targets for cmake, torch, nvcc or xla, or one target as sm, int or kokkos",
                    .completes = Completes::shapes};
constexpr Option ptx{.name = "--ptx", .help = "Add PTX, so that every newer GPU can run the build"};
constexpr Option specific{.name = "--specific", .help = "Use architecture-specific targets (sm_90a) where they exist"};
constexpr Option family{.name = "--family", .help = "Use family targets (sm_100f) where they exist"};
constexpr Option lowest{.name = "--lowest", .help = "Keep only the lowest capability"};
constexpr Option highest{.name = "--highest", .help = "Keep only the highest capability"};
constexpr Option toolkit{.name = "--toolkit",
                         .value = "VERSION",
                         .help = "Use only targets that this CUDA toolkit has; a newer GPU then gets PTX"};
constexpr Option fallback{.name = "--fallback",
                          .value = "CAPABILITY",
                          .help = "Use this capability where there is no driver or no GPU, as in an image build",
                          .completes = Completes::capabilities};

WantedGpus ofGpus(Session& session, const Shape& shape) {
  WantedGpus instead = WantedGpus::parse(session.arguments.values(fallback), shape);
  Machines machines(
      session,
      {.fields = {&field::computeCapability}, .selection = selectionOf(session), .purpose = Purpose::kindsOfGpu});
  WantedGpus wanted;
  while (const auto machine = machines.next()) {
    if (machine->error && session.arguments.has(fallback) && !machines.isCluster() && simplyHasNoGpu(*machine)) {
      session.warn(
          fmt::format("{}; using the fallback {}", machine->error->what(), *session.arguments.value(fallback)));
      return instead;
    }
    machines.requireHealthy(*machine);
    for (const Record& device : machine->devices) {
      wanted.gpus.insert({ComputeCapability::parse(device.at(field::computeCapability).as<std::string>())});
    }
  }
  return wanted;
}

WantedGpus wantedGpus(Session& session, const Shape& shape, std::optional<Version> version) {
  if (session.arguments.has(list)) return WantedGpus::all(shape, version);
  if (session.arguments.has(named)) return WantedGpus::parse(session.arguments.values(named), shape);
  return ofGpus(session, shape);
}

std::vector<BuildTarget> chooseTargets(Session& session, const Shape& shape) {
  const Arguments& arguments = session.arguments;
  BuildOptions build{.ptxForHighest = arguments.has(ptx)};
  if (arguments.has(specific)) build.features = FeatureSet::specific;
  if (arguments.has(family)) build.features = FeatureSet::family;
  if (const auto version = arguments.value(toolkit)) build.toolkit = Version::parseCuda(*version);

  WantedGpus::Keep keep = WantedGpus::Keep::all;
  if (arguments.has(lowest)) keep = WantedGpus::Keep::lowest;
  if (arguments.has(highest)) keep = WantedGpus::Keep::highest;
  return wantedGpus(session, shape, build.toolkit).targets(keep, build);
}

/// Without operands, and whenever an option converts them, people want the targets spelled and not described.
Layout layoutFor(const Arguments& arguments) {
  if (arguments.has(option::fields) || (arguments.has(list) && !arguments.has(as))) return Layout::table;
  const bool converts = arguments.has(as) || arguments.has(ptx) || arguments.has(specific) || arguments.has(family) ||
                        arguments.has(toolkit);
  return arguments.has(named) && !converts ? Layout::pages : Layout::verbatim;
}

FieldList digestFor(const Arguments& arguments) {
  if (!arguments.has(list)) return shownOnPage(capabilityFields(), true);
  using namespace capabilityField;
  return {&computeCapability,
          &architecture,
          &cudaCoresPerMultiProcessor,
          &maxThreadsPerMultiProcessor,
          &sharedMemPerMultiprocessor,
          &firstToolkit,
          &lastToolkit,
          &leastDriver};
}

void run(Session& session) {
  const Arguments& arguments = session.arguments;
  arguments.forbid(specific, {&family});
  arguments.forbid(lowest, {&highest});
  arguments.forbid(list, {&named, &option::device, &option::from, &fallback});
  arguments.forbid(named, {&option::device, &option::from, &fallback});
  const auto shapeName = arguments.value(as);
  const Shape& shape = shapeName ? shapeNamed(trimmed(*shapeName)) : plainShape();
  const FieldList columns = session.columns(capabilityFields(), digestFor(arguments));

  const std::vector<BuildTarget> targets = chooseTargets(session, shape);
  const std::string spelling = shape.spelling(targets);
  Ending ending{.verbatim = spelling + "\n"};
  if (shapeName) ending.totals.cells.push_back({&total::spelling, spelling});
  // Flat rows have no place for totals, so each of them holds the spelling.
  const bool addsSpelling = shapeName && !arguments.has(option::fields);
  const FieldList flat = addsSpelling ? unionOf({columns, {&total::spelling}}) : columns;
  const auto shown = session.choose<FieldList>({.people = columns, .programs = flat, .documents = columns});
  session.begin({.rowsName = "capabilities", .layout = layoutFor(arguments), .columns = shown});
  for (const BuildTarget& build : targets) {
    if (build.withMachineCode) session.add(projected(shown, recordOf(build.target, columns), ending.totals));
  }
  session.finish(ending);
}

constexpr const Option* options[] = {&list, &as, &ptx, &specific, &family, &lowest, &highest, &toolkit, &fallback};
constexpr Example examples[] = {
    {"cuquery cc --as cmake --ptx --fallback 8.0", "For CMAKE_CUDA_ARCHITECTURES, also where there is no GPU"},
    {"cuquery cc --as torch --ptx", "For TORCH_CUDA_ARCH_LIST"},
    {"cuquery cc sm_86", "The limits and features of 8.6, with no driver"},
    {"cuquery cc 12.0 --toolkit 12.4 --as nvcc", "The flags with which an older toolkit reaches a newer GPU"},
};

}  // namespace

constexpr Command ccCommand{
    .name = "cc",
    .summary = "Print compute capabilities, or explain one",
    .description =
        "Without arguments it prints the distinct capabilities of this machine's GPUs, in ascending order. With "
        "arguments it describes those, and needs no GPU. The number 8 means 8.0, and 86 means 8.6.",
    .operands = &named,
    .options = options,
    .fields = capabilityFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
