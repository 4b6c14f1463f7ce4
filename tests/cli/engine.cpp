// The command line and the library share one engine, and a fault costs only its own GPU, pair or source.
#include <fmt/format.h>

#include "support/sample.hpp"
#include "support/sandbox.hpp"
#include "support/subjects.hpp"

namespace {

const std::string library = "$(cat $BUILD/emulator) $BUILD/library_probe";

Json withoutTime(Json snapshot) {
  if (snapshot.contains("host")) snapshot["host"].erase("takenAt");
  return snapshot;
}

void checkAgreement(Sandbox& box) {
  const Run commandLine = box.run("cuquery snapshot");
  const Run inThread = box.run(library);
  CHECK(inThread.status == commandLine.status);
  CHECK(Json::diff(withoutTime(commandLine.json()), withoutTime(inThread.json())) == Json::array());
}

}  // namespace

TEST_CASE("the library and the command line agree on every recording") {
  for (const std::string& name : recordingNames()) {
    CAPTURE(name);
    Sandbox box;
    recordedSubject(name).installIn(box);
    checkAgreement(box);
  }
}

TEST_CASE("the library leaves no thread in NVML for readings that turn out useless") {
  Sandbox box;
  box.variables["FAKE_FAULTS"] = "nvmlDeviceGetUUID=999 nvmlDeviceGetTemperature=lag";
  box.run("FAKE_LOG=calls $(cat $BUILD/emulator) $BUILD/library_probe");
  CHECK(readFile(box.path("calls")) == Has{"nvmlDeviceGetPowerUsage"});
}

TEST_CASE("they agree on every fault that leaves a thread alive") {
  Sandbox healthy;
  healthy.setMachine(mixedMachine());
  for (const std::string& call : fewerIfEmulated(healthy.callsOf("cuquery snapshot"))) {
    CAPTURE(call);
    Sandbox box;
    box.setMachine(mixedMachine());
    for (const char* fault : {"=999", "@1=999", "=15", "=nonsense"}) {
      CAPTURE(fault);
      box.variables["FAKE_FAULTS"] = call + fault;
      checkAgreement(box);
    }
    box.variables.erase("FAKE_FAULTS");
    box.removeSymbol(call);
    checkAgreement(box);
  }
  for (const char* missing : {"libnvidia-ml.so.1", "libcuda.so.1"}) {
    healthy.removeLibrary(missing);
    checkAgreement(healthy);
  }
}

TEST_CASE("the library names the cause of a failure, and finds the driver's version without the kernel module" *
          linuxOnly) {
  Sandbox box;
  const Run mismatch = box.run("FAKE_FAULTS=cuInit=803 " + library + " name");
  CHECK(mismatch.status == 4);
  CHECK(mismatch.err == Has{"differ in version"});
  CHECK(mismatch.err == box.run("FAKE_FAULTS=cuInit=803 cuquery attr name").err);
  if (!box.useFakeSystem()) return;
  CHECK(box.output("rm system/module/nvidia/version system/driver/nvidia/version; " + library + " driverVersion") ==
        "580.178.04\n");
}

TEST_CASE("a GPU that is not selected is not touched, and costs nothing") {
  Sandbox box("8.0-a100-sxm4-80gb-x4");
  for (const char* command : {"peers -d 0,1 --csv", "devicequery -d 0,1", "show 0 1", "attr -d 0 temperature"}) {
    CAPTURE(command);
    const std::string healthy = box.output(fmt::format("cuquery {}", command));
    for (const char* fault : {"cuDeviceGet@3=crash", "cuDeviceGet@3=hang", "nvmlDeviceGetTemperature@3=hang",
                              "nvmlDeviceGetUUID@3=crash", "nvmlDeviceGetHandleByIndex_v2@2=hang"}) {
      CHECK_MESSAGE(box.output(fmt::format("FAKE_FAULTS={} cuquery {} --timeout 3", fault, command)) == healthy, fault);
    }
  }
  CHECK(
      box.output("FAKE_LOG=calls cuquery attr -d 1 temperature >/dev/null; grep -E 'Temp|cuDeviceGet@' calls | sort") ==
      "cuDeviceGet@1\nnvmlDeviceGetTemperature@1\n");
  const std::string uuid = linesOf(box.output("cuquery attr -d 2 uuid")).front();
  CHECK(box.output("FAKE_FAULTS=cuDeviceGet@1=hang cuquery attr --timeout 3 index -d " + uuid) == "2\n");
}

