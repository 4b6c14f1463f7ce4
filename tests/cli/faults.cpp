#include <fmt/format.h>

#include <set>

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

TEST_CASE("the worker holds none of the caller's descriptors, and dies with Ctrl-C or a kill") {
  Sandbox box;
  box.variables["FAKE_FAULTS"] = "cuInit=hang";
  for (const char* signal : {"INT", "KILL"}) {
    CHECK(box.output(fmt::format(R"sh(
      set -m; rm -f calls
      FAKE_LOG=calls cuquery attr memory 7>inherited & parent=$!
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

TEST_CASE("only a terminal is told what takes so long") {
  Sandbox box;
  box.variables["FAKE_FAULTS"] = "cuInit=slow";
  CHECK(box.output(
            "cuquery attr memory 2>errors & script -qec 'cuquery attr memory' /dev/null; wait; test ! -s errors") ==
        Has{"waiting for cuInit"});
}

TEST_CASE("each call in turn may fail, be missing, hang, crash or talk nonsense") {
  Json machine = recording("h100");
  machine["devices"].push_back(recording("8.0-a100-80gb-pcie-mig-1g10gb")["devices"][0]);
  machine["devices"][1]["parent_uuid"] = std::string(32, 'a');
  const std::string everything =
      "{ cuquery snapshot --context $TIME; first=$?; cuquery check --launch -q $TIME; } >document; echo $first $?";
  Sandbox healthy;
  healthy.setMachine(machine);
  const Lines calls =
      linesOf(healthy.output("export FAKE_LOG=calls; " + everything + " >/dev/null; cut -d@ -f1 calls | sort -u"));
  REQUIRE(calls.size() > 40);

  for (const std::string& call : calls) {
    CAPTURE(call);
    Sandbox box;
    box.setMachine(machine);
    const auto statusesWith = [&](const std::string& action) {
      CAPTURE(action);
      box.variables["FAKE_FAULTS"] = fmt::format("{}={}", call, action);
      const Run run = box.run(everything);
      const std::string document = readFile(box.path("document"));
      CHECK(Json::accept(document));
      const Lines statuses = columnsOf(linesOf(run.out).at(0), ' ');
      return std::set<std::string>(statuses.begin(), statuses.end());
    };
    const std::set<std::string> orderly{"0", "4"};
    for (const char* action : {"999", "nonsense"}) CHECK(std::ranges::includes(orderly, statusesWith(action)));
    CHECK(statusesWith("crash").contains("4"));
    box.variables["TIME"] = "--timeout 0.4";
    CHECK(statusesWith("hang").contains("5"));
    box.variables.erase("TIME");
    box.removeSymbol(call);
    const std::set<std::string> missing = statusesWith("0");
    CHECK(std::ranges::includes(call.starts_with("nvml") ? std::set<std::string>{"0"} : orderly, missing));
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
