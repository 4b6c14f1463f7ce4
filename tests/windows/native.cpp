// What only the Windows program does. These tests run on Linux, and drive it under Wine.
#include <fmt/format.h>

#include "support/binaries.hpp"
#include "support/sandbox.hpp"

namespace {

const std::string program = "$BUILD/../cuquery.exe";

/// Waits until no process of this sandbox's Wine has that word among its arguments.
const std::string awaitWorkers = R"sh(
  for attempt in {1..100}; do
    for id in $(pgrep -f -- --as-worker); do grep -qs "$WINEPREFIX" /proc/$id/environ && sleep 0.1 && continue 2; done
    exit 0
  done
  exit 1)sh";

}  // namespace

TEST_CASE("the program needs only the system's own libraries") {
  CHECK(Sandbox().output("x86_64-w64-mingw32-objdump -p " + program + " | sed -n 's/.*DLL Name: //p'") ==
        "KERNEL32.dll\nmsvcrt.dll\n");
}

TEST_CASE("the driver is loaded only from System32") {
  Sandbox box;
  box.output("cp " + program + " $BUILD/fake/*/*.dll .");
  box.removeLibrary("libcuda.so.1");
  const Run run = box.run("WINEPATH=Z:$PWD wine-run ./cuquery.exe doctor");
  CHECK(run.status == 3);
  CHECK(run.out == Has{"system32/nvcuda.dll is not there"});
  CHECK(run.out == Has{"No NVIDIA driver is installed"});
  box.write("lib/libcuda.so.1", "damaged");
  CHECK(box.run("cuquery doctor").out == Has{"nvcuda.dll was found, but"});
}

TEST_CASE("a crash is named") {
  CHECK(Sandbox().run("FAKE_FAULTS=cuInit=crash cuquery list").err == Has{"crashed in cuInit (Access violation)"});
}

TEST_CASE("a worker that hangs ends with the program, after Ctrl-C, a kill or the deadline") {
  Sandbox box;
  box.variables["FAKE_FAULTS"] = "cuInit=hang";
  for (const char* signal : {"INT", "KILL"}) {
    CHECK(box.status(fmt::format(R"sh(
      set -m; rm -f calls
      FAKE_LOG=calls cuquery attr memory & parent=$!
      until grep -qs cuInit calls; do sleep 0.05; done
      pgrep -f -- --as-worker && kill -{} $parent || exit 1
      wait $parent && exit 1)sh",
                                 signal) +
                     awaitWorkers) == 0);
  }
  CHECK(box.status("cuquery list --timeout 1; [ $? = 5 ] || exit 1" + awaitWorkers) == 0);
}

TEST_CASE("a copy named deviceQuery.exe prints Windows' text") {
  Sandbox box;
  const std::string text = box.output("cp " + program + " DeviceQuery.exe; wine-run ./DeviceQuery.exe -noprompt");
  CHECK(text == Has{"DeviceQuery.exe Starting..."});
  CHECK(text == Has{"  CUDA Device Driver Mode (TCC or WDDM):         WDDM (Windows Display Driver Model)\n"});
  CHECK(text.ends_with("Result = PASS\n"));
}

TEST_CASE("the LUID is the driver's, and what Windows lacks has a cause") {
  Sandbox box;
  Json machine = h100With({{"luid", 0xC3F1}});
  box.setMachine(machine);
  const Json shown = box.json("cuquery show --json");
  CHECK(shown["host"]["os"] == "windows");
  CHECK(shown["devices"][0]["luid"] == "f1c3000000000000");
  CHECK(shown["devices"][0]["luidDeviceNodeMask"] == 1);
  for (const char* name : {"cpuAffinity", "nearestNics", "xids"}) {
    CHECK(shown["devices"][0]["unavailable"][name].get<std::string>() == Has{"Windows"});
  }
  machine["devices"][0]["attributes"]["35"] = 1;
  box.setMachine(machine);
  CHECK(box.run("FAKE_FAULTS=cuDeviceGetLuid=crash cuquery attr luid").err == Has{"under TCC"});
}

