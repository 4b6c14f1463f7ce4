// One libFuzzer program for every parser; FUZZ_TARGET names the one to run. scripts/fuzz builds seeds and runs it.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "arch/shapes.hpp"
#include "arch/target.hpp"
#include "binary/compatibility.hpp"
#include "binary/cubin.hpp"
#include "binary/fatbin.hpp"
#include "binary/kernel_fields.hpp"
#include "binary/linkage.hpp"
#include "cli/device_query_text.hpp"
#include "compare/fleet_diff.hpp"
#include "cuquery/device.hpp"
#include "environment/packages.hpp"
#include "fields/field_table.hpp"
#include "fields/peer_fields.hpp"
#include "query/selection.hpp"
#include "record/condition.hpp"
#include "record/table.hpp"
#include "snapshot/snapshot_reader.hpp"

namespace {

using namespace cuquery;

void useModules(std::vector<Module> modules) {
  std::erase_if(modules, [](const Module& module) { return module.images.empty(); });
  const std::string file = "file";
  const Launch launch;
  for (const Module& module : modules) {
    for (const Image& image : module.images) {
      for (const KernelInfo& kernel : kernelsIn(image)) {
        toLine(recordOf(KernelRow{file, module, image, kernel, image.target.capability, launch}, kernelFields()));
      }
    }
  }
  DeviceCode code(std::move(modules));
  if (code.isEmpty()) return;
  for (const Platform& platform :
       {Platform{{9, 0}}, Platform{{8, 7}, Version{13, 0}}, Platform{{12, 0}, Version{12, 0}}}) {
    code.on(platform);
  }
}

/// Only what starts so is given to the reader, which keeps the fuzzer on one parser and out of other files.
void readIfStarting(std::string_view input, std::string_view start) {
  if (input.starts_with(start)) useModules(findModules(Bytes(input), "").value_or(std::vector<Module>{}));
}

bool claimsCubin(std::string_view input) {
  return input.size() > 19 && input.substr(18, 2) == std::string_view("\xBE\0", 2);
}

void snapshot(std::string_view input) {
  File file(memfd_create("snapshot", 0), "snapshot");
  writeAll(file.handle(), input);
  lseek(static_cast<int>(file.handle()), 0, SEEK_SET);
  static const WantedFields wanted(tableFields(), peerFields());
  SnapshotReader reader(std::move(file), wanted);
  FleetDiff diff(tableFields(), peerFields());
  while (const auto machine = reader.next()) {
    for (const Record& device : machine->devices) toText(device);
    deviceQueryText("deviceQuery", *machine);
    diff.add(*machine, "host", "key");
  }
  std::ignore = diff.differences();
}

void condition(std::string_view input) {
  static const Machine machine = *SnapshotReader(File::open("examples/h100.json"), {tableFields(), {}}).next();
  const Conditions conditions =
      parseConditionFile(input, "file", [](std::string_view name) -> const Field& { return deviceField(name); });
  meetsAll(conditions, projected(fieldsTestedBy(conditions), machine.devices.front(), machine.host));
}

void selector(std::string_view input) {
  const Record gpu{{{&field::index, 0}, {&field::uuid, "GPU-52762454-ec35"}, {&field::pciAddress, "0000:00:06.0"}}};
  std::ignore = Selection({std::string(input)}).pick({gpu});
}

void capability(std::string_view input) {
  std::ignore = splitTargetList(input);
  const std::size_t space = std::min(input.find(' '), input.size());
  const auto targets =
      buildTargets(parseKnownTargets(input.substr(0, space)), {.toolkit = Version::parseCuda(input.substr(space))});
  for (const std::string_view shape : shapeNames()) std::ignore = shapeNamed(shape).spelling(targets);
}

void linkage(std::string_view input) {
  if (linkageOf(Bytes(input))) std::ignore = Symbols(Bytes(input)).defines("main");
}

const std::map<std::string, void (*)(std::string_view)> targets{
    {"cubin", [](std::string_view input) { readIfStarting(input, claimsCubin(input) ? ELFMAG : "none"); }},
    {"elf", [](std::string_view input) { readIfStarting(input, claimsCubin(input) ? "none" : ELFMAG); }},
    {"fatbin", [](std::string_view input) { readIfStarting(input, "\x50\xED\x55\xBA"); }},
    {"archive", [](std::string_view input) { readIfStarting(input, "!<arch>\n"); }},
    {"zip", [](std::string_view input) { readIfStarting(input, "PK"); }},
    {"cupy", [](std::string_view input) { readIfStarting(input, "0123"); }},
    {"ptx", [](std::string_view input) { readIfStarting(input, input.starts_with('.') ? "." : "/"); }},
    {"pe", [](std::string_view input) { readIfStarting(input, "MZ"); }},
    {"linkage", linkage},
    {"record", [](std::string_view input) { std::ignore = filesInRecord(input); }},
    {"snapshot", snapshot},
    {"condition", condition},
    {"selector", selector},
    {"capability", capability},
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {  // NOLINT(readability-identifier-naming)
  static const auto target = targets.at(std::getenv("FUZZ_TARGET"));
  try {
    target({data, size});
  } catch (const Error&) {
    return 0;  // A clear error is a right answer; any other exception is a finding.
  }
  return 0;
}