TEST_CASE("a pair that fails costs no other pair, and a dead GPU only its own") {
  Sandbox box("8.0-a100-sxm4-80gb-x4");
  const auto failedLinks = [&](const std::string& fault, int status) {
    const Run run = box.run("FAKE_FAULTS=" + fault + " cuquery peers --json --timeout 6");
    CHECK(run.status == status);
    const Json links = run.json()["peers"];
    CHECK(links.size() == 12);
    std::string failed;
    for (const Json& link : links) {
      if (link.contains("error")) failed += link["from"].dump() + link["to"].dump() + " ";
    }
    return failed;
  };
  CHECK(failedLinks("cuDeviceCanAccessPeer@2=999", 4) == "20 21 23 ");
  CHECK(failedLinks("cuDeviceCanAccessPeer@2=crash", 4) == "20 21 23 ");
  CHECK(failedLinks("cuDeviceGet@3=crash", 4) == "03 13 23 30 31 32 ");
  CHECK(failedLinks("cuDeviceGet@0=hang", 5) == "01 02 03 10 20 30 ");
  CHECK(box.run("FAKE_FAULTS=cuDeviceCanAccessPeer@2=999 cuquery peers").err ==
        Has{"GPU 2 to GPU 0, and 2 more links: "});
}

TEST_CASE("a fault of NVML is part of the record that it happened in") {
  Sandbox box("8.0-a100-sxm4-80gb-x4");
  for (const auto& fault : std::map<std::string, int>{{"crash", 4}, {"hang", 5}}) {
    const Run run =
        box.run("FAKE_FAULTS=nvmlDeviceGetTemperature@1=" + fault.first + " cuquery list --json --timeout 3");
    CHECK(run.status == fault.second);
    CHECK(run.err == Has{"GPU 1: NVML: "});
    const Json devices = run.json()["devices"];
    CHECK(devices[1]["multiProcessorCount"] == 108);
    CHECK(devices[1]["faults"][0]["message"].get<std::string>() == Has{"nvmlDeviceGetTemperature"});
    for (const std::size_t healthy : {0U, 2U, 3U}) {
      CHECK(devices[healthy]["temperature"].is_number());
      CHECK_FALSE(devices[healthy].contains("faults"));
    }
  }
  CHECK(box.run("FAKE_FAULTS=nvmlInitWithFlags=crash cuquery list --json").json()["host"]["faults"][0]["code"] == 4);
}

TEST_CASE("another job's GPU, which NVML refuses, is passed over") {
  Sandbox box("8.6-rtx-3090-x2");
  box.variables["FAKE_FAULTS"] = "nvmlDeviceGetHandleByIndex_v2@1=4";
  CHECK(box.output("cuquery doctor") != Has{"NVML is unavailable"});
  CHECK(box.status("cuquery attr -d 0 temperature") == 0);
}

TEST_CASE("NVML is joined also where it writes a bare UUID, as on Orin") {
  Sandbox box;
  Json machine = recording("8.7-orin");
  machine["nvml_uuid_prefix"] = "";
  box.setMachine(machine);
  CHECK(box.output("cuquery attr nvmlIndex") == "0\n");
}

TEST_CASE("no zombie is left to a PID 1 that collects none" * linuxOnly) {
  Sandbox box;
  const std::string container = "unshare --map-root-user --pid --fork --mount-proc ";
  if (box.status(container + "true") != 0) return skip("this host does not allow PID namespaces");
  // PID 1 becomes `timeout`, which waits for its own child alone.
  box.write("calls.sh", R"sh(
    cuquery list; cuquery cc; cuquery doctor; cuquery kernel --load $KERNELS/load/sm_90.fatbin
    FAKE_FAULTS=cuInit=crash cuquery list
    FAKE_FAULTS=cuInit=hang cuquery list --timeout 0.3
    cuquery show --json | true
    FAKE_FAULTS=cuInit=hang FAKE_LOG=calls cuquery list & until grep -qs cuInit calls; do sleep 0.05; done
    kill $!; wait
    sleep 0.2; grep -l '^State:.Z' /proc/[0-9]*/status >zombies
    (sleep 0.1 &); sleep 0.5; grep -l '^State:.Z' /proc/[0-9]*/status >control)sh");
  box.run(container + "timeout 100 bash calls.sh");
  CHECK(readFile(box.path("zombies")) == "");
  CHECK(linesOf(readFile(box.path("control"))).size() == 1);
}
