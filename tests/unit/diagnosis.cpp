#include "diagnose/diagnosis.hpp"

#include <functional>
#include <regex>

#include "diagnose/doctor_fields.hpp"
#include "driver/cuda_errors.hpp"
#include "driver/nvml_device.hpp"
#include "fields/field_table.hpp"
#include "fields/health_choices.hpp"
#include "fields/peer_fields.hpp"
#include "support/data.hpp"

using namespace cuquery;

namespace {

using Access = DeviceNode::Access;
const std::string library = "/usr/lib/x86_64-linux-gnu/libcuda.so.580.178.04";

/// As gathered on a working H100.
SystemEvidence healthySystem() {
  return {.pciGpus = {{{"0000:00:06.0", "nvidia"}}},
          .moduleVersion = "580.178.04",
          .hmmDisabled = false,
          .nodes = {{"/dev/nvidiactl", Access::granted},
                    {"/dev/nvidia-uvm", Access::granted},
                    {"/dev/nvidia0", Access::granted}},
          .libraries = {library},
          .loadedLibrary = library,
          .wasGathered = true};
}

Record linuxHost(std::vector<Cell> cells = {}) {
  cells.push_back({&field::os, 0});
  return {cells};
}

/// Error 0 stands for no library at all.
Finding findingFor(
    int driverError, const std::function<void(SystemEvidence&)>& change = [](SystemEvidence&) {}) {
  SystemEvidence system = healthySystem();
  if (driverError == 0) system.libraries.clear();
  change(system);
  const Machine machine{.host = linuxHost(),
                        .error = Error(driverError == 0 || driverError == 100 ? Status::noGpu : Status::driverFailed,
                                       "it failed", "", driverError)};
  return diagnose({machine, system}).front();
}

/// The first finding about a host whose one GPU works, or fails with this error when it is given a context.
Finding findingForGpu(int driverError, std::vector<Cell> cells = {}, const SystemEvidence& system = healthySystem()) {
  Record device{std::move(cells)};
  device.cells.insert(device.cells.end(), {{&field::index, 0}, {&field::pciAddress, "0000:00:06.0"}});
  if (driverError != 0) device.error = Error(Status::driverFailed, "it failed", "", driverError);
  const Machine machine{.host = linuxHost({{&field::deviceCount, 1}}), .devices = {device}};
  return diagnose({machine, system}).front();
}

/// The first finding about a host where cuInit fails and NVML says this.
Finding findingWith(int driverError, const SystemEvidence& system, std::optional<NvmlInventory> nvml = {}) {
  const Status status = driverError == 0 || driverError == 100 ? Status::noGpu : Status::driverFailed;
  const Machine machine{
      .host = linuxHost(), .error = Error(status, "it failed", "", driverError), .nvml = std::move(nvml)};
  return diagnose({machine, system}).front();
}

NvmlInventory absentNvml(Cause cause) { return {.whyAbsent = Error(Status::unavailable, cause, "absent")}; }

NvmlInventory nvmlOfOneGpu(std::vector<Cell> reading = {}) {
  return {.devices = {{{{&field::uuid, "GPU-abcd1234"}}}}, .isComplete = true, .readings = {{std::move(reading)}}};
}

SystemEvidence loading(const std::string& path, bool inContainer = false) {
  SystemEvidence system = healthySystem();
  system.loadedLibrary = path;
  system.libraries = {path};
  system.inContainer = inContainer;
  return system;
}

}  // namespace

