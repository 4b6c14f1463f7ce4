#include <fmt/format.h>

#include <algorithm>

#include "binary/compatibility.hpp"
#include "cli/commands/commands.hpp"
#include "cli/input_files.hpp"
#include "cli/platforms.hpp"
#include "cli/totals.hpp"
#include "core/names.hpp"

namespace cuquery {
namespace {

constexpr Option files{
    .value = "FILE...", .help = "Binaries, or directories to search for them", .completes = Completes::files};
constexpr Option cuda{
    .name = "--cuda", .value = "VERSION", .help = "Answer for a driver that supports this CUDA version"};
constexpr Option allowPartial{.name = "--allow-partial",
                              .help = "Accept libraries that keep some modules for other GPUs"};

struct Row {
  const std::string& file;
  const Texts& targets;
  const AskedGpu& gpu;
  const Compatibility& result;
};

constexpr Choice verdicts[] = {{int(Verdict::native), "native", Tone::good},
                               {int(Verdict::jit), "jit", Tone::good},
                               {int(Verdict::partial), "partial", Tone::warning},
                               {int(Verdict::uncertain), "uncertain", Tone::warning},
                               {int(Verdict::no), "no", Tone::bad}};

// clang-format off
constexpr Column<Row> columns[] = {
    {{.name = "verdict", .label = "Verdict", .help = "Whether the file has code that runs on the GPU.",
      .type = Type::choice, .choices = verdicts, .shown = Shown::title},
     [](const Row& row) -> Value { return static_cast<int>(row.result.verdict); }},
    {{.name = "file", .label = "File", .help = "The file's path.", .type = Type::text, .shown = Shown::title},
     [](const Row& row) -> Value { return row.file; }},
    {{.name = "hostname", .label = "Host", .heading = "HOST", .help = "The GPU's host, in a cluster.",
      .type = Type::text, .shown = Shown::part},
     [](const Row& row) { return valueOr(row.gpu.hostname, "not a cluster"); }},
    {{.name = "index", .label = "GPU", .help = "The GPU's ordinal.", .shown = Shown::part},
     [](const Row& row) { return valueOr(row.gpu.index, "given by --cc"); }},
    {{.name = "computeCapability", .aliases = "cc", .label = "For", .heading = "CC",
      .help = "The GPU's compute capability.", .type = Type::capability},
     [](const Row& row) -> Value { return row.gpu.platform.gpu.text(); }},
    {{.name = "cudaDriverVersion", .label = "Driver", .help = "The CUDA version that the driver supports.",
      .type = Type::cudaVersion, .shown = Shown::part}, [](const Row& row) {
       const auto& version = row.gpu.platform.cuda;
       return version ? Value(version->cudaNumber()) : Unavailable{"taken to be new enough; --cuda sets it"};
     }},
    {{.name = "reason", .label = "Reason", .help = "Why.", .type = Type::text},
     [](const Row& row) -> Value { return row.result.reason; }},
    {{.name = "targets", .label = "Holds", .help = "Every target that the file has code for.", .type = Type::texts},
     [](const Row& row) -> Value { return row.targets; }},
    {{.name = "modules", .label = "Modules", .help = "How many modules the verdict rests on.", .shown = Shown::part},
     [](const Row& row) -> Value { return static_cast<std::int64_t>(row.result.modules); }},
    {{.name = "modulesWithCode", .label = "With code", .heading = "WITH CODE",
      .help = "How many of them have code for the GPU.", .shown = Shown::part},
     [](const Row& row) -> Value {
       return static_cast<std::int64_t>(row.result.modules) - std::ssize(row.result.missingModules);
     }},
    {{.name = "missingModules", .label = "Missing", .help = "Those that have none, each with its targets.",
      .type = Type::texts, .shown = Shown::part}, [](const Row& row) -> Value { return row.result.missingModules; }},
    {{.name = "fix", .label = "Build with", .help = "The nvcc flag that adds machine code for the GPU.",
      .type = Type::text}, [](const Row& row) { return textIfApplicable(row.result.fix); }},
};
// clang-format on
static_assert(namesAreDistinct(columns));

const FieldList& compatFields() {
  static const FieldList fields = fieldsOf(columns);
  return fields;
}

std::vector<AskedGpu> gpusToJudge(Session& session) {
  const auto version = session.arguments.value(cuda);
  const auto driver = version ? std::optional(Version::parseCuda(*version)) : std::nullopt;
  std::vector<AskedGpu> gpus;
  for (AskedGpu& gpu : askedGpus(session)) {
    if (driver) gpu.platform.cuda = driver;
    // People need one answer for a host's identical GPUs.
    const bool repeats = !gpus.empty() && gpus.back().platform == gpu.platform && gpus.back().hostname == gpu.hostname;
    if (!repeats || !session.format().forPeople) gpus.push_back(std::move(gpu));
  }
  return gpus;
}

void run(Session& session) {
  const std::vector<std::string>& paths = session.arguments.values(files);
  if (paths.empty()) throw usageError("compat needs a file or a directory", "For example: cuquery compat ./app");
  const std::vector<AskedGpu> gpus = gpusToJudge(session);
  const bool isCluster = gpus.front().hostname.has_value();
  const bool isTable = isCluster || session.arguments.has(option::fields) || std::ranges::any_of(paths, isDirectory);
  FieldList digest = shownOnPage(compatFields(), true);
  if (isTable) digest = fieldsNamed(finderOf(compatFields()), {"verdict", "cc", "modules", "modulesWithCode", "file"});
  if (isCluster) digest.insert(digest.begin(), &fieldNamed(compatFields(), "hostname"));
  const FieldList shown = session.columns(compatFields(), digest);

  session.begin({.rowsName = "files", .layout = isTable ? Layout::table : Layout::pages, .columns = shown});
  forEachBinary(session, paths, [&](const std::string& path) {
    DeviceCode code(modulesInFile(path));
    if (aboutFile(path, [&] { return code.isEmpty(); })) return false;
    const Texts targets = code.targets();
    for (const AskedGpu& gpu : gpus) {
      const Compatibility& result = *aboutFile(path, [&] { return &code.on(gpu.platform); });
      const bool accepted =
          result.verdict <= Verdict::jit || (result.verdict == Verdict::partial && session.arguments.has(allowPartial));
      if (!accepted) session.setStatus(Status::answerIsNo);
      session.add(recordOf(Row{path, targets, gpu, result}, shown));
    }
    return true;
  });
  session.finish({.totals = {{{&total::passed, session.status() == Status::success}}}});
}

constexpr const Option* options[] = {&option::capability, &cuda, &allowPartial};
constexpr Example examples[] = {
    {"cuquery compat app", "Will it run on the GPUs here?"},
    {"cuquery compat app --cc 12.0 --cuda 13.0", "Will it run on another GPU and driver?"},
    {"cuquery compat venv/ --allow-partial", "Will everything in a Python environment?"},
};

}  // namespace

constexpr Command compatCommand{
    .name = "compat",
    .summary = "Whether a binary has code that runs on a GPU",
    .description =
        "The verdicts native and jit exit 0; partial, uncertain and no exit 1. A named file without device code exits "
        "2.",
    .operands = &files,
    .options = options,
    .fields = compatFields,
    .examples = examples,
    .run = run,
};

}  // namespace cuquery
