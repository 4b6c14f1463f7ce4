#include "base/printable.hpp"
#include "support/sandbox.hpp"

namespace {

Json firstDevice(const Json& machine) {
  Sandbox box;
  box.setMachine(machine);
  return box.json("cuquery show --json")["devices"][0];
}

Json withAttributes(const Json& attributes, const std::string& name = "NVIDIA H100") {
  Json machine = recording("h100");
  machine["devices"][0]["attributes"].merge_patch(attributes);
  machine["devices"][0]["name"] = name;
  return machine;
}

}  // namespace

TEST_CASE("derived figures equal NVIDIA's data sheets") {
  const Json h100 = firstDevice(recording("h100"));
  CHECK(h100["architecture"] == "Hopper");
  CHECK(h100["tensorCores"] == 528);
  CHECK(h100["memoryBandwidth"].get<double>() == doctest::Approx(3.35e12).epsilon(0.01));
  CHECK(h100["peakFp32Flops"].get<double>() == doctest::Approx(67e12).epsilon(0.01));
  CHECK(h100["peakFp64Flops"].get<double>() == doctest::Approx(33.5e12).epsilon(0.01));
  CHECK(h100["precisions"] == Json{"fp16", "bf16", "tf32", "fp8"});
  if (!testsWindows()) CHECK(h100["unavailable"]["luid"] == "Windows only");
  CHECK(firstDevice(recording("h200"))["memoryBandwidth"].get<double>() == doctest::Approx(4.8e12).epsilon(0.01));
  CHECK(firstDevice(recording("12.0-rtx-5090"))["fp4"] == true);
  CHECK(firstDevice(recording("7.0-tesla-v100-sxm2-x8"))["precisions"] == Json{"fp16"});
}

TEST_CASE("a GPU that the table does not know shows all that the driver says, and guesses nothing") {
  const Json device = firstDevice(withAttributes({{"75", 14}}));
  CHECK(device["computeCapability"] == "14.0");
  CHECK(device["multiProcessorCount"] == 132);
  for (const char* name :
       {"architecture", "cudaCoresPerMultiProcessor", "cudaCores", "tensorCores", "peakFp32Flops", "fp8"}) {
    CHECK(device.at(name).is_null());
    CHECK(device["unavailable"][name] == "not known for compute capability 14.0");
  }
}

TEST_CASE("what varies by product is not taken from the capability") {
  CHECK(firstDevice(withAttributes({{"75", 7}, {"76", 5}}, "NVIDIA GeForce GTX 1660"))["tensorCores"] == 0);
  CHECK(firstDevice(withAttributes({{"75", 7}, {"76", 5}}, "NVIDIA T400"))["tensorCores"].is_null());
  CHECK(firstDevice(withAttributes({{"75", 7}, {"76", 5}, {"16", 40}}, "Tesla T4"))["tensorCores"] == 320);
  const Json reduced = firstDevice(withAttributes({{"87", 64}}));
  CHECK(reduced["peakFp64Flops"] == reduced["peakFp32Flops"].get<std::int64_t>() / 64);
}

TEST_CASE("an integrated GPU has no bandwidth") {
  for (const char* name : {"5.3-jetson-nano", "8.7-orin", "11.0-thor"}) {
    CHECK(firstDevice(recording(name)).at("memoryBandwidth").is_null());
  }
}

TEST_CASE("an attribute that the driver rejects is null alone") {
  const Json device = firstDevice(withAttributes({{"13", nullptr}}));
  CHECK(device.at("clockRate").is_null());
  CHECK(device.at("peakFp32Flops").is_null());
  CHECK(device["cudaCores"] == 16896);
  CHECK(device["totalGlobalMem"] == 85017493504);
}

TEST_CASE("NVML is joined by UUID, and is optional") {
  Sandbox box("7.5-rtx-2070-super-mixed-gtx-1050");
  CHECK(box.output("cuquery list --csv -o index,nvmlIndex,usedMem,nvlinkCount,migMode --no-header") ==
        "0,1,0,0,false\n1,0,1073741824,0,false\n");
  CHECK(box.output("cuquery attr temperature power powerLimit utilization pcieGeneration maxPcieGeneration pcieWidth "
                   "maxPcieWidth") == "48\n129940\n700000\n0\n5\n5\n16\n16\n");
  box.removeLibrary("libnvidia-ml.so.1");
  const Json device = box.json("cuquery list --json")["devices"][1];
  CHECK(device["unavailable"]["freeMem"] == "NVML is not installed");
  CHECK(device["cudaCores"] == 640);
}

TEST_CASE("a MIG instance shows its own memory and UUID") {
  Sandbox box;
  Json machine = recording("8.0-a100-80gb-pcie-mig-1g10gb");
  machine["devices"][0]["parent_uuid"] = std::string(32, 'a');
  box.setMachine(machine);
  CHECK(box.output("cuquery attr -d MIG-59a1 uuid memory freeMem migMode migInstance") ==
        "MIG-59a1d622-0510-a3a4-1500-6623a1670b42\n10200547328\n10200547328\ntrue\ntrue\n");
  box.removeSymbol("cuDeviceGetUuid_v2");
  CHECK(box.status("cuquery attr freeMem") == 6);
}

TEST_CASE("the three limits of shared memory stand together") {
  const std::string page = Sandbox().output("cuquery show | tr -s ' '");
  CHECK(page == Has{"Shared memory\n Per block, default 48 KiB\n Per block, opt-in 227 KiB\n Per SM 228 KiB\n"});
}

TEST_CASE("text fits 80 columns for every recording") {
  for (const std::string& name : recordingNames()) {
    Sandbox box(name);
    for (const std::string& line :
         linesOf(box.output("cuquery list && cuquery show --all --context 0 | grep -v libcuda.so && cuquery peers"))) {
      CHECK_MESSAGE(cuquery::displayWidth(line) <= 80, line);
    }
  }
}

TEST_CASE("list --where picks GPUs, and fails if none is left") {
  Sandbox box("8.6-rtx-3090-x2");
  CHECK(box.output("cuquery list --where 'usedMem>=1GiB' --where 'arch==ampere' -o index --no-header") == "1\n");
  const Run none = box.run("cuquery list --where 'freeMem>=1TiB' -o uuid --no-header");
  CHECK(none.status == 1);
  CHECK(none.out == "");
}

TEST_CASE("peers are those of the recording") {
  Sandbox box("7.0-tesla-v100-sxm2-x8");
  const Json links = box.json("cuquery peers --json")["peers"];
  Json accessible = Json::array();
  for (const Json& link : links) {
    if (link["access"] == true) accessible.push_back({link["from"], link["to"]});
  }
  CHECK(links.size() == 56);
  CHECK(accessible == recording("7.0-tesla-v100-sxm2-x8")["peer_access"]);
  CHECK(box.output("cuquery peers -d 1,3 --csv") ==
        "from,to,access,nativeAtomics,arrayAccess,performanceRank,link\n1,3,true,true,true,31,NODE\n3,1,true,false,"
        "true,"
        "13,NODE\n");
  CHECK(box.output("cuquery peers") == Has{"\n      0    .  yes  yes  yes  yes   no   no   no\n"});
  CHECK(Sandbox().output("cuquery peers") == Has{"one GPU"});
}