TEST_CASE("a missing library has several causes") {
  CHECK(findingFor(0).fix == Has{"libnvidia-compute"});
  CHECK(findingFor(0, [](auto& system) { system.moduleVersion.reset(); }).summary == "No NVIDIA driver is installed");
  CHECK(findingFor(0, [](auto& system) { system.inContainer = true; }).fix == Has{"--gpus"});
  CHECK(findingFor(0, [](auto& system) { system.libraries = {library}; }).fix == Has{"ldconfig"});
  CHECK(findingFor(0, [](auto& system) { system.pciGpus->front().driver = "nouveau"; }).summary == Has{"nouveau"});
  CHECK(findingFor(0, [](auto& system) {
          system.inContainer = true;
          system.variables["NVIDIA_DRIVER_CAPABILITIES"] = "utility";
        }).summary == Has{"compute capability"});
  CHECK(findingFor(0, [](auto& system) {
          system.pciGpus->clear();
          system.moduleVersion.reset();
        }).id == "no-hardware");
}

TEST_CASE("each error of cuInit leads to its usual cause, as a suspicion") {
  CHECK(findingFor(3).fix == Has{"uvm_disable_hmm=1"});
  CHECK(findingFor(3, [](auto& system) { system.hmmDisabled = true; }).fix != Has{"uvm_disable_hmm=1"});
  CHECK(findingFor(34).id == "stub-library");
  CHECK(findingFor(802).suspected == Has{"Fabric Manager"});
  CHECK(findingFor(803, [](auto& system) { system.moduleVersion = "575.57.08"; }).suspected == Has{"without a reboot"});
  CHECK(findingFor(803, [](auto& system) { system.loadedLibrary = "/usr/local/cuda/compat/libcuda.so.1"; }).suspected ==
        Has{"compat"});
  CHECK(findingFor(999).suspected == Has{"suspend"});
}

TEST_CASE("evidence outranks the usual cause") {
  CHECK(findingFor(999, [](auto& system) { system.nodes[1].access = Access::missing; }).summary ==
        "/dev/nvidia-uvm is missing");
  CHECK(findingFor(100, [](auto& system) { system.nodes[2].access = Access::denied; }).summary ==
        Has{"may not open /dev/nvidia0"});
  CHECK(findingFor(100, [](auto& system) {
          system.nodes.push_back({"/dev/nvidia1", Access::denied});
        }).id == "no-device");
  CHECK(findingFor(100, [](auto& system) { system.variables["CUDA_VISIBLE_DEVICES"] = "0"; }).id == "no-device");
  CHECK(findingFor(100, [](auto& system) {
          system.moduleVersion.reset();
          system.pciGpus->front().driver = "";
        }).id == "no-module");
  CHECK(findingFor(100, [](auto& system) {
          system.inWsl = true;
          system.libraries.emplace_back("/usr/lib/wsl/lib/libcuda.so.1");
        }).id == "wsl-shadowed");
}

TEST_CASE("MIG mode without an instance is named") {
  const Record gpu{{{&field::uuid, "GPU-1"}, {&field::migMode, 1}}};
  const Machine machine{
      .host = linuxHost(), .error = Error(Status::noGpu, "none", "", 100), .nvml = NvmlInventory{{gpu}}};
  SystemEvidence system = healthySystem();
  CHECK(diagnose({machine, system}).front().id == "mig-empty");
  system.migInstances = 1;
  CHECK(diagnose({machine, system}).front().fix == Has{"-cci"});
  CHECK(checkVisibleDevices({{"CUDA_VISIBLE_DEVICES", "MIG-aa,MIG-bb"}}, 1)->id == "several-mig-instances");
}

TEST_CASE("a toolkit newer than the driver is pointed out, but is no fault") {
  const Machine machine{.host = {{{&field::cudaDriverVersion, 12040}}}, .devices = {{{{&field::launches, true}}}}};
  SystemEvidence system = healthySystem();
  for (const auto& expected :
       std::map<Version, std::string>{{{13, 0}, "error 35"}, {{12, 8}, "error 222"}, {{12, 4}, "CUDA works"}}) {
    system.toolkit = Toolkit{"/usr/local/cuda", expected.first};
    const auto findings = diagnose({machine, system});
    CHECK(findings.front().summary == Has{expected.second});
    CHECK(findings.back().severity == Severity::ok);
  }
}

