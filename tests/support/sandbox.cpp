#include "support/sandbox.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace fs = std::filesystem;

namespace {

fs::path buildDirectory() {
  return testsWindows() ? std::getenv("CUQUERY_WINDOWS_TESTS") : fs::canonical("/proc/self/exe").parent_path();
}

std::string shellQuoted(const std::string& text) {
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

/// A sandbox holds each fake in `lib` under its name on Linux. Under Wine, System32 has a link to that.
struct FakeLibrary {
  std::string folder;
  std::string onLinux;
  std::string onWindows;
};

const FakeLibrary fakeCuda{"fake/cuda", "libcuda.so.1", "nvcuda.dll"};
const FakeLibrary fakeNvml{"fake/nvml", "libnvidia-ml.so.1", "nvml.dll"};

}  // namespace

bool testsWindows() { return std::getenv("CUQUERY_WINDOWS_TESTS") != nullptr; }

Sandbox::Sandbox(const std::string& machine) : directory_(fs::temp_directory_path() / "cuquery-test-XXXXXX") {
  REQUIRE(mkdtemp(directory_.data()) != nullptr);
  setMachine(recording(machine));
  fs::create_directory(path("lib"));
  for (const FakeLibrary& library : {fakeCuda, fakeNvml}) {
    const fs::path built = buildDirectory() / library.folder / (testsWindows() ? library.onWindows : library.onLinux);
    fs::create_symlink(built, path("lib/" + library.onLinux));
  }
  variables = {{"HOME", directory_},
               {"PATH", fmt::format("{}/bin:{}", buildDirectory().string(), std::getenv("PATH"))},
               {"LD_LIBRARY_PATH", path("lib")},
               {"FAKE_MACHINE", path("machine.json")},
               {"FAKE_NVML", nvmlPathOf(machine)},
               {"DATA", dataPath("")},
               {"KERNELS", dataPath("kernels")},
               {"SOURCE", fs::current_path()},
               {"BUILD", buildDirectory()}};
  // A worker has no standard error, so sanitizers report to files.
  for (const char* options : {"ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    variables[options] = "log_path=" + path(".sanitizer");
  }
  if (testsWindows()) startWine();
}

// The prefix lies beside the sandbox, since it has a link to the root of all files.
void Sandbox::startWine() {
  variables["WINEPREFIX"] = directory_ + ".wine";
  variables["SYSTEM32"] = directory_ + ".wine/drive_c/windows/system32";
  variables["USERPROFILE"] = variables["LOCALAPPDATA"] = "Z:" + directory_;
  output("source \"$SOURCE/tests/windows/wine.sh\"; start_wine \"$BUILD/wine_ready.exe\"");
  for (const FakeLibrary& library : {fakeCuda, fakeNvml}) {
    fs::create_symlink(path("lib/" + library.onLinux), fs::path(variables["SYSTEM32"]) / library.onWindows);
  }
}

Sandbox::~Sandbox() {
  if (testsWindows()) {
    const std::string stop =
        "WINEPREFIX=" + shellQuoted(directory_ + ".wine") + " bash -c 'source tests/windows/wine.sh; stop_wine'";
    CHECK(std::system(stop.c_str()) == 0);
  }
  std::error_code ignored;
  fs::remove_all(directory_, ignored);
}

Run Sandbox::run(const std::string& command) {
  // On a host with a GPU, facts of one recording must not be remembered for the next.
  if (!fakeSystem_ && !realDriver_) variables["CUDA_TEST_RUN"] = std::to_string(++runs_);
  write(".command", (fakeSystem_ ? "source \"$DATA/mount-system.sh\"\n" : "") + command);
  std::string line = fmt::format("cd {} && env -i", shellQuoted(directory_));
  for (const auto& [name, value] : variables) line += fmt::format(" {}={}", name, shellQuoted(value));
  line += fmt::format(" timeout {} {} bash -o pipefail .command </dev/null >.out 2>.err", timeoutSeconds,
                      fakeSystem_ ? "unshare --map-root-user --mount" : "");
  const int result = std::system(line.c_str());
  Run run{WEXITSTATUS(result), readFile(path(".out")), readFile(path(".err"))};
  for (const auto& entry : fs::directory_iterator(directory_)) {
    if (entry.path().stem() == ".sanitizer") FAIL(command, "\n", readFile(entry.path()));
  }
  return run;
}

std::vector<Run> Sandbox::runEach(const Lines& commands, std::size_t atOnce) {
  std::string script = "mkdir -p .runs\n";
  for (std::size_t i = 0; i < commands.size(); ++i) {
    script += fmt::format("{{ ({1}) >.runs/{0}.out 2>.runs/{0}.err; echo $? >.runs/{0}.status; }} &\n", i, commands[i]);
    if ((i + 1) % atOnce == 0) script += "wait\n";
  }
  const Run whole = run(script + "wait");
  REQUIRE_MESSAGE(whole.status == 0, script, whole.err);
  std::vector<Run> runs;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    const std::string stem = path(".runs/" + std::to_string(i));
    runs.push_back({std::stoi(readFile(stem + ".status")), readFile(stem + ".out"), readFile(stem + ".err")});
  }
  return runs;
}

std::string Sandbox::output(const std::string& command) {
  const Run result = run(command);
  REQUIRE_MESSAGE(result.status == 0, command, "\n", result.err);
  return result.out;
}

Lines Sandbox::callsOf(const std::string& command) {
  return linesOf(output("rm -f .calls; FAKE_LOG=.calls " + command + " >/dev/null && cut -d@ -f1 .calls | sort -u"));
}

Lines Sandbox::placesOf(const std::string& command) {
  return linesOf(output(": >.calls; (export FAKE_LOG=.calls; " + command + ") >/dev/null; sort -u .calls"));
}

void Sandbox::write(const std::string& name, const std::string& contents) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  fs::remove(path(name));
  std::ofstream(path(name), std::ios::binary) << contents;
}

void Sandbox::removeLibrary(const std::string& fileName) const {
  write("lib/" + fileName, "");
  if (testsWindows()) fs::remove(path("lib/" + fileName));
}

void Sandbox::removeSymbol(const std::string& symbol) const {
  const std::string library = "lib/" + (symbol.starts_with("nvml") ? fakeNvml : fakeCuda).onLinux;
  std::string bytes = readFile(path(library));
  const std::string stored = symbol + '\0';
  REQUIRE(bytes.find(stored) != std::string::npos);
  // Windows searches the names in their order, which a change of the last letter keeps.
  for (std::size_t place = bytes.find(stored); place != std::string::npos; place = bytes.find(stored, place)) {
    bytes[place + symbol.size() - 1] = '!';
    if (!testsWindows()) break;  // In an ELF file the table of symbols comes first.
  }
  write(library, bytes);
}

void Sandbox::useRealDriver() {
  realDriver_ = true;
  const char* inherited = std::getenv("LD_LIBRARY_PATH");
  variables["LD_LIBRARY_PATH"] = inherited != nullptr ? inherited : "";
}

bool Sandbox::useFakeSystem() {
  if (testsWindows()) return false;
  output("source \"$DATA/create-system.sh\"");
  fakeSystem_ = true;
  if (status("test -e /dev/nvidiactl") == 0) return true;
  skip("this host does not allow user and mount namespaces");
  return false;
}
