#include <fmt/format.h>

#include "support/sandbox.hpp"

TEST_CASE("devicequery is NVIDIA's text, byte for byte" * linuxOnly) {
  for (const std::string name : {"h100", "h200"}) {
    Sandbox box(name);
    const std::string original = readFile(dataPath("machines/" + name + ".deviceQuery.txt"));
    const auto body = [](const std::string& text) { return text.substr(text.find('\n')); };
    CHECK(body(box.output("cuquery devicequery")) == body(original));
    CHECK(body(box.output("ln -s \"$(command -v cuquery)\" deviceQuery && ./deviceQuery --noprompt")) ==
          body(original));
  }
}

TEST_CASE("devicequery derives what published outputs show, despite missing attributes" * linuxOnly) {
  for (const std::string& name : recordingNames()) {
    const std::string text = Sandbox(name).output("cuquery devicequery");
    const Json devices = recording(name)["devices"];
    CHECK(text == Has{fmt::format("NumDevs = {}\nResult = PASS\n", devices.size())});
    for (const Json& device : devices) {
      const Json printed = device.value("printed", Json::object());
      if (printed.contains("memory_mib")) CHECK(text == Has{fmt::format(" {} MBytes (", printed["memory_mib"].dump())});
      if (printed.contains("cuda_cores")) {
        CHECK(text == Has{fmt::format("Cores/MP:    {} CUDA Cores", printed["cuda_cores"].dump())});
      }
    }
  }
  const std::string text = Sandbox("7.0-tesla-v100-sxm2-x8").output("cuquery devicequery");
  CHECK(text == Has{"  (080) Multiprocessors, (064) CUDA Cores/MP:"});
  CHECK(
      text ==
      Has{"simultaneously) >\n> Peer access from Tesla V100-SXM2-16GB (GPU0) -> Tesla V100-SXM2-16GB (GPU1) : Yes\n"});
  CHECK(text == Has{"(GPU0) -> Tesla V100-SXM2-16GB (GPU5) : No\n"});
}

TEST_CASE("devicequery fails as the original does, and tells the truth on standard error") {
  Sandbox box("8.6-rtx-3090-x2");
  const auto fails = [&](const std::string& faults, const std::string& ending) {
    const Run run = box.run("FAKE_FAULTS=" + faults + " cuquery devicequery");
    CHECK(run.status == 1);
    CHECK_MESSAGE(run.out.ends_with(ending + "\nResult = FAIL\n"), run.out);
    return run.err;
  };
  fails("cuInit=100", "cudaGetDeviceCount returned 100\n-> no CUDA-capable device is detected");
  fails("cuInit=34", "cudaGetDeviceCount returned 34\n-> CUDA driver is a stub library");
  CHECK(fails("cuDeviceGet@1=999", "NumDevs = 2") == Has{"GPU 1"});
  box.setMachine({{"driver_version", 13000}, {"devices", Json::array()}});
  fails("", "no CUDA-capable device is detected");
  box.removeLibrary("libcuda.so.1");
  CHECK(fails("", "returned 35\n-> CUDA driver version is insufficient for CUDA runtime version") ==
        Has{"no NVIDIA driver library"});
}

TEST_CASE("under the original's name every argument is ignored, and the status is 0 or 1" * linuxOnly) {
  Sandbox box;
  CHECK(box.output("ln -s \"$(command -v cuquery)\" deviceQuery && ./deviceQuery -device=0 --json") ==
        Has{"Result = PASS"});
  CHECK(box.status("cuquery devicequery >/dev/full") == 1);
  CHECK(box.status("cuquery devicequery --nope") == 1);
}