TEST_CASE("the same error has another cause on another platform") {
  CHECK(findingFor(500, [](auto& system) { system.inWsl = system.inContainer = true; }).fix ==
        Has{"container toolkit"});
  CHECK(findingFor(500).id == "driver-failed");
  CHECK(findingFor(2, [](auto& system) { system.inWsl = true; }).fix == Has{"fewer GPUs"});
  CHECK(findingFor(304, [](auto& system) { system.inSandbox = true; }).suspected == Has{"sandbox"});
  CHECK(findingFor(304).suspected == "");
  CHECK(findingFor(999, [](auto& system) { system.onTegra = true; }).fix != Has{"nvidia_uvm"});
  CHECK(findingFor(999, [](auto& system) {
          system.onTegra = true;
          system.nodes.push_back({"/dev/nvmap", Access::denied});
        }).fix == Has{"group video"});
  CHECK(findingFor(100, [](auto& system) {
          system.inContainer = true;
          system.nodes[0].access = Access::denied;
        }).fix == Has{"restart it"});
  CHECK(findingFor(0, [](auto& system) { system.onNixos = true; }).fix == Has{"/run/opengl-driver/lib"});
  CHECK(findingFor(0, [](auto& system) { system.emptyLibraries = {library}; }).fix == Has{"--gpus"});
  CHECK(findingFor(35).id == "broken-library");
  CHECK(findingFor(101).id == "invalid-device");
  for (int code = 805; code <= 810; ++code) {
    CHECK(findingFor(code).id == "mps");
    CHECK(findingForGpu(code).id == "mps");
  }
  const Machine hung{.host = linuxHost(), .error = Error(Status::timedOut, "late")};
  CHECK(diagnose({hung, healthySystem()}).front().id == "driver-hang");
}

TEST_CASE("a GPU that this driver does not support is told which one it needs") {
  constexpr int rtx5090 = 0x2b85, h100 = 0x2330, gtx1080 = 0x1b80, k80 = 0x102d;
  const auto summaryFor = [](int productId, ModuleKind kind, const std::string& version) {
    return findingFor(100,
                      [&](auto& system) {
                        system.pciGpus->front().productId = productId;
                        system.moduleKind = kind;
                        system.moduleVersion = version;
                      })
        .summary;
  };
  CHECK(summaryFor(rtx5090, ModuleKind::proprietary, "580.65") == Has{"needs the open kernel module"});
  CHECK(summaryFor(gtx1080, ModuleKind::open, "580.65") == Has{"needs the proprietary"});
  CHECK(summaryFor(gtx1080, ModuleKind::unknown, "590.44") == Has{"driver 580 or an older one"});
  CHECK(summaryFor(k80, ModuleKind::proprietary, "535.54") == Has{"driver 470"});
  CHECK(summaryFor(gtx1080, ModuleKind::proprietary, "580.65") != Has{"needs"});
  CHECK(summaryFor(h100, ModuleKind::proprietary, "580.65") != Has{"needs"});
}

TEST_CASE("a GPU that refuses a context is not called faulty without evidence") {
  const Cell vgpu{&field::virtualizationMode, 2};
  const Cell exclusive{&field::computeMode, 3};
  for (const int code : {801, 102, 46}) CHECK(findingForGpu(code, {vgpu}).id == "vgpu-refused");
  CHECK(findingForGpu(101, {exclusive}).id == "gpu-busy");
  CHECK(findingForGpu(46, {exclusive, {&field::processes, Texts{"PID 7"}}}).seen.at(1) == "PID 7");
  CHECK(findingForGpu(46, {{&field::computeMode, 2}}).id == "compute-prohibited");
  CHECK(findingForGpu(223).summary == Has{"CUDA_DISABLE_PTX_JIT"});
  const std::map<int, std::string> ids{
      {2, "out-of-memory"}, {214, "gpu-ecc"}, {221, "no-jit"}, {801, "gpu-failed"}, {101, "gpu-failed"}};
  for (const auto& expected : ids) {
    CHECK(findingForGpu(expected.first).id == expected.second);
    CHECK(findingForGpu(expected.first).suspected == "");
  }
  const Machine hung{.devices = {{{{&field::index, 0}}, Error(Status::timedOut, "late")}}};
  CHECK(diagnose({hung, healthySystem()}).front().id == "gpu-hang");
}

