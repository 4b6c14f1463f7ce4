#include "support/sandbox.hpp"

TEST_CASE("doctor gathers evidence and passes a healthy machine") {
  Sandbox box;
  if (!box.useFakeSystem()) return;
  const Json report = box.json("cuquery doctor --json");
  CHECK(report["evidence"]["pciGpus"] == Json{"0000:00:06.0 (nvidia)"});
  CHECK(report["evidence"]["kernelModule"] == "580.178.04");
  CHECK(report["evidence"]["deviceNodes"] == Json{"/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/nvidia0"});
  CHECK(report["findings"].back()["summary"] == "CUDA works on 1 GPU");
  CHECK(box.output("rm system/module/nvidia/version; cuquery attr driverVersion") == "580.178.04\n");
}

TEST_CASE("doctor and every other command name the same cause") {
  Sandbox box;
  if (!box.useFakeSystem()) return;
  box.variables["FAKE_FAULTS"] = "cuInit=999";
  const Run doctor = box.run("rm /dev/nvidia-uvm; cuquery doctor");
  CHECK(doctor.status == 4);
  CHECK(doctor.out == Has{"fault  /dev/nvidia-uvm is missing"});
  for (const char* command :
       {"list", "cc", "check ecc", "snapshot", "devicequery", "kernel --load $KERNELS/kernels.sm_90.cubin"}) {
    CHECK(box.run(std::string("cuquery ") + command).err == Has{"/dev/nvidia-uvm is missing"});
  }
}

TEST_CASE("each setting that a real driver rejected or cut short is blamed on its variable") {
  Sandbox box;
  if (!box.useFakeSystem()) return;
  const Lines rows = linesOf(readFile(dataPath("machines/h100.environment.tsv")));
  for (std::size_t i = 1; i < rows.size(); ++i) {
    CAPTURE(rows[i]);
    const Lines row = columnsOf(rows[i]);
    box.variables[row[0]] = row[1].substr(1, row[1].size() - 2);
    const Run run = box.run("FAKE_FAULTS=cuInit=" + row[2] + " cuquery doctor --json");
    CHECK(run.status == std::map<std::string, int>{{"0", 0}, {"100", 3}, {"101", 4}}.at(row[2]));
    if (row[2] != "0") CHECK(run.json()["findings"][0]["summary"].get<std::string>().starts_with(row[0]));
    CHECK(run.out != Has{"5276"});
    box.variables.erase(row[0]);
  }
  const Run hidden = box.run("CUDA_VISIBLE_DEVICES=0,7,1 cuquery list");
  CHECK(hidden.status == 0);
  CHECK(hidden.err == Has{"entry 2 ('7')"});
  CHECK(box.run("CUDA_VISIBLE_DEVICES=0, cuquery list").err == "");
}

TEST_CASE("doctor reports a GPU that cannot launch") {
  Sandbox box;
  Json machine = recording("h100");
  machine["devices"][0]["attributes"]["20"] = 3;
  box.setMachine(machine);
  const std::pair<const char*, const char*> faults[] = {{"cuDevicePrimaryCtxRetain=46", "gpu-busy"},
                                                        {"cuModuleLoadData=209", "no-kernel-image"},
                                                        {"cuModuleLoadData=222", "ptx-too-new"},
                                                        {"nvmlInitWithFlags=crash", "nvml-failed"}};
  for (const auto& fault : faults) {
    const Run run =
        box.run(std::string("cuquery doctor --json").insert(0, std::string("FAKE_FAULTS=") + fault.first + " "));
    CHECK(run.status == 4);
    CHECK(run.json()["findings"][0]["id"] == fault.second);
  }
  CHECK(box.run("FAKE_FAULTS=cuDevicePrimaryCtxRetain=46 cuquery doctor").out ==
        Has{"Suspected  It is in exclusive-process mode"});
  CHECK(box.status("FAKE_FAULTS=cuDevicePrimaryCtxRetain=46 cuquery doctor --no-launch") == 0);
}

