// Other people's machines, each against what its source says of it.
#include <fmt/format.h>

#include <set>

#include "support/sample.hpp"
#include "support/sandbox.hpp"

namespace {

bool isSick(const std::string& name) { return recording(name)["truth"].get<std::string>().starts_with("sick"); }

std::set<std::string> findingsOf(const Run& doctor, const std::set<std::string>& severities) {
  std::set<std::string> ids;
  const Json document = doctor.json();
  for (const Json& finding : document["findings"]) {
    // The toolkit is this machine's, and not the recording's.
    const auto id = finding["id"].get<std::string>();
    if (severities.contains(finding["severity"]) && !id.starts_with("toolkit")) ids.insert(id);
  }
  return ids;
}

}  // namespace

TEST_CASE("no healthy machine raises an alarm") {
  for (const std::string& name : fewerIfEmulated(publishedNames())) {
    if (isSick(name)) continue;
    CAPTURE(name);
    Sandbox box(name);
    CHECK(box.status("cuquery check healthy") == 0);
    CHECK(findingsOf(box.run("cuquery doctor --json"), {"fault", "warning"}).empty());
    const Json gpus = box.run("cuquery bench --json").json()["devices"];
    REQUIRE_FALSE(gpus.empty());
    for (const Json& gpu : gpus) {
      const std::string outcome =
          gpu["delivers"] == true ? "delivers" : gpu.at("causes").at("delivers").get<std::string>();
      CHECK(std::set<std::string>{"delivers", "in-use", "ambiguous"}.contains(outcome));
    }
  }
}

TEST_CASE("each sick machine fails a gate, or gets a word from doctor if it looks like a healthy design") {
  const std::map<std::string, std::string> onlyNamed{{"published/sick-a100-hbm-failing-after-reboot", "past-errors"},
                                                     {"published/sick-gb200-fabric-absent", "no-fabric"},
                                                     {"published/sick-v100-inforom", "inforom"}};
  for (const std::string& name : publishedNames()) {
    if (!isSick(name)) continue;
    CAPTURE(name);
    Sandbox box(name);
    if (onlyNamed.contains(name)) {
      CHECK(findingsOf(box.run("cuquery doctor --json"), {"warning", "note"}).contains(onlyNamed.at(name)));
    } else {
      CHECK((box.status("cuquery check healthy") == 1 || box.status("cuquery bench") == 1));
    }
  }
}

TEST_CASE("NVLinks whose ends an older driver cannot name are copied over, and not judged") {
  const Json node = Sandbox("published/sick-a100-x8-gpu6-no-nvlink").json("cuquery bench --json -d 0,1");
  CHECK(node["peers"][0]["measuredBandwidth"].is_number());
  CHECK(node["peers"][0]["causes"]["fastEnough"] == "driver-too-old");
}

TEST_CASE("a rate that a product lacks by design is named, and the others are judged") {
  const std::map<std::string, Lines> judged{{"bench-cmp-170hx", {"memory"}},
                                            {"bench-cmp-170hx-unnamed", {"memory"}},
                                            {"bench-h20", {"memory", "host-to-gpu", "gpu-to-host", "fp32"}},
                                            {"vgpu-a100-grid", {}}};
  for (const auto& [name, rates] : judged) {
    Sandbox box("published/" + name);
    CHECK(box.json("cuquery bench --json")["devices"][0]["judgedRates"] == Json(rates));
    CHECK(box.output("cuquery bench") == Has{rates.empty() ? "no speed was judged" : "Not judged: "});
    CHECK(box.run("cuquery check delivers").err == Has{"FP64"});
  }
}

TEST_CASE("unequal slots get a note, and MIG does not hide that remapped rows are unchecked") {
  Sandbox desktop("published/rtx-3090-x4-unequal-slots-p0");
  CHECK(desktop.status("cuquery check healthy delivers") == 0);
  CHECK(findingsOf(desktop.run("cuquery doctor --json"), {"note"}).contains("narrow-link"));
  for (const char* name : {"published/h100-mig-590", "published/a100-sxm4-mig-netdata"}) {
    CHECK(Sandbox(name).output("cuquery attr healthUnchecked") == Has{"remap-failed"});
  }
}