TEST_CASE("a GPU that the driver runs and nothing hides must be listed") {
  SystemEvidence system = healthySystem();
  system.pciGpus->push_back({"0000:3b:00.0", "nvidia"});
  CHECK(findingForGpu(0, {}, system).summary == Has{"does not list 0000:3b:00.0"});
  const auto idAfter = [&](const std::function<void(SystemEvidence&)>& change) {
    SystemEvidence changed = system;
    change(changed);
    return findingForGpu(0, {}, changed).id;
  };
  CHECK(idAfter([](auto& other) { other.variables["CUDA_VISIBLE_DEVICES"] = "0"; }) == "healthy");
  CHECK(idAfter([](auto& other) { other.nodes.push_back({"/dev/nvidia1", Access::denied}); }) == "healthy");
  CHECK(idAfter([](auto& other) { other.variables["NVIDIA_VISIBLE_DEVICES"] = "0"; }) == "healthy");
  CHECK(idAfter([](auto& other) { other.inContainer = true; }) == "healthy");
  CHECK(idAfter([](auto& other) { other.pciGpus->back().driver = "vfio-pci"; }) == "unbound-gpu");
}

TEST_CASE("a toolkit that has dropped a GPU, an absent NVML and a failed link are each told") {
  SystemEvidence system = healthySystem();
  system.toolkit = Toolkit{"/usr/local/cuda", {13, 0}};
  CHECK(findingForGpu(0, {{&field::computeCapability, "7.0"}}, system).fix == Has{"CUDA 12.9"});
  CHECK(findingForGpu(0, {{&field::computeCapability, "7.5"}}, system).id == "healthy");
  const Machine withoutNvml{.nvml = NvmlInventory{.whyAbsent = Error(Status::unavailable, "absent")}};
  CHECK(diagnose({withoutNvml, system}).front().id == "nvml-unavailable");
  const Machine broken{.peers = {{{{&peerField::from, 0}, {&peerField::to, 1}}, Error(Status::driverFailed, "no")}}};
  CHECK(diagnose({broken, system}).front().id == "link-failed");
}

TEST_CASE("a driver that was updated wants a reboot, whatever the error's number") {
  for (const int code : {803, 804, 999, 100}) {
    CAPTURE(code);
    const NvmlInventory nvml = absentNvml(Cause::versionMismatch);
    for (const Finding& finding : {findingWith(code, loading("/usr/lib/libcuda.so.590.44.01")),
                                   findingWith(code, loading("/usr/lib/libcuda.so.1"), nvml),
                                   findingWith(code, loading("/usr/lib/libcuda.so.590.44.01", true), nvml)}) {
      CHECK(finding.id == "version-mismatch");
      CHECK(finding.fix.starts_with("Reboot"));
      CHECK(finding.suspected + finding.fix != Has{"image"});
    }
  }
}

TEST_CASE("a libcuda that does not suit the module is named for what it is") {
  for (const bool inContainer : {false, true}) {
    const SystemEvidence newer = loading("/usr/local/cuda/compat/libcuda.so.590.44.01", inContainer);
    CHECK(findingWith(804, newer).id == "forward-compatibility");
    CHECK(findingWith(803, newer).fix == Has{"upgrade the host's driver"});
    CHECK(findingWith(999, newer).id == "unknown-error");
    const Finding older = findingWith(803, loading("/usr/local/cuda/compat/libcuda.so.550.54.14", inContainer));
    CHECK(older.fix == "Take the compat directory out of LD_LIBRARY_PATH and /etc/ld.so.conf.d.");
  }
  SystemEvidence stale = loading("/opt/old/libcuda.so.550.54.14");
  CHECK(findingWith(803, stale).fix == Has{"libraries of driver 580.178.04"});
  stale.libraries.push_back(library);
  CHECK(findingWith(803, stale).fix == Has{"Remove the one that was loaded"});
  CHECK(findingWith(803, loading("/lib/libcuda.so.550.54.14", true), nvmlOfOneGpu()).fix == Has{"Remove the image's"});
  CHECK(findingWith(804, loading("/opt/libcuda.so.590.44.01"), nvmlOfOneGpu()).suspected == Has{"not its own"});
  CHECK(findingFor(803).id == "driver-parts-differ");
}

