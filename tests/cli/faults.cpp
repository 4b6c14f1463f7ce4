#include <fmt/format.h>

#include <set>

#include "support/sample.hpp"
#include "support/sandbox.hpp"

TEST_CASE("no driver, a stub and no GPU each get their own message") {
  Sandbox box;
  const auto messageFor = [&](const std::string& faults, int status) {
    const Run run = box.run("FAKE_FAULTS='" + faults + "' cuquery list --json");
    CHECK(run.status == status);
    CHECK(run.json()["error"]["code"] == status);
    CHECK_FALSE(run.json().contains("devices"));
    CHECK(run.err != Has{"insufficient"});
    return run.err;
  };
  CHECK(messageFor("cuInit=34 cuDriverGetVersion=34", 3) == Has{"is the toolkit's stub"});
  CHECK(messageFor("cuInit=100", 3) == Has{"no GPU is visible"});
  CHECK(messageFor("cuInit=803", 4) == Has{"differ in version"});
  CHECK(messageFor("cuDeviceGetCount=nonsense", 4) == Has{"counts -7 GPUs"});
  box.removeLibrary("libcuda.so.1");
  CHECK(messageFor("", 3) == Has{"no NVIDIA driver library"});
}

TEST_CASE("one dead GPU does not hide the others") {
  Sandbox box("8.0-a100-sxm4-80gb-x4");
  for (const auto& fault : std::map<std::string, int>{{"999", 4}, {"100", 4}, {"crash", 4}, {"exit", 4}, {"hang", 5}}) {
    CAPTURE(fault.first);
    const Run run = box.run("FAKE_FAULTS=cuDeviceGetName@1=" + fault.first + " cuquery list --json --timeout 4");
    CHECK(run.status == fault.second);
    const Json devices = run.json()["devices"];
    REQUIRE(devices.size() == 4);
    CHECK(devices[1]["index"] == 1);
    CHECK(devices[1]["error"]["message"].get<std::string>() == Has{"cuDeviceGetName"});
    for (const std::size_t healthy : {0U, 2U, 3U}) CHECK(devices[healthy]["multiProcessorCount"] == 108);
  }
  CHECK(box.output("FAKE_FAULTS=cuDeviceGet@1=crash cuquery attr -d 2 sms") == "108\n");
}

TEST_CASE("a hang ends at the deadline, names the call, and leaves no process holding a pipe") {
  Sandbox box;
  const Run run = box.run("FAKE_FAULTS=cuInit=hang cuquery list --timeout 1 3>&1 | cat");
  CHECK(run.status == 5);
  CHECK(run.err == Has{"did not return from cuInit within 1 s"});
}

