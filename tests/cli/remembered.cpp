#include <fmt/format.h>

#include <functional>
#include <random>

#include "support/sandbox.hpp"

namespace {

/// Whether a command started the driver.
bool asksDriver(Sandbox& box, const std::string& command = "cuquery attr sms", const std::string& setUp = ":") {
  return box.output(fmt::format(
             "rm -f calls; source $DATA/create-system.sh; {}\nFAKE_LOG=calls {} >answer; cat calls 2>&1 || :", setUp,
             command)) == Has{"cuInit"};
}

/// A sandbox in which a fixed fact has been answered once.
bool remember(Sandbox& box) {
  if (!box.useFakeSystem()) return false;
  REQUIRE(asksDriver(box));
  REQUIRE_FALSE(asksDriver(box));
  return true;
}

const std::string information = "/proc/driver/nvidia/gpus/0000:00:06.0/information";

}  // namespace

TEST_CASE("only fixed facts are remembered, and only for the commands that may use them") {
  Sandbox box;
  if (!remember(box)) return;
  for (const char* command : {"attr sms cc name maxThreadsDim", "cc --as cmake -d 0",
                              "compat $KERNELS/kernels.sm_90.cubin", "kernel -d 0 $KERNELS/kernels.sm_90.cubin"}) {
    CHECK_FALSE_MESSAGE(asksDriver(box, std::string("cuquery ") + command), command);
  }
  for (const char* command : {"cc --live", "attr clockRate", "attr 900", "cc -d GPU-5276", "list -o cc", "show -o cc",
                              "check cc==9", "doctor", "peers", "snapshot", "devicequery"}) {
    CHECK_MESSAGE(asksDriver(box, std::string("cuquery ") + command), command);
  }
  const std::string fixed = "$(cuquery attr --list --json | jq -r '.fields[] | select(.fixed).name')";
  CHECK_FALSE(asksDriver(box, "cuquery attr " + fixed));
  CHECK(readFile(box.path("answer")) == box.output("cuquery attr --live " + fixed));
  CHECK(box.status("cuquery attr -d 1 sms") == 2);
}

TEST_CASE("a change in any piece of evidence sends the question to the driver") {
  const Lines changes{"echo other >system/boot_id",
                      "echo 590.44.01 >/sys/module/nvidia/version",
                      "sed -i s/GPU-5/GPU-6/ " + information,
                      "add_gpu 0000:00:07.0 1 'NVIDIA H100 80GB HBM3' 0x2330",
                      "mv /proc/driver/nvidia/gpus/0000:00:0{6,8}.0; mv /sys/bus/pci/drivers/nvidia/0000:00:0{6,8}.0",
                      "rm /sys/bus/pci/drivers/nvidia/0000:00:06.0",
                      "rm /dev/nvidia-uvm",
                      "echo 'TegraGpuPgMask: 2' >/proc/driver/nvidia/params",
                      "mount --bind -o ro /dev/nvidia0 /dev/nvidia0",
                      "cp --remove-destination $BUILD/fake/cuda/libcuda.so.1 lib/",
                      "export LD_LIBRARY_PATH=$BUILD/fake/cuda:$LD_LIBRARY_PATH",
                      "export CUDA_VISIBLE_DEVICES=0",
                      "export CUDA_ANYTHING=",
                      "export NVIDIA_VISIBLE_DEVICES=all"};
  for (const std::string& change : changes) {
    Sandbox box;
    if (!remember(box)) return;
    CHECK_MESSAGE(asksDriver(box, "cuquery attr sms", change), change);
  }
  Sandbox box;
  if (remember(box)) {
    CHECK(asksDriver(box, "$(cat $BUILD/emulator) ./other-build attr sms", "cp $BUILD/../cuquery other-build"));
  }
}

TEST_CASE("in any doubt nothing is remembered") {
  const Lines doubts{"rm -rf /proc/driver/nvidia/gpus",
                     "rm -f /sys/module/nvidia/version /proc/driver/nvidia/version",
                     "sed -i 's/GPU-.*/GPU-?/' " + information,
                     "add_gpu 0000:00:07.0 1 'NVIDIA H200' 0x2335",
                     "mkdir -p /proc/driver/nvidia/capabilities/gpu0/mig/gi1",
                     "export CUDA_MPS_PIPE_DIRECTORY=$PWD",
                     "export LD_PRELOAD=libm.so.6 ASAN_OPTIONS+=:verify_asan_link_order=0",
                     "unset HOME",
                     "export XDG_CACHE_HOME=/proc/nowhere",
                     "mkdir -p .cache; mount --bind -o ro .cache .cache",
                     "mkdir -p .cache/cuquery; chmod 777 .cache/cuquery",
                     "export FAKE_MACHINE=$DATA/machines/7.5-rtx-2070-super-mixed-gtx-1050.json",
                     "export FAKE_MACHINE=$DATA/machines/8.0-a100-80gb-pcie-mig-1g10gb.json"};
  for (const std::string& doubt : doubts) {
    Sandbox box;
    if (!box.useFakeSystem()) return;
    for (int call = 0; call < 2; ++call) CHECK_MESSAGE(asksDriver(box, "cuquery attr sms", doubt), doubt);
    CHECK(readFile(box.path("answer")) != "");
  }
}

TEST_CASE("a failure is never remembered, and drops what was") {
  Sandbox box;
  if (!remember(box)) return;
  CHECK(box.status("FAKE_FAULTS=cuInit=999 cuquery list") == 4);
  CHECK(box.status("FAKE_FAULTS=cuInit=999 cuquery cc") == 4);
  CHECK(box.status("FAKE_FAULTS=cuDeviceGetAttribute=1 cuquery cc") == 6);
  CHECK(box.output("cuquery cc") == "9.0\n");
}