TEST_CASE("NVML tells what the driver waits for") {
  const auto findingAt = [](Fabric fabric, Confidential mode, bool hasNvSwitch = false) {
    SystemEvidence system = healthySystem();
    system.hasNvSwitch = hasNvSwitch;
    return findingWith(802, system,
                       nvmlOfOneGpu({{&field::fabricState, int(fabric)}, {&field::confidentialMode, int(mode)}}));
  };
  const Finding b200 = findingAt(Fabric::starting, Confidential::off);
  CHECK(b200.summary == "The NVLink fabric is not ready");
  for (const char* part : {"fabricmanager", "NVLSM", "ib_umad"}) CHECK(b200.fix == Has{part});
  CHECK(b200.suspected + b200.fix != Has{"onfidential"});
  CHECK(findingAt(Fabric::starting, Confidential::off, true).fix != Has{"NVLSM"});
  CHECK(findingAt(Fabric::ready, Confidential::notReady, true).id == "confidential-not-ready");
  CHECK(findingAt(Fabric::ready, Confidential::ready).id == "not-ready");
  CHECK(findingFor(802).summary == "The driver says that the system is not ready");
}

TEST_CASE("a container without nodes is told apart by what was assigned to it") {
  SystemEvidence pod = loading("", true);
  pod.libraries.clear();
  pod.nodes = {{"/dev/nvidiactl", Access::missing}, {"/dev/nvidia-uvm", Access::missing}};
  for (const int code : {0, 34, 100, 999}) {
    pod.variables = {{"NVIDIA_VISIBLE_DEVICES", "GPU-52762454-ec35"}};
    CHECK(findingWith(code, pod).fix == Has{"runtimeClassName"});
    CHECK(findingWith(code, pod).fix != Has{"limit"});
    pod.variables = {{"NVIDIA_VISIBLE_DEVICES", "all"}};
    CHECK(findingWith(code, pod).id != "container-runtime");
  }
  pod.variables = {{"CUDA_VISIBLE_DEVICES", "1"}, {"NVIDIA_DRIVER_CAPABILITIES", "utility"}};
  CHECK(findingWith(100, pod).fix == Has{"--gpus"});
  CHECK(findingWith(0, pod).fix == Has{"--gpus"});
}

TEST_CASE("the advice on CUDA_VISIBLE_DEVICES fits its value") {
  const auto findingOf = [](const std::string& value, SystemEvidence system = healthySystem()) {
    system.variables["CUDA_VISIBLE_DEVICES"] = value;
    return findingWith(100, system, nvmlOfOneGpu());
  };
  const std::map<std::string, std::string> fixes{{"1", "set it to 0"},
                                                 {"1-3", "set it to 0"},
                                                 {"\"0\"", "quotes"},
                                                 {"[0]", "brackets"},
                                                 {"", "scheduler"},
                                                 {"-1", "scheduler"},
                                                 {",0", "comma"},
                                                 {"all", "every GPU"},
                                                 {"GPU-ffff", "nvidia-smi -L"},
                                                 {"52762454-ec35", "GPU- or MIG-"}};
  for (const auto& expected : fixes) {
    const std::string fix = findingOf(expected.first).fix;
    CHECK(fix == Has{expected.second});
    CHECK((fix == Has{"quotes"}) == (expected.first.find_first_of("\"[") != std::string::npos));
  }
  CHECK(findingOf("GPU-ABCD").id == "no-device");
  SystemEvidence job = healthySystem();
  job.nodes.push_back({"/dev/nvidia1", Access::denied});
  CHECK(findingOf("1", job).summary == Has{"this process can reach only GPU 0"});
}