TEST_CASE("the worker holds none of the caller's descriptors, and dies with Ctrl-C or a kill" * linuxOnly) {
  Sandbox box;
  box.variables["FAKE_FAULTS"] = "cuInit=hang";
  for (const char* signal : {"INT", "KILL"}) {
    CHECK(box.output(fmt::format(R"sh(
      set -m; rm -f calls
      FAKE_LOG=calls cuquery attr --live memory 7>inherited & parent=$!
      until grep -qs cuInit calls; do sleep 0.05; done
      worker=$(grep -ls "^PPid:.$parent$" /proc/[0-9]*/status | cut -d/ -f3)
      readlink /proc/$worker/fd/* | cut -d: -f1 | sort -u
      kill -{} $parent; wait $parent
      while grep -qs '^State:.[^Z]' /proc/$worker/status; do sleep 0.05; done)sh",
                                 signal)) == "/dev/null\npipe\n");
  }
  const Run noisy = box.run("FAKE_FAULTS=cuInit=noisy cuquery attr sms");
  CHECK(noisy.out + noisy.err == "132\n");
}

TEST_CASE("only a terminal is told what takes so long" * linuxOnly) {
  Sandbox box;
  box.variables["FAKE_FAULTS"] = "cuInit=slow";
  CHECK(box.output(
            "cuquery attr memory 2>errors & script -qec 'cuquery attr memory' /dev/null; wait; test ! -s errors") ==
        Has{"waiting for cuInit"});
}

namespace {

bool isOneOf(const std::string& call, const std::set<std::string>& calls) { return calls.contains(call); }

/// Its failure loses no answer, since the answer is complete by then.
bool onlyCleansUp(const std::string& call) {
  return isOneOf(call, {"cuCtxPopCurrent_v2", "cuDevicePrimaryCtxRelease_v2", "cuMemFree_v2", "cuModuleUnload"});
}

/// NVML is optional, so its errors only make values unavailable. So does a driver that will not tell its version.
int statusAfterError(const std::string& call) {
  return call.starts_with("nvml") || onlyCleansUp(call) || call == "cuDriverGetVersion" ? 0 : 4;
}

/// An old driver lacks some calls, which costs their values. Without these nothing works.
int statusWithout(const std::string& call) {
  return isOneOf(call,
                 {"cuInit", "cuDeviceGetCount", "cuDeviceGet", "cuDevicePrimaryCtxRetain", "cuCtxPushCurrent_v2",
                  "cuModuleLoadData", "cuModuleGetFunction", "cuMemAlloc_v2", "cuLaunchKernel", "cuMemcpyDtoH_v2"})
             ? 4
             : 0;
}

int statusAfterNonsense(const std::string& call) {
  return isOneOf(call, {"cuDeviceGetCount", "cuLaunchKernel", "cuMemcpyDtoH_v2"}) ? 4 : 0;
}

}  // namespace

TEST_CASE("each call in turn may fail, be missing, hang, crash or talk nonsense") {
  Sandbox healthy;
  healthy.setMachine(mixedMachine());
  std::map<std::string, std::string> commandByCall;
  for (const char* command : {"cuquery check --launch --json", "cuquery snapshot --context"}) {
    for (const std::string& call : healthy.callsOf(command)) commandByCall[call] = command;
  }
  REQUIRE(commandByCall.size() > 40);
  const std::string healthySnapshot = healthy.output("cuquery snapshot --context | jq 'del(.host.libcudaPath)'");

  for (const auto& entry :
       fewerIfEmulated(std::vector<std::pair<std::string, std::string>>(commandByCall.begin(), commandByCall.end()))) {
    const std::string& call = entry.first;
    CAPTURE(call);
    Sandbox box;
    box.setMachine(mixedMachine());
    const auto statusWith = [&](const std::string& action, const std::string& options = "") {
      const Run run = box.run(fmt::format("FAKE_FAULTS={}={} {} {}", call, action, entry.second, options));
      CHECK_MESSAGE(Json::accept(run.out), action);
      return run.status;
    };
    CHECK(statusWith("999") == statusAfterError(call));
    if (statusAfterError(call) == 0 && !onlyCleansUp(call)) {
      // An error that does not fail the command must still show in its answer.
      CHECK(box.output(fmt::format("FAKE_FAULTS={}=999 {} | jq 'del(.host.libcudaPath)'", call, entry.second)) !=
            healthySnapshot);
    }
    CHECK(statusWith("nonsense") == statusAfterNonsense(call));
    CHECK(statusWith("crash") == 4);
    CHECK(statusWith("hang", "--timeout 0.4") == 5);
    box.removeSymbol(call);
    CHECK(statusWith("0") == statusWithout(call));
  }
}

TEST_CASE("nonsense from the driver is not passed on") {
  Sandbox box;
  const Json device = box.json(
      "FAKE_FAULTS='cuDeviceGetAttribute=nonsense cuDeviceGetName=nonsense cuDeviceTotalMem_v2=nonsense "
      "cuDeviceGetPCIBusId=nonsense nvmlDeviceGetMemoryInfo=nonsense' cuquery show --json")["devices"][0];
  CHECK(device["name"] == std::string(256, 'X'));
  for (const char* name : {"multiProcessorCount", "computeCapability", "maxThreadsDim", "cudaCores", "totalGlobalMem",
                           "pciAddress", "freeMem"}) {
    CHECK_MESSAGE(device.at(name).is_null(), name);
  }
}