TEST_CASE("what depends on which GPUs there are needs only NVML when it is asked again") {
  Sandbox box;
  if (!box.useFakeSystem()) return;
  REQUIRE(asksDriver(box, "cuquery attr memory"));
  for (const char* question : {"memory uuid count", "freeMem utilization temperature health", "-d all sms",
                               "name --json", "health --format prometheus"}) {
    CHECK_FALSE_MESSAGE(asksDriver(box, std::string("cuquery attr ") + question), question);
    CHECK(readFile(box.path("calls")) == Has{"nvmlDeviceGetUUID"});
    CHECK(readFile(box.path("answer")) == box.output(std::string("cuquery attr --live ") + question));
  }
  CHECK(asksDriver(box, "cuquery attr memory", "export FAKE_FAULTS=nvmlInitWithFlags=crash"));
}

TEST_CASE("the first cc comes from NVML, unless something speaks against CUDA") {
  for (const std::string doubt :
       {":", "export CUDA_VISIBLE_DEVICES=0", "export CUDA_DEVICE_ORDER=wrong", "rm /dev/nvidia-uvm",
        "export FAKE_FAULTS=cuDriverGetVersion=34", "export FAKE_FAULTS=nvmlDeviceGetCudaComputeCapability=nonsense",
        "cp -L lib/libcuda.so.1 libcuda.so.535.1; ln -sf $PWD/libcuda.so.535.1 lib/libcuda.so.1"}) {
    Sandbox box;
    if (!box.useFakeSystem()) return;
    CHECK_MESSAGE(asksDriver(box, "cuquery cc", doubt) == (doubt != ":"), doubt);
    CHECK(readFile(box.path("answer")) == "9.0\n");
  }
  Sandbox box;
  if (box.useFakeSystem()) CHECK(box.output("cuquery cc; FAKE_LOG=calls cuquery cc; test ! -e calls") == "9.0\n9.0\n");
}

TEST_CASE("a first cc times out cleanly if NVML answers late while libcuda hangs") {
  Sandbox box;
  if (!box.useFakeSystem()) return;
  // The lag is over a quarter of the timeout, so NVML seems stuck before it answers.
  CHECK(box.status("FAKE_FAULTS='nvmlInitWithFlags=lag cuDriverGetVersion=hang' cuquery cc --timeout 0.1") == 5);
}

TEST_CASE("over seeded sequences of changes to a machine, no answer is stale") {
  const Lines questions{"attr name",
                        "attr sms --json",
                        "attr -d all sms uuid",
                        "attr -d 2 name",
                        "attr count memory",
                        "attr -d 1 usedMem health",
                        "cc",
                        "cc --json"};
  for (unsigned seed = 1; seed <= 3; ++seed) {
    std::mt19937 random(seed);
    Sandbox box;
    if (!box.useFakeSystem()) return;
    Json machine = recording("8.0-a100-sxm4-80gb-x4");
    Json& gpus = machine["devices"];
    // No file of the kernel's shows any of the first four.
    const std::function<void()> changes[] = {
        [&] {
          const std::size_t count = 1 + random() % gpus.size();
          machine["cuda_device_count"] = count;
          for (std::size_t i = 0; i < gpus.size(); ++i) {
            gpus[i]["nvml"]["nvmlDeviceGetMigMode"] = {i >= count ? 1 : 0, 0};
          }
        },
        [&] { gpus[random() % 4]["total_mem"] = (70 + random() % 10) << 30; },
        [&] { gpus[random() % 4]["uuid"] = fmt::format("{:032x}", random()); },
        [&] { gpus[1]["nvml"]["nvmlDeviceGetCurrentClocksEventReasons"] = {random() % 2 * 0x80}; },
        [&] {
          const std::size_t sms = 100 + random() % 8;
          for (Json& gpu : gpus) gpu["attributes"]["16"] = sms;
          box.write("system/driver/nvidia/params", fmt::format("Mask: {}", sms));
        },
        [] {}};
    for (int step = 0; step < 30; ++step) {
      changes[random() % std::size(changes)]();
      box.setMachine(machine);
      const std::string command = "cuquery " + questions[random() % questions.size()];
      const Run live = box.run(command + " --live");
      const Run cheapest = box.run(command);
      INFO("seed ", seed, ", step ", step, ": ", command);
      CHECK(cheapest.status == live.status);
      CHECK(cheapest.out == live.out);
    }
  }
}

TEST_CASE("a damaged store changes nothing but speed") {
  for (const char* damage :
       {"truncate -s 100 $file", ": >$file", "printf '\\x55' | dd of=$file bs=1 seek=400 conv=notrunc status=none",
        "chmod 666 $file", "rm $file; mkfifo $file", "mv $file elsewhere; ln -s $PWD/elsewhere $file"}) {
    Sandbox box;
    if (!remember(box)) return;
    CHECK_MESSAGE(asksDriver(box, "cuquery attr sms", std::string("file=$(echo .cache/cuquery/*); ") + damage), damage);
    CHECK(readFile(box.path("answer")) == "132\n");
    CHECK_FALSE(asksDriver(box));
  }
}

TEST_CASE("the store is private, bounded, free of secrets and safe under parallel calls") {
  Sandbox box;
  if (!box.useFakeSystem()) return;
  CHECK(box.output("for i in {1..100}; do cuquery attr sms & done | sort | uniq -c | tr -s ' '") == " 100 132\n");
  box.output("for i in {1..150}; do NVIDIA_API_KEY=hunter$i cuquery cc; done");
  CHECK(std::stoi(box.output("ls .cache/cuquery | wc -l")) <= 64);
  CHECK(box.output("find .cache -perm /077; grep -rl hunter .cache || :") == "");
}