TEST_CASE("a toolkit from before a GPU is told what still runs") {
  const auto findingOf = [](Version toolkit, const char* capability) {
    SystemEvidence system = healthySystem();
    system.toolkit = Toolkit{"/usr/local/cuda", toolkit};
    return findingForGpu(0, {{&field::computeCapability, capability}}, system);
  };
  CHECK(findingOf({11, 3}, "8.9").severity == Severity::warning);
  CHECK(findingOf({11, 3}, "8.9").fix == Has{"CUDA 11.8 or a newer one. Until then, machine code for sm_86"});
  CHECK(findingOf({12, 4}, "12.0").fix == Has{"only programs that hold PTX"});
  CHECK(findingOf({11, 8}, "8.9").id == "healthy");
  CHECK(findingOf({12, 8}, "11.0").id == "healthy");
}

TEST_CASE("a context that fails is blamed on what is really short") {
  const Cell roomy{&field::freeMem, std::int64_t{70} << 30};
  CHECK(findingForGpu(2, {roomy}).id == "host-memory");
  CHECK(findingForGpu(2, {{&field::freeMem, 1 << 20}}).id == "gpu-full");
  CHECK(findingForGpu(2, {{&field::integrated, 1}}).summary == Has{"shares with the host"});
  CHECK(findingForGpu(46, {{&field::processes, Texts{}}}).fix != Has{"Wait for"});
  CHECK(findingForGpu(214, {{&field::computeMode, 2}}).id == "gpu-ecc");
  CHECK(findingForGpu(802).id == "fabric-manager");
  SystemEvidence system = loading(library, true);
  system.addressSpaceLimit = 1 << 30;
  system.variables["CUDA_DISABLE_PTX_JIT"] = "0";
  CHECK(findingForGpu(2, {roomy}, system).fix == Has{"ulimit -v"});
  CHECK(findingForGpu(221, {}, system).fix == Has{"Mount the host's"});
  CHECK(findingForGpu(209, {}, system).id == "no-kernel-image");
}

TEST_CASE("a usual cause that the evidence rules out is not named") {
  CHECK(findingFor(999, [](auto& system) { system.hasSuspended = false; }).suspected != Has{"suspend"});
  CHECK(findingFor(3, [](auto& system) { system.moduleKind = ModuleKind::proprietary; }).fix != Has{"hmm"});
  CHECK(findingFor(101).suspected == "A GPU failed to start.");
  CHECK(findingFor(304).fix != Has{"sandbox"});
  CHECK(findingFor(100).suspected != Has{"granted"});
  CHECK(findingFor(100, [](auto& system) { system.pciGpus->front().driver = ""; }).id == "unbound-gpu");
  CHECK(findingFor(100, [](auto& system) { system.pciGpus->front().driver = "vfio-pci"; }).fix ==
        "Use it from a virtual machine, or unbind it from vfio-pci.");
  SystemEvidence system = healthySystem();
  system.inWsl = true;
  CHECK(findingWith(2, system, nvmlOfOneGpu()).id == "host-memory");
  const Machine hung{.host = linuxHost(), .error = Error(Status::timedOut, "late")};
  CHECK(diagnose({hung, healthySystem()}).front().suspected == "A GPU is wedged.");
}

TEST_CASE("a GPU that works or is set aside raises no alarm") {
  SystemEvidence system = healthySystem();
  system.pciGpus->front().productId = 0x2b85;
  system.moduleKind = ModuleKind::proprietary;
  CHECK(findingForGpu(0, {}, system).id == "healthy");
  system.pciGpus->push_back({"0000:3b:00.0", "vfio-pci"});
  CHECK(findingForGpu(0, {}, system).severity == Severity::note);
}