TEST_CASE("paths may have backslashes, wildcards, any letters and any length") {
  Sandbox box;
  const std::string deep = "größe 日本語/" + std::string(150, 'a') + '/' + std::string(150, 'b');
  box.write(deep + "/k[1].fatbin", kernelFixture("load/sm_90.fatbin"));
  box.write("größe 日本語/tests/old.fatbin", kernelFixture("load/sm_80.fatbin"));
  const auto filesOf = [&](const std::string& arguments) {
    return box.output("cuquery compat " + arguments + " --json | jq -r .files[].file");
  };
  CHECK(filesOf(R"('größe 日本語\' --exclude 'TESTS\')") == deep + "/k[1].fatbin\n");
  CHECK(filesOf(R"('gr*\A*\b?*\k[1].FAT*')") == deep + "/k[1].fatbin\n");
  CHECK(filesOf(R"('größe 日本語"' --exclude tests)") == deep + "/k[1].fatbin\n");
  CHECK(filesOf(R"('~\gr*\a*')") == "Z:" + box.path(deep) + "/k[1].fatbin\n");
  CHECK(box.run(R"(cuquery kernel 'größe 日本語\*.cubin')").err == Has{"cannot open größe 日本語/*.cubin"});

  box.output("mkdir nœuds; cuquery snapshot >nœuds/a.json; jq '.host.hostname = \"b\"' nœuds/a.json >nœuds/b.json");
  CHECK(box.status(R"(cuquery check --hosts 2 --from 'nœuds\*.json' 'cc>=9')") == 0);
}

TEST_CASE("a link to a directory adds nothing, also where it leads in a circle") {
  Sandbox box;
  box.write("tree/new/k.fatbin", kernelFixture("load/sm_90.fatbin"));
  box.write("tree/old/k.fatbin", kernelFixture("load/sm_80.fatbin"));
  box.output("ln -s old tree/alias; ln -s .. tree/new/loop");
  CHECK(box.output("cuquery compat tree --exclude old --csv --no-header -o file") == "tree/new/k.fatbin\n");
}

TEST_CASE("a console gets colour, its own width and characters that no code page has") {
  Sandbox box;
  const std::string screen = box.output("script -qc 'stty cols 100 rows 40; cuquery bench; cuquery list' /dev/null");
  CHECK(screen == Has{"██████████████··"});
  CHECK(screen == Has{"[32m"});
  CHECK(screen == Has{"PCI"});  // At 80 columns it is left out.
  CHECK(box.output("cuquery bench") != Has{"\x1b"});
  CHECK(box.output("cuquery bench") != Has{"\r"});
}

TEST_CASE("pip's site for the user hides that of Python itself") {
  Sandbox box;
  box.write("Python312/python.exe", windowsLibrary(".rdata", "nothing"));
  box.write("Python312/python312.dll", windowsLibrary(".rdata", "nothing"));
  box.write("Python312/Lib/site-packages/torch/version.py", "cuda = '12.6'\r\n");
  box.write("roaming/Python/Python312/site-packages/torch/version.py", "cuda = None\r\n");
  CHECK(box.status(R"(cuquery doctor 'Python312\python.exe')") == 0);
  CHECK(box.run(R"(APPDATA=Z:$PWD/roaming cuquery doctor 'Python312\python.exe')").out == Has{"will use only the CPU"});
}

TEST_CASE("a tenant has its program's name and its user's") {
  Sandbox box;
  // Wine numbers its processes from 32 in steps of four, and cuquery's own are among these.
  Json processes = Json::array();
  for (int id = 32; id < 200; id += 4) processes.insert(processes.end(), {id, 1 << 20});
  box.setMachine(h100With({{"nvml", {{"nvmlDeviceGetComputeRunningProcesses_v3", processes}}}}));
  const std::string user = linesOf(box.output("id -un")).at(0);
  CHECK(box.output("cuquery list | grep cuquery.exe") == Has{" " + user + " "});
}

TEST_CASE("the habits of cmd.exe get an answer") {
  Sandbox box;
  CHECK(box.output("cuquery check '/?'") == box.output("cuquery check --help"));
  CHECK(box.run("cuquery check \"'memory\"").err == Has{"use double quotes"});
}

TEST_CASE("a report names no user") {
  Sandbox box;
  const std::string report =
      box.output(R"(CUDA_PATH='D:\Users\Some One\cuda' cuda_home="$USERPROFILE/x" cuquery doctor)");
  CHECK(report == Has{R"(CUDA_PATH='D:\Users\<user>\cuda')"});
  CHECK(report == Has{"CUDA_HOME='~/x'"});
}
