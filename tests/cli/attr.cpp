#include <fmt/format.h>

#include "support/sandbox.hpp"

TEST_CASE("attr knows every name that users bring, with the right value") {
  Sandbox box;
  const Lines rows = linesOf(readFile(dataPath("names.tsv")));
  std::string names;
  std::string expected;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const Lines row = columnsOf(rows[i]);
    if (row[3].empty()) {
      CHECK(box.status("cuquery attr " + row[1]) == 6);
      continue;
    }
    names += " " + row[1];
    expected += row[3] + "\n";
  }
  CHECK(box.output("cuquery attr --raw" + names) == expected);
}

TEST_CASE("every cudaDeviceProp member equals the runtime's, and every attribute the driver's") {
  for (const std::string name : {"h100", "h200"}) {
    Sandbox box(name);
    const Json runtime = recording(name + ".cudaDeviceProp");
    std::string members;
    for (const auto& member : runtime.items()) members += " " + member.key();
    const Json device = box.run("cuquery attr --json --raw" + members).json()["devices"][0];
    for (const auto& member : runtime.items()) {
      if (member.key() != "luidDeviceNodeMask") CHECK_MESSAGE(device[member.key()] == member.value(), member.key());
    }
    const Json attributes = recording(name)["devices"][0]["attributes"];
    std::string numbers;
    std::string expected;
    for (const auto& attribute : attributes.items()) {
      numbers += " " + attribute.key();
      expected += attribute.value().dump() + "\n";
    }
    CHECK(box.output("cuquery attr --raw" + numbers) == expected);
  }
}

TEST_CASE("attr decodes flags, choices, masks and versions unless it is told not to") {
  Sandbox box;
  const std::string names =
      " ECCEnabled computeMode memoryPoolSupportedHandleTypes gpuDirectRDMAWritesOrdering cudaDriverVersion";
  CHECK(box.output("cuquery attr" + names) == "true\ndefault\nposix-fd fabric\nowner\n13.0\n");
  CHECK(box.output("cuquery attr --raw" + names) == "1\n0\n9\n100\n13000\n");
}

TEST_CASE("a number newer than the table is passed to the driver") {
  Sandbox box;
  Json machine = recording("h100");
  machine["devices"][0]["attributes"]["900"] = 42;
  box.setMachine(machine);
  CHECK(box.output("cuquery attr 900") == "42\n");
  CHECK(box.status("cuquery attr 901") == 6);
  CHECK(box.status("cuquery attr 0") == 2);
}

TEST_CASE("when attr fails its output is empty") {
  Sandbox box("8.6-rtx-3090-x2");
  const std::pair<const char*, int> failures[] = {{"cuquery attr sms luid", 6},
                                                  {"cuquery attr sms luid --csv", 6},
                                                  {"cuquery attr sms bogus", 2},
                                                  {"cuquery attr ''", 2},
                                                  {"cuquery attr -d 2 sms", 2},
                                                  {"FAKE_FAULTS=cuInit=100 cuquery attr sms", 3},
                                                  {"FAKE_FAULTS=cuDeviceGet@1=999 cuquery attr -d all sms", 4}};
  for (const auto& failure : failures) {
    CAPTURE(failure.first);
    const Run run = box.run(failure.first);
    CHECK(run.status == failure.second);
    CHECK(run.out == "");
    CHECK(run.err != "");
  }
}

TEST_CASE("the supported CUDA version is known even where cuInit fails") {
  Sandbox box;
  box.variables["FAKE_FAULTS"] = "cuInit=803";
  CHECK(box.output("cuquery attr cudaDriverVersion") == "13.0\n");
  const Json document = box.json("cuquery attr cudaDriverVersion --json");
  CHECK(document["host"]["cudaDriverVersion"] == "13.0");
  CHECK_FALSE(document.contains("devices"));
  box.removeLibrary("libcuda.so.1");
  CHECK(box.status("cuquery attr cudaDriverVersion") == 3);
}

TEST_CASE("only what was asked for is read, and a context only for a field of it") {
  Sandbox box("8.6-rtx-3090-x2");
  box.variables["FAKE_LOG"] = "calls";
  CHECK(box.output("cuquery attr --live -d 1 sms >/dev/null; cat calls") ==
        "cuInit\ncuDeviceGetCount\ncuDeviceGet@1\ncuDeviceGetAttribute@1\n");
  CHECK(
      box.output(
          "for command in 'show --all' snapshot devicequery peers; do cuquery $command; done >/dev/null; cat calls") !=
      Has{"Ctx"});
  CHECK(box.output("cuquery attr -d 1 cachePreference && grep PrimaryCtxRe calls") ==
        Has{"cuDevicePrimaryCtxRetain@1\ncuDevicePrimaryCtxRelease_v2@1\n"});
}

TEST_CASE("context fields are those of the recording") {
  Sandbox box;
  const Json context = recording("h100")["devices"][0]["context"];
  const Json device = box.json("cuquery show --context --json")["devices"][0];
  const Lines limits{"stackSize",
                     "printfFifoSize",
                     "mallocHeapSize",
                     "devRuntimeSyncDepth",
                     "devRuntimePendingLaunchCount",
                     "maxL2FetchGranularity",
                     "persistingL2CacheSize",
                     "shmemSize",
                     "cigEnabled"};
  for (std::size_t i = 0; i < limits.size(); ++i) {
    CHECK(device.at(limits[i]) == context["limits"].value(std::to_string(i), Json()));
  }
  CHECK(Json{device["leastStreamPriority"], device["greatestStreamPriority"]} == context["stream_priority_range"]);
  CHECK(device["sharedMemBankSize"] == 4);
  CHECK(device["schedulingPolicy"] == "auto");
}

TEST_CASE("-d takes ordinals, UUIDs and the PCI addresses of CUDA, nvidia-smi and lspci") {
  Sandbox box("7.5-rtx-2070-super-mixed-gtx-1050");
  for (const char* second : {"1", "' 1 '", "GPU-f6ec2128-5e43-8a3d-5376-448a6c0b5aac", "gpu-F6EC", "f6ec2128",
                             "0000:01:00.0", "00000000:01:00.0", "01:00.0", "0:1:0"}) {
    CHECK_MESSAGE(box.output(fmt::format("cuquery attr index -d {}", second)) == "1\n", second);
  }
  CHECK(box.output("cuquery -d 1,0,1 attr index") == "1\n0\n");
  CHECK(box.output("cuquery attr -d ALL index") == "0\n1\n");
  CHECK(box.run("cuquery attr -d GPU-f index").err == Has{"ambiguous"});
  for (const char* bad : {"GPU-f", "2", "''", "-1", "GPU-", "0001:01:00.0", "MIG-f6ec", "h100", "1:2:3:4"}) {
    CHECK_MESSAGE(box.status(fmt::format("cuquery attr index -d {}", bad)) == 2, bad);
  }
}