TEST_CASE("what a snapshot does not hold is not taken to be absent") {
  CHECK(findingWith(0, {}).summary == "The loader found no libcuda.so.1");
  CHECK(findingWith(34, {}).seen == Texts{"it failed"});
  CHECK(findingWith(802, {}).seen == Texts{"it failed"});
  CHECK(findingWith(804, {}).suspected == Has{"without a reboot, or an image"});
  CHECK(findingWith(101, {}).suspected == Has{"CUDA_DEVICE_ORDER"});
}

TEST_CASE("every CUresult of cuda.h has its name") {
  const std::regex definition(R"( +(CUDA_ERROR_\w+) += (\d+),?)");
  int count = 0;
  for (const std::string& line : linesOf(readFile(CUQUERY_CUDA_INCLUDE "/cuda.h"))) {
    std::smatch parts;
    if (!line.starts_with("    CUDA_ERROR_") || !std::regex_match(line, parts, definition)) continue;
    CHECK(cudaErrorName(std::stoi(parts[2])) == parts[1]);
    ++count;
  }
  CHECK(count > 80);
}

TEST_CASE("a report names no host, user, UUID or secret") {
  const Machine machine{.host = {{{&field::hostname, "node7.lab.example"}}},
                        .error = Error(Status::noGpu, "none", "", 100)};
  SystemEvidence system = healthySystem();
  system.home = "/users/someone";
  system.loadedLibrary = "/users/someone/node7/libcuda.so.1";
  system.libraries = {"/home/other/lib/libcuda.so.1"};
  system.variables = {{"CUDA_VISIBLE_DEVICES", "52762454-ec35-a462-174f-fe7dbd9a3a2b,GPU-5276"},
                      {"NVIDIA_API_KEY", "hunter2"},
                      {"NVIDIA_VISIBLE_DEVICES", "MIG-GPU-e5f49591-659f/1/0"}};
  std::string report = toText(describeEvidence({machine, system}));
  for (const Finding& finding : diagnose({machine, system})) report += finding.summary + Json(finding.seen).dump();
  CHECK(report == Has{"~/<host>/libcuda.so.1"});
  for (const char* secret : {"node7", "someone", "other/", "5276", "ec35", "fe7dbd", "e5f4", "659f", "hunter2"}) {
    CHECK(report != Has{secret});
  }
}

TEST_CASE("no advice for Windows names a part of Linux") {
  const SystemEvidence system{.variables = {{"CUDA_VISIBLE_DEVICES", "0,0,1"}}, .wasGathered = true};
  const Record host{{{&field::os, 1}, {&field::deviceCount, 1}}};
  std::vector<Error> errors{{Status::timedOut, "it hung"}, {Status::noGpu, "there is none"}};
  for (int code = 1; code < 1000; ++code) errors.emplace_back(Status::driverFailed, "it failed", "", code);

  std::vector<Machine> machines;
  for (const Error& error : errors) {
    machines.push_back({.host = host, .error = error});
    machines.push_back({.host = host, .devices = {{{{&field::index, 0}, {&field::processes, Texts{}}}, error}}});
  }
  for (const Cause cause : {Cause::notInstalled, Cause::versionMismatch, Cause::callFailed}) {
    machines.push_back({.host = host, .nvml = absentNvml(cause)});
  }
  const std::int64_t everySignalButXid = ~healthSignal::xid.value;  // That one is read from Linux's log.
  machines.push_back({.host = host, .devices = {{{{&field::index, 0}, {&field::healthIssues, everySignalButXid}}}}});

  for (const Machine& machine : machines) {
    for (const Finding& finding : diagnose({machine, system})) {
      const std::string text = finding.summary + finding.suspected + finding.fix;
      for (const char* word : {"module", "dmesg", "Xid", "LD_", "/dev", "ulimit", "modprobe", "libcuda", "libnvidia",
                               "persistenced", "strace", "container"}) {
        REQUIRE(text != Has{word});
      }
    }
  }
}
