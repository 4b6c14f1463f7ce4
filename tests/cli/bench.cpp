// The fake driver works at 90% of the recorded GPU's peak, unless a test slows it down.
#include <fmt/format.h>

#include "support/sandbox.hpp"

namespace {

const std::string twoGpus = "8.6-rtx-3090-x2";
const std::string events = "nvmlDeviceGetCurrentClocksEventReasons";
const std::string smClock = "nvmlDeviceGetClockInfo 1";

/// A GPU that is held at half its clock by a power limit that nobody has changed.
Json cappedAt(int milliwatts, double speed, double shareDrawn = 0.98) {
  return {{"speed", {{"clock", speed}}},
          {"nvml",
           {{smClock, {990}},
            {events, {4}},
            {"nvmlDeviceGetPowerUsage", {static_cast<int>(shareDrawn * milliwatts)}},
            {"nvmlDeviceGetEnforcedPowerLimit", {milliwatts}},
            {"nvmlDeviceGetPowerManagementDefaultLimit", {milliwatts}}}}};
}

struct Outcome {
  int status;
  Json gpu;
};

Outcome benchOf(const Json& machine, const std::string& options = "") {
  Sandbox box;
  box.setMachine(machine);
  const Run run = box.run("cuquery bench --json " + options);
  return {run.status, run.json()["devices"][0]};
}

}  // namespace

TEST_CASE("a healthy GPU delivers, and each rate is the work divided by the driver's time") {
  const Outcome outcome = benchOf(recording("h100"));
  CHECK(outcome.status == 0);
  CHECK(outcome.gpu["delivers"] == true);
  const std::map<std::string, double> peaks{{"measuredMemoryBandwidth", 3352.32e9}, {"measuredHostToDevice", 63e9},
                                            {"measuredDeviceToHost", 63e9},         {"measuredFp32Flops", 66.908e12},
                                            {"measuredFp64Flops", 33.454e12},       {"measuredTensorFlops", 1070.5e12}};
  for (const auto& peak : peaks) {
    CHECK(outcome.gpu[peak.first].get<double>() / peak.second == doctest::Approx(0.9).epsilon(0.001));
  }
  CHECK(Sandbox().output("cuquery bench") == Has{"90% of 63.0 GB/s     Gen5 x16\n"});
}

TEST_CASE("every recorded GPU delivers, by the tensor instruction that it has") {
  const std::map<std::string, std::string> kernels{{"7.0", "mma_m8n8k4"},
                                                   {"7.5", "mma_m16n8k8"},
                                                   {"8.6", "mma_m16n8k16"},
                                                   {"9.0", "wgmma_m64n64k16"},
                                                   {"12.", "mma_m16n8k16"}};
  for (const std::string& name : recordingNames()) {
    CAPTURE(name);
    Sandbox box(name);
    const std::string calls = Json(box.callsOf("cuquery bench -d 0")).dump();
    if (kernels.contains(name.substr(0, 3))) CHECK(calls == Has{kernels.at(name.substr(0, 3))});
    if (name < "7" && name > "2") CHECK(calls != Has{"mma"});
  }
}