TEST_CASE("an integrated GPU's free memory is the system's, so the launcher picks it") {
  for (const char* name : {"bench-gb10-healthy", "jetson-agx-orin", "jetson-thor"}) {
    CAPTURE(name);
    Sandbox box(std::string("published/") + name);
    if (std::string_view(name).ends_with("orin")) box.removeLibrary("libnvidia-ml.so.1");
    if (!box.useFakeSystem()) return;
    box.write("meminfo", "MemTotal: 64000000 kB\nMemFree: 1000 kB\nMemAvailable:    8388608 kB\n");
    const std::string mounted = "mount --bind meminfo /proc/meminfo && ";
    CHECK(box.output(mounted + "cuquery attr freeMem") == fmt::format("{}\n", std::int64_t{8} << 30));
    CHECK(box.output(mounted + "cuquery list --where healthy --where 'freeMem>=4GiB' --limit 1 -o index --no-header") ==
          "0\n");
  }
}

TEST_CASE("the longer process records of some 535 drivers are read") {
  for (const char* version : {"535.54.03", "535.86.10", "535.104.05", "530.30.02"}) {
    Json machine = h100With({{"nvml", {{"nvmlDeviceGetComputeRunningProcesses_v3", {11, 100, 22, 200, 33, 300}}}}});
    machine["nvidia_driver"] = version;
    Sandbox box;
    box.setMachine(machine);
    CHECK_MESSAGE(box.output("cuquery attr processIds processMemory") == "11 22 33\n100 200 300\n", version);
  }
}

TEST_CASE("the recovery of an IMEX domain is not advised as a reset") {
  Sandbox box;
  box.setMachine(h100With({{"nvml", {{"nvmlDeviceGetFieldValues 230", {1, 5}}}}}));
  for (const char* command : {"cuquery doctor", "cuquery list"}) {
    const Run run = box.run(command);
    CHECK(run.out + run.err == Has{"IMEX"});
    CHECK(run.out + run.err != Has{"nvidia-smi -r"});
  }
}

TEST_CASE("the server is no tenant of an MPS client, but another client is") {
  Json machine = h100With({{"nvml", {{"nvmlDeviceGetComputeRunningProcesses_v3", {900, 30 << 20}}}}});
  machine["devices"][0]["attributes"]["133"] = 1;
  Sandbox box;
  box.setMachine(machine);
  CHECK(box.output("cuquery bench") == Has{"an MPS client"});
  machine["devices"][0]["nvml"]["nvmlDeviceGetMPSComputeRunningProcesses_v3"] = {901, 1 << 30};
  box.setMachine(machine);
  CHECK(box.run("cuquery bench").err == Has{"PID 901"});
}

TEST_CASE("a test that cannot run exits 6 with its cause, and the other tests run") {
  struct Obstacle {
    std::string fault;
    std::string cause;
    std::string stillMeasured;
  };
  for (const Obstacle& obstacle : {Obstacle{"cuMemHostAlloc=2", "no memory to pin", "measuredFp64Flops"},
                                   {"cuModuleLoadData=221", "PTX compiler", "measuredHostToDevice"},
                                   {"cuCtxCreate_v2=46", "exclusively", "memoryBandwidth"},
                                   {"cuMemAlloc_v2=2", "GPU's memory", "memoryBandwidth"}}) {
    CAPTURE(obstacle.fault);
    Sandbox box;
    box.variables["FAKE_FAULTS"] = obstacle.fault;
    const Run run = box.run("cuquery bench --json");
    CHECK(run.status == 6);
    CHECK(run.err == Has{obstacle.cause});
    CHECK(run.json()["devices"][0]["causes"]["delivers"] == "could-not-run");
    CHECK(run.json()["devices"][0][obstacle.stillMeasured].is_number());
    CHECK(box.status("cuquery snapshot --bench") == 6);
  }
}
