// What comes from Windows, as the program of either system sees it.
#include <fmt/format.h>

#include "support/binaries.hpp"
#include "support/sandbox.hpp"

namespace {

std::string dll(const std::string& target) {
  return windowsLibrary(".nv_fatb", kernelFixture("load/" + target + ".fatbin"));
}

std::string sharedObject(const std::string& target) {
  return hostElf({{".nv_fatbin", kernelFixture("load/" + target + ".fatbin")}});
}

const std::string site = "venv/Lib/site-packages/";

void addTorch(Sandbox& box, const std::string& version, const std::string& cuda) {
  box.write("venv/pyvenv.cfg", "home = C:\\Python312\r\ninclude-system-site-packages = false\r\n");
  box.write("venv/Scripts/python.exe", windowsLibrary(".rdata", "nothing"));
  box.write(site + "torch/version.py",
            fmt::format("__version__ = '{}'\r\ncuda: Optional[str] = {}\r\n", version, cuda));
  box.write(site + "torch/lib/torch_cpu.dll", windowsLibrary(".rdata", "nothing"));
  std::string record = "torch/version.py,,\r\ntorch/lib/torch_cpu.dll,,\r\n";
  if (cuda != "None") {
    box.write(site + "torch/lib/torch_cuda.dll", dll("sm_90"));
    record += "torch/lib/torch_cuda.dll,,\r\n";
  }
  box.write(site + "torch-" + version + ".dist-info/RECORD", record);
}

const std::string desktop = "published/rtx-2080-super-610-windows";

/// The recorded desktop lists its programs as 1001 to 1019.
Json desktopWith(const Json& answers) {
  Json machine = recording(desktop);
  machine["devices"][0]["nvml"] = answers;
  return machine;
}

Json processesUpTo(int last) {
  Json list = Json::array();
  for (int id = 1001; id <= last; ++id) list.insert(list.end(), {id, -1});
  return list;
}

}  // namespace

TEST_CASE("a file in UTF-16 reads as it does in UTF-8") {
  Sandbox box;
  // The long name makes pairs of surrogates straddle the pieces in which a file is read.
  Json snapshot = box.json("cuquery snapshot");
  std::string name = "é";
  for (int i = 0; i < 9000; ++i) name += "🙂";
  snapshot["host"]["hostname"] = name;
  box.write("node.json", snapshot.dump(2));
  const std::string expected = box.output("cuquery attr hostname name --json --from node.json");
  for (const char* encoding : {"UTF-16LE", "UTF-16BE"}) {
    for (const char* start : {"", " "}) {
      box.output(
          fmt::format(R"(printf '\xEF\xBB\xBF{}' | cat - node.json | sed 's/$/\r/' | iconv -f UTF-8 -t {} >wide.json)",
                      start, encoding));
      CHECK(box.output("cuquery attr hostname name --json --from wide.json") == expected);
    }
    CHECK(box.output("cat wide.json wide.json | cuquery list --from - --json | jq '.devices | length'") == "2\n");
    CHECK(box.run("head -c 1001 wide.json | cuquery list --from -").err == Has{"ends inside a character"});
  }
  CHECK(box.run(R"(printf '\xFF\xFE{\0\x00\xDC' | cuquery list --from -)").err == Has{"not valid UTF-16"});
  CHECK(box.status(R"(printf 'cc>=9\r\n' | iconv -t UTF-16 >needs.txt; cuquery check -f needs.txt)") == 0);
  CHECK(box.status(R"(printf 'cc>=10\r\n' | iconv -t UTF-16 >needs.txt; cuquery check -f needs.txt)") == 1);
}

TEST_CASE("a snapshot gets the text and the advice of the system that it was taken on") {
  Sandbox box("8.6-rtx-3090-x2");
  const std::string line = "Disabled\n  CUDA Device Driver Mode (TCC or WDDM):         ";
  const auto ask = [&](const std::string& faults, const std::string& change, const std::string& command) {
    return box
        .run(fmt::format("FAKE_FAULTS={} cuquery snapshot | jq '{}' | cuquery {} --from -", faults, change, command))
        .out;
  };
  const std::string onWindows = R"(.host.os = "windows")";
  CHECK(ask("", onWindows + " | .devices[].tccDriver = false", "devicequery") ==
        Has{line + "WDDM (Windows Display Driver Model)\n  Device supports Unified"});
  CHECK(ask("", onWindows, "devicequery") != Has{"Peer access"});
  const std::string underTcc = ask("", onWindows + " | .devices[].tccDriver = true", "devicequery");
  CHECK(underTcc == Has{line + "TCC (Tesla Compute Cluster Driver)\n"});
  CHECK(underTcc == Has{"Peer access"});
  CHECK(ask("", R"(.host.os = "linux")", "devicequery") != Has{"WDDM"});
  CHECK(ask("cuInit=999", onWindows, "doctor") == Has{"Event Viewer"});
  CHECK(ask("cuInit=999", "del(.host.os)", "doctor") == Has{"dmesg"});
}