TEST_CASE("half speed is caught, with its cause when one was seen") {
  const auto issuesOf = [](const Json& changes) {
    const Outcome outcome = benchOf(h100With(changes));
    CHECK(outcome.status == 1);
    CHECK(outcome.gpu["delivers"] == false);
    return outcome.gpu["deliveryIssues"].dump();
  };
  CHECK(issuesOf({{"speed", {{"memory", 0.5}}}}) == Has{"Memory: 45% of its peak; no cause was seen"});
  CHECK(issuesOf(cappedAt(400'000, 0.5, 0.225)) == Has{"it drew 90 W of 400 W"});
  CHECK(issuesOf({{"speed", {{"memory", 0.5}}}, {"nvml", {{"nvmlDeviceGetClockInfo 2", {1310}}}}}) ==
        Has{"memory clock was 1310 MHz of 2619 MHz"});
  CHECK(issuesOf({{"speed", {{"clock", 0.5}}}, {"nvml", {{smClock, {990}}, {events, {0x88}}}}}) ==
        Has{"FP32: 45% of its peak; the core clock was 990 MHz of 1980 MHz, and the clocks were held by "
            "hardware-slowdown power-brake"});
  CHECK(issuesOf({{"speed", {{"clock", 0.5}}},
                  {"nvml", {{smClock, {990}}, {events, {4}}, {"nvmlDeviceGetEnforcedPowerLimit", {200000}}}}}) ==
        Has{"lowered to 200 W"});
  CHECK(issuesOf(cappedAt(700'000, 0.5)) == Has{"the clocks were held by power-cap"});
  CHECK(issuesOf(cappedAt(70'000, 0.25)) == Has{"FP32"});
}

TEST_CASE("a boost, a small card's own power cap and a narrow slot are no faults") {
  CHECK(benchOf(h100With({{"speed", {{"clock", 1.3}}}})).status == 0);
  CHECK(benchOf(h100With(cappedAt(70'000, 0.5))).status == 0);
  const Json narrow{{"speed", {{"copies", 0.5}}}, {"nvml", {{"nvmlDeviceGetCurrPcieLinkWidth", {8}}}}};
  Sandbox box;
  box.setMachine(h100With(narrow));
  CHECK(box.output("cuquery bench") == Has{"Gen5 x8 of Gen5 x16"});

  Json machine = recording(twoGpus);
  machine["devices"][0].update(narrow);
  CHECK(benchOf(machine).status == 0);
  for (Json& device : machine["devices"]) device["name"] = "NVIDIA A40";
  for (const char* options : {"", "-d 0"}) {
    CHECK(benchOf(machine, options).gpu["deliveryIssues"].dump() == Has{"PCIe: the link is slower"});
  }
}

TEST_CASE("a part of a GPU gets its rates and no verdict on them") {
  const Outcome outcome = benchOf(
      h100With({{"speed", {{"clock", 0.1}, {"memory", 0.1}}}, {"nvml", {{"nvmlDeviceGetVirtualizationMode", {2}}}}}));
  CHECK(outcome.status == 0);
  CHECK(outcome.gpu["measuredFp32Flops"].is_number());
}

TEST_CASE("a flipped bit fails its GPU, and no other") {
  Sandbox box(twoGpus);
  for (const char* place :
       {"checkPattern", "fp32", "fp64", "mma_m16n8k16", "cuMemcpyHtoDAsync_v2", "cuMemcpyDtoHAsync_v2"}) {
    CAPTURE(place);
    const Run run = box.run(fmt::format("FAKE_FAULTS={}@0=nonsense cuquery bench --json", place));
    CHECK(run.status == 4);
    CHECK(run.json()["devices"][0]["delivers"] == false);
    CHECK(run.json()["devices"][1]["delivers"] == true);
  }
  CHECK(box.run("FAKE_FAULTS=fp32@0=nonsense cuquery bench").out == Has{"the FP32 test gave a wrong result on SM 81"});
  for (const auto& fault : std::map<std::string, int>{{"hang", 5}, {"crash", 4}}) {
    const Run run = box.run("FAKE_FAULTS=fp32@0=" + fault.first + " cuquery bench --json --timeout 4");
    CHECK(run.status == fault.second);
    CHECK(run.json()["devices"][0]["measuredMemoryBandwidth"].is_number());
    CHECK(run.json()["devices"][1]["delivers"] == true);
  }
}

TEST_CASE("no error or crash of a call that bench makes lets it pass") {
  Sandbox box;
  const Lines usual = box.callsOf("cuquery list --json");
  const Lines cleaningUp{"cuCtxDestroy_v2", "cuCtxPopCurrent_v2", "cuEventDestroy_v2",
                         "cuMemFree_v2",    "cuMemFreeHost",      "cuModuleUnload"};
  for (const std::string& call : box.callsOf("cuquery bench")) {
    if (!call.starts_with("cu") || std::ranges::count(usual, call) + std::ranges::count(cleaningUp, call) > 0) continue;
    for (const std::string& fault : {call + "=999", call + "=crash"}) {
      CHECK_MESSAGE(box.status("FAKE_FAULTS=" + fault + " cuquery bench") == 4, fault);
    }
  }
  for (const char* call : {"cuEventElapsedTime", "cuMemGetInfo_v2", "cuOccupancyMaxActiveBlocksPerMultiprocessor"}) {
    CHECK_MESSAGE(box.status(fmt::format("FAKE_FAULTS={}=nonsense cuquery bench", call)) == 4, call);
  }
}

TEST_CASE("a driver that is only slow raises no alarm") {
  for (const std::string& call : Lines{"cuInit", "cuCtxCreate_v2"}) {
    CHECK_MESSAGE(Sandbox().status(fmt::format("FAKE_FAULTS={}=slow cuquery bench", call)) == 0, call);
  }
}

TEST_CASE("a GPU in use is left alone, and gets no verdict if it is forced") {
  const Json listed{{"nvml_state", "loaded"}};
  const Json hidden{{"nvml_state", "loaded"}, {"nvml", {{"nvmlDeviceGetComputeRunningProcesses_v3", Json::array()}}}};
  for (const Json& tenant : {listed, hidden}) {
    Sandbox box;
    box.setMachine(h100With(tenant));
    for (const char* command : {"bench", "attr measuredFp32Flops", "snapshot --bench"}) {
      const Run run = box.run(std::string("FAKE_LOG=calls cuquery ") + command);
      CHECK(run.status == 6);
      CHECK(run.err == Has{tenant == listed ? "PID 643" : "its load is 100 %"});
    }
    CHECK(box.run("cuquery bench").err == Has{"give --force"});
    CHECK(box.status("FAKE_LOG=calls cuquery check delivers") == 1);
    CHECK(readFile(box.path("calls")) != Has{"cuCtxCreate"});
    const Json forced = box.json("cuquery bench --force --json")["devices"][0];
    CHECK(forced["delivers"].is_null());
    CHECK(forced["measuredFp32Flops"].is_number());
  }
  // Just after a run, the load has not yet fallen.
  CHECK(benchOf(h100With({{"nvml", {{"nvmlDeviceGetUtilizationRates", {90, 40}}}}})).status == 0);
}

TEST_CASE("a tenant that is idle and unlisted is known by its memory") {
  const auto holding = [](std::int64_t gibibytes, const Json& listing) {
    return h100With({{"nvml",
                      {{"nvmlDeviceGetMemoryInfo_v2", {0, 0, 0, gibibytes << 30}},
                       {"nvmlDeviceGetComputeRunningProcesses_v3", listing}}}});
  };
  const Json nobody = Json::array();
  const Outcome server = benchOf(holding(70, nobody), "--all-memory");
  CHECK(server.status == 6);
  CHECK(server.gpu["unavailable"]["delivers"].get<std::string>() == Has{"does not list hold 70 GiB"});
  CHECK(benchOf(holding(1, {{"error", 999}})).status == 6);
  CHECK(benchOf(holding(0, {{"error", 999}})).status == 0);
  CHECK(benchOf(holding(1, nobody)).status == 0);

  Json desktop = holding(30, nobody);
  desktop["devices"][0]["attributes"]["17"] = 1;  // The watchdog of a display.
  CHECK(benchOf(desktop).status == 0);
}

TEST_CASE("naming a field in check or attr runs just its test, and nothing else runs any") {
  Sandbox box;
  const std::string calls = Json(box.callsOf("cuquery check 'measuredFp64Flops>20TFLOPS'")).dump();
  CHECK(calls == Has{"fp64"});
  for (const char* other : {"fp32", "Pattern", "wgmma", "Async"}) CHECK(calls != Has{other});
  CHECK(box.output("cuquery attr tensorInstruction delivers") == "wgmma\ntrue\n");
  box.output("cuquery snapshot --bench >node.json");
  for (const char* command : {"list -o delivers", "show --all", "snapshot", "doctor --no-launch", "diff node.json",
                              "bench --from node.json", "check delivers --from node.json"}) {
    CHECK_MESSAGE(Json(box.callsOf(std::string("cuquery list && FAKE_LOG=.calls cuquery ") + command)).dump() !=
                      Has{"cuCtxCreate"},
                  command);
  }
  CHECK(box.status("cuquery snapshot | cuquery bench --from -") == 6);
}

TEST_CASE("all memory is verified, and a held load is charted") {
  const Outcome outcome = benchOf(recording("h100"), "--all-memory --duration 2");
  CHECK(outcome.gpu["verifiedMemory"].get<double>() ==
        doctest::Approx(85017493504 * (testsWindows() ? 0.875 : 1)).epsilon(0.0001));
  CHECK(outcome.gpu["heldTemperatures"] == Json(std::vector(40, 48)));
  const std::string text = Sandbox().output("cuquery bench --duration 1");
  CHECK(text == Has{"█  1980 MHz to 1980 MHz"});
  CHECK(text == Has{"rare faults"});
  if (testsWindows()) return;  // Wine's console redraws what it is given.
  CHECK(
      Sandbox().output("FAKE_FAULTS=nvmlDeviceGetPowerUsage=lag script -qec 'cuquery bench --duration 1' /dev/null") ==
      Has{"KLoad  █"});
}

TEST_CASE("diff names the straggler and not the noise") {
  Sandbox box;
  const auto save = [&](const std::string& host, double speed) {
    box.setMachine(h100With({{"speed", {{"memory", speed}}}, {"uuid", std::string(32, host.front())}}));
    box.output(
        fmt::format("mkdir -p hosts; cuquery snapshot --bench | jq '.host.hostname = \"{0}\"' >hosts/{0}.json", host));
  };
  save("a", 0.97);
  save("b", 1.03);
  save("c", 1);
  CHECK(box.status("cuquery diff hosts") == 0);
  save("d", 0.8);
  const Run run = box.run("cuquery diff hosts --json");
  CHECK(run.status == 1);
  REQUIRE(run.json()["differences"].size() == 1);
  CHECK(run.json()["differences"][0]["hosts"] == Json{"d"});
  CHECK(run.json()["differences"][0]["field"] == "measuredMemoryBandwidth");
  CHECK(box.run("cuquery diff hosts/a.json").err == Has{"no rates were compared for this machine"});
  CHECK(box.status("cuquery diff hosts/a.json -o measuredFp32Flops") == 6);
}

TEST_CASE("peers --bench verifies each pair's copies") {
  Sandbox box(twoGpus);
  CHECK(box.json("cuquery peers --bench --json")["peers"][1]["measuredBandwidth"].get<double>() ==
        doctest::Approx(0.9 * 63e9 / 2));
  const Run run = box.run("FAKE_FAULTS=cuMemcpyPeerAsync@1=nonsense cuquery peers --bench --json");
  CHECK(run.status == 4);
  CHECK(run.json()["peers"][0]["measuredBandwidth"].is_number());
  CHECK(run.json()["peers"][1]["error"]["hint"].get<std::string>() == Has{"IOMMU"});
}

TEST_CASE("ptxas assembles each kernel for every target that it needs" * linuxOnly) {
  Sandbox box;
  box.variables["PATH"] += ":/usr/local/cuda/bin";
  if (box.status("command -v ptxas && command -v nvcc") != 0) return skip("ptxas is not installed");
  CHECK(std::stoi(box.output(R"sh(set -e; count=0
    for file in "$SOURCE"/src/measure/ptx/*.ptx; do
      least=$(sed -n 's/^.target sm_//p' "$file")
      targets=$(nvcc --list-gpu-code | sed s/sm_//)
      if [[ $least == *a ]]; then targets=$least; fi
      for target in $targets; do
        if ((${target%a} >= ${least%a})); then ptxas --warning-as-error "-arch=sm_$target" "$file" -o out.cubin; ((++count)); fi
      done
    done; echo $count)sh")) > 20);
}
