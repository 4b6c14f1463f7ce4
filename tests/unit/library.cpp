#include <dlfcn.h>

#include <filesystem>

#include "cuquery/cuquery.hpp"
#include "support/sandbox.hpp"

using namespace cuquery;

namespace {

/// Once the fake libraries are in the process, the loader hands them out by name.
void loadFakeDriver() {
  setenv("FAKE_MACHINE", dataPath("machines/7.0-tesla-v100-sxm2-x8.json").c_str(), 1);
  const auto fakes = std::filesystem::canonical("/proc/self/exe").parent_path() / "fake";
  for (const char* library : {"cuda/libcuda.so.1", "nvml/libnvidia-ml.so.1"}) {
    REQUIRE(dlopen((fakes / library).c_str(), RTLD_LAZY) != nullptr);
  }
}

}  // namespace

TEST_CASE("devices are found by ordinal, UUID and PCI location") {
  loadFakeDriver();
  CHECK(deviceCount() == 8);
  CHECK(Device().ordinal() == 0);
  CHECK(Device::find("GPU-6e3c7ee9").ordinal() == 7);
  CHECK(Device::atPciLocation(0, 0, 11).ordinal() == 7);
  CHECK_THROWS_AS(Device(8), Error);
  CHECK_THROWS_AS(Device::find("0,1"), Error);
}

TEST_CASE("fields are read, typed, by name or attribute") {
  loadFakeDriver();
  const Device gpu(3);
  CHECK(gpu.get<std::int64_t>("multiProcessorCount") == 80);
  CHECK(gpu.get<std::int64_t>(16) == 80);
  CHECK(gpu.get<bool>("ECCEnabled"));
  CHECK(gpu.get<std::string>("computeMode") == "default");
  CHECK(gpu.get<Integers>("maxThreadsDim") == Integers{1024, 1024, 64});
  CHECK(gpu.get<std::int64_t>("usedMem") == std::int64_t{3} << 30);
  CHECK(gpu.get<std::int64_t>("deviceCount") == 8);
  CHECK(gpu.capability() == ComputeCapability{7, 0});
  CHECK(gpu.capability().coresPerMultiProcessor() == 64);
  CHECK_THROWS_WITH_AS(std::ignore = gpu.get<std::string>("luid"), "luid is unavailable: Windows only", Error);
  CHECK_THROWS_WITH_AS(std::ignore = gpu.get<bool>("name"), "name is of type text", Error);
  CHECK_THROWS_AS(std::ignore = gpu.cell(kernelField("numRegs")), Error);
}

TEST_CASE("peer access and records as text") {
  loadFakeDriver();
  CHECK(Device(0).canAccess(Device(4)));
  CHECK_FALSE(Device(0).canAccess(Device(5)));
  const Record record = Device(1).read({&deviceField("index"), &deviceField("cc"), &deviceField("l2CacheSize")});
  CHECK(toLine(record) == "index=1, computeCapability=7.0, l2CacheSize=6 MiB");
  CHECK(toText(record) == "GPU 1\n\nIdentity\n  Compute capability  7.0\n\nMemory\n  L2 cache            6 MiB\n");
}

TEST_CASE("kernels of a file large enough for threads arrive in order") {
  const std::string one = readFile(dataPath("kernels/kernels.zstd.fatbin"));
  std::string many;
  for (int copy = 0; copy < 100; ++copy) many += one;
  const Sandbox box;
  box.write("many.fatbin", many);
  const auto rowsOf = [](const std::string& path) {
    std::string rows;
    CHECK(forEachKernel(path,
                        {.fields = {&kernelField("demangledName"), &kernelField("target"), &kernelField("occupancy")}},
                        [&](const Record& kernel) { rows += toLine(kernel); }));
    return rows;
  };
  std::string expected;
  for (int copy = 0; copy < 100; ++copy) expected += rowsOf(dataPath("kernels/kernels.zstd.fatbin"));
  CHECK(rowsOf(box.path("many.fatbin")) == expected);
}