TEST_CASE("doctor reads the failure in a snapshot" * linuxOnly) {
  const Run run = Sandbox().run("FAKE_FAULTS=cuInit=802 cuquery snapshot >node.json; cuquery doctor --from node.json");
  CHECK(run.status == 4);
  CHECK(run.out == Has{"Fabric Manager"});
}

TEST_CASE("an NVML of another version wants a reboot, whether or not CUDA starts") {
  Sandbox box;
  if (!box.useFakeSystem()) return;
  const Run broken = box.run("FAKE_FAULTS='cuInit=804 nvmlInitWithFlags=18' cuquery doctor --json");
  CHECK(broken.status == 4);
  CHECK(broken.json()["findings"][0]["fix"].get<std::string>().starts_with("Reboot"));
  const Json finding = box.json("FAKE_FAULTS=nvmlInitWithFlags=18 cuquery doctor --json")["findings"][0];
  CHECK(finding["id"] == "nvml-mismatch");
  CHECK(finding.dump() != Has{"container"});
}

TEST_CASE("doctor asks NVML why the system is not ready") {
  Sandbox box;
  if (!box.useFakeSystem()) return;
  box.variables["FAKE_FAULTS"] = "cuInit=802";
  const Run fabric = box.run("cuquery doctor");
  CHECK(fabric.out == Has{"ib_umad is not loaded"});
  CHECK(fabric.out != Has{"conf-compute"});
  box.setMachine(h100With({{"nvml",
                            {{"nvmlSystemGetConfComputeState", {2, 1, 0}},
                             {"nvmlSystemGetConfComputeGpusReadyState", Json::array({0})}}}}));
  CHECK(box.run("cuquery doctor").out == Has{"fault  Confidential computing is on"});
  CHECK(box.run("cuquery attr name").err == Has{"The driver says that the system is not ready"});
}

TEST_CASE("doctor says which GPUs there are when an ordinal names none") {
  Sandbox box("h200");
  if (!box.useFakeSystem()) return;
  const Run run = box.run("FAKE_FAULTS=cuInit=100 CUDA_VISIBLE_DEVICES=1 cuquery doctor --json");
  CHECK(run.json()["findings"][0]["summary"].get<std::string>() == Has{"this machine has only GPU 0"});
  CHECK(run.out != Has{"quotes"});
}

TEST_CASE("the toolkit's version is a field, which needs no driver") {
  Sandbox box;
  box.write("toolkit/include/cuda.h", "#define CUDA_VERSION 12040\r\n");
  box.write(testsWindows() ? "toolkit/bin/nvcc.exe" : "toolkit/bin/nvcc", "");
  box.removeLibrary("libcuda.so.1");
  CHECK(box.output("PATH=$PWD/toolkit/bin:$PATH WINEPATH=Z:$PWD/toolkit/bin cuquery attr toolkitVersion") == "12.4\n");
}

TEST_CASE("the toolkit is that of the first nvcc on the path" * linuxOnly) {
  Sandbox box;
  box.output(
      "mkdir -p env/bin env/conda-meta env/targets/x86_64-linux/include; touch env/bin/nvcc; chmod +x env/bin/nvcc");
  const auto report = [&] { return box.json("PATH=$HOME/env/bin:$PATH cuquery doctor --json"); };
  CHECK(report()["evidence"]["toolkit"] == "~/env/bin/nvcc, of an unknown version");
  box.write("env/targets/x86_64-linux/include/cuda.h", "#define CUDA_VERSION 12040\n");
  CHECK(report()["evidence"]["toolkit"] == "12.4 in ~/env (~/env/bin/nvcc)");
  box.write("env/conda-meta/cuda-nvcc-11.3.58-h2467b9f_0.json", "{}");
  CHECK(report()["findings"][0]["summary"] == "CUDA 11.3 is older than GPU 0, and has no target sm_90");
}