TEST_CASE("a desktop's processes are no tenants, and one that only computes is") {
  Sandbox box(desktop);
  const auto expectTenant = [&](bool hasTenant) {
    CHECK(box.status("cuquery bench") == (hasTenant ? 6 : 0));
    CHECK((box.output("cuquery doctor") == Has{"Other processes"}) == hasTenant);
    CHECK(box.output("cuquery attr processCount") == "19\n");
  };
  expectTenant(false);  // The recording does not say which of them draw.
  box.setMachine(desktopWith({{"nvmlDeviceGetGraphicsRunningProcesses_v3", processesUpTo(1019)}}));
  expectTenant(false);
  CHECK(box.status("FAKE_FAULTS=nvmlDeviceGetGraphicsRunningProcesses_v3=999 cuquery bench") == 6);
  box.setMachine(desktopWith({{"nvmlDeviceGetGraphicsRunningProcesses_v3", processesUpTo(1018)}}));
  expectTenant(true);
  CHECK(box.run("cuquery bench").out == Has{"PID 1019"});
  // A game draws too, and shows by its load.
  box.setMachine(desktopWith({{"nvmlDeviceGetGraphicsRunningProcesses_v3", processesUpTo(1019)},
                              {"nvmlDeviceGetUtilizationRates", {97, 40}}}));
  CHECK(box.run("cuquery bench").out == Has{"its load is 97 %"});
}

TEST_CASE("no kernel comes near the watchdog, even where memory is as slow as the bus") {
  Sandbox box(desktop);
  Json machine = recording(desktop);
  machine["devices"][0]["speed"] = {{"memory", 0.01}, {"clock", 0.05}};
  box.setMachine(machine);
  const Json gpu = box.run("cuquery bench --all-memory --json").json()["devices"][0];
  CHECK_FALSE(gpu.contains("error"));
  CHECK(gpu["verifiedMemory"] > 7'000'000'000);
}

TEST_CASE("the driver model is NVML's") {
  Sandbox box;
  for (const auto& [number, name] : std::map<int, std::string>{{0, "wddm"}, {1, "tcc"}, {2, "mcdm"}}) {
    box.setMachine(h100With({{"nvml", {{"nvmlDeviceGetDriverModel_v2", {number, 0}}}}}));
    CHECK(box.output("cuquery attr driverModel") == name + '\n');
  }
}

TEST_CASE("code for the other system never counts as running here") {
  Sandbox box;
  const std::string own = testsWindows() ? "k.dll" : "k.so";
  const std::string other = testsWindows() ? "k.so" : "k.dll";
  box.write("k.dll", dll("sm_90"));
  box.write("k.so", sharedObject("sm_90"));
  box.output(
      fmt::format("zip -q own-1.0-py3-none-any.whl {0}; zip -q other-1.0-py3-none-any.whl {1}; "
                  "zip -q both-1.0-py3-none-any.whl {0} {1}; mkdir loose; cp {0} {1} loose",
                  own, other));
  for (const std::string& path : Lines{other, "other-1.0-py3-none-any.whl", "loose"}) {
    CAPTURE(path);
    const Run run = box.run("cuquery compat " + path);
    CHECK(run.status == 1);
    CHECK(run.out == Has{testsWindows() ? "it is for Linux" : "it is for Windows"});
    CHECK(box.status("cuquery compat --cc 9.0 " + path) == 0);
    CHECK(box.status("cuquery compat --cc 8.0 " + path) == 1);
    CHECK(box.status("cuquery kernel " + path) == 0);
  }
  for (const std::string& path : Lines{own, "own-1.0-py3-none-any.whl", "both-1.0-py3-none-any.whl"}) {
    const Json files = box.json("cuquery compat --json " + path)["files"];
    REQUIRE(files.size() == 1);
    CHECK(files[0]["file"].get<std::string>().ends_with(own));
  }
  CHECK(box.status("cuquery compat $KERNELS/load/sm_90.fatbin") == 0);
}

TEST_CASE("a damaged library of Windows is told") {
  Sandbox box;
  box.write("dlls/good.DLL", windowsLibrary(".rdata", kernelFixture("load/sm_90.fatbin")));
  box.write("dlls/placeholder.exe", "");
  CHECK(box.status("cuquery compat dlls --cc 9.0") == 0);
  for (const std::string& contents : {dll("sm_90").substr(0, 700), std::string(4096, '\0'), std::string()}) {
    box.write("dlls/bad.dll", contents);
    CHECK(box.status("cuquery compat dlls --cc 9.0") == 2);
  }
}

TEST_CASE("doctor finds a CPU build of PyTorch in an environment of Windows") {
  Sandbox box;
  addTorch(box, "2.6.0+cpu", "None");
  for (const char* path : {"venv", "venv/Scripts/python.exe", "venv/Lib/site-packages"}) {
    const Run run = box.run(std::string("cuquery doctor ") + path);
    CHECK(run.status == 1);
    CHECK(run.out == Has{"PyTorch 2.6.0+cpu will use only the CPU"});
  }
  box.write(site + "jax/__init__.py", "");
  CHECK(box.run("cuquery doctor venv").out == Has{"WSL 2"});
}

TEST_CASE("a build for CUDA of Windows passes only there, with a note on what was not checked") {
  Sandbox box;
  addTorch(box, "2.6.0+cu126", "'12.6'");
  const Run run = box.run("cuquery doctor venv");
  CHECK(run.status == (testsWindows() ? 0 : 1));
  CHECK(run.out == Has{testsWindows() ? "The loading of DLLs was not checked" : "it is for Windows"});
  CHECK(box.run("rm venv/Lib/*/torch/lib/torch_cuda.dll; cuquery doctor venv").out ==
        Has{"torch_cuda.dll, which is gone"});
}

TEST_CASE("a framework of the other system does not pass for having no device code") {
  Sandbox box;
  box.write("windows/Lib/site-packages/torch/version.py", "cuda = '12.6'\n");
  box.write("linux/lib/python3.12/site-packages/torch/version.py", "cuda = '12.6'\n");
  CHECK(box.status("cuquery doctor windows") == (testsWindows() ? 0 : 1));
  CHECK(box.status("cuquery doctor linux") == (testsWindows() ? 1 : 0));
}
