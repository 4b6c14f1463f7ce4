// compat and kernel on what Python users have: wheels, environments, caches, and NVIDIA's libraries.
#include <fmt/format.h>

#include "support/binaries.hpp"
#include "support/sandbox.hpp"

namespace {

std::string fatbin(const std::string& name) { return kernelFixture("load/" + name + ".fatbin"); }

std::string library(const std::string& fatbins) { return hostElf({{".nv_fatbin", fatbins}}); }

/// One module with the images of all these, of which the first three are for three generations.
std::string generalModule() {
  constexpr std::size_t header = 16;
  std::string entries;
  for (const char* name : {"sm_80", "sm_90", "sm_100f"}) entries += fatbin(name).substr(header);
  return patched(fatbin("sm_80").substr(0, header), 8, std::uint64_t{entries.size()}) + entries;
}

/// A program whose device link gave the first fatbin, from the modules of the second.
std::string linked(const std::string& result, const std::string& sources, const std::string& wholeModule = "") {
  const std::string registration = patched(patched(std::string(24, '\0'), 0, 0x466243B1U), 4, 2U);
  return hostElf(
      {{".nv_fatbin", result + wholeModule}, {"__nv_relfatbin", sources}, {".nvFatBinSegment", registration}});
}

std::string verdictOf(Sandbox& box, const std::string& contents, const std::string& options,
                      const std::string& name = "app") {
  box.write(name, contents);
  return box.run(fmt::format("cuquery compat {} {} --json", name, options)).json()["files"][0]["verdict"];
}

void addPackage(Sandbox& box, const std::string& name, const std::string& file, const std::string& contents) {
  const std::string site = "venv/lib/python3.12/site-packages/";
  box.write(site + file, contents);
  box.write(site + name + ".dist-info/RECORD", "x.py,,\r\n" + file + ",sha256=a,1\r\n");
}

const std::string launchBudget = "cuquery kernel --require 'occupancy>0.2' ";

void addTritonVariant(Sandbox& box, const std::string& directory, int sharedBytes) {
  box.write(directory + "/scale.cubin", kernelFixture("load/sm_90a.cubin"));
  box.write(directory + "/scale.json", fmt::format(R"({{"hash": "0", "num_warps": 8, "shared": {}}})", sharedBytes));
}

}  // namespace

// On an H100, programs built in each of these ways ran or failed as is expected here.
TEST_CASE("the driver links separately compiled code again from its PTX") {
  Sandbox box;
  const std::string emptyResult = patched(fatbin("sm_80").substr(0, 16), 8, std::uint64_t{0});
  const std::string withPtx = fatbin("sm_80+compute_80");
  CHECK(verdictOf(box, linked(fatbin("sm_80"), withPtx + withPtx), "--cc 9.0") == "jit");
  CHECK(verdictOf(box, linked(fatbin("sm_80"), withPtx), "--cc 8.0") == "native");
  CHECK(verdictOf(box, linked(emptyResult, fatbin("compute_75")), "--cc 9.0") == "jit");
  CHECK(verdictOf(box, linked(fatbin("sm_80"), withPtx + fatbin("sm_80")), "--cc 9.0") == "no");
  CHECK(verdictOf(box, linked(fatbin("sm_80"), withPtx, fatbin("sm_80")), "--cc 9.0") == "partial");
}

TEST_CASE("machine code needs a driver of its toolkit's major version") {
  Sandbox box;
  CHECK(verdictOf(box, fatbin("sm_100f"), "--cc 10.0 --cuda 12.9") == "no");
  CHECK(verdictOf(box, fatbin("sm_100f"), "--cc 10.0 --cuda 13.0") == "native");
  CHECK(verdictOf(box, kernelFixture("kernels.abi7.cubin"), "--cc 9.0 --cuda 11.8") == "no");
  CHECK(verdictOf(box, kernelFixture("kernels.abi7.cubin"), "--cc 9.0 --cuda 12.0") == "native");
}

TEST_CASE("NVIDIA's libraries are judged by their general modules, and a user's by all") {
  Sandbox box;
  const std::string code = library(generalModule() + fatbin("sm_90a") + fatbin("compute_75"));
  CHECK(verdictOf(box, code, "--cc 8.6", "libcublas.so.13") == "native");
  CHECK(verdictOf(box, code, "--cc 8.6", "libcublas_wrapper.so") == "partial");
  for (const char* name : {"libcusparse.so.12", "app"}) {
    CHECK(verdictOf(box, code, "--cc 7.5 --allow-partial", name) == "no");
  }
  CHECK(box.run("cuquery compat libcusparse.so.12 --cc 7.5").out == Has{"a build that is made for 7.5"});
  CHECK(verdictOf(box, library(fatbin("sm_80") + fatbin("sm_90")), "--cc 9.0", "libcufft.so.12") == "native");
}

TEST_CASE("advice names a toolkit that can follow it") {
  Sandbox box;
  const auto fixFor = [&](const std::string& options) {
    return box.run("cuquery compat $KERNELS/load/sm_90.fatbin --json " + options)
        .json()["files"][0]["fix"]
        .get<std::string>();
  };
  CHECK(fixFor("--cc 7.0") == "-gencode=arch=compute_70,code=sm_70 with CUDA 12.9 or older");
  CHECK(fixFor("--cc 12.0") == Has{"with CUDA 12.8 or newer"});
  CHECK(fixFor("--cc 9.0 --cuda 12.7") == Has{"with CUDA 12.6 or older, or driver 580 or newer"});
}

TEST_CASE("an environment gets a line for each package, worst first" * linuxOnly) {
  Sandbox box;
  addPackage(box, "torch-2.11.0", "torch/lib/libtorch_cuda.so", library(generalModule()));
  addPackage(box, "a_plugin-1.0", "a_plugin/_C.so", library(fatbin("compute_75")));
  CHECK(box.run("cuquery compat venv --cc t4").out ==
        "torch 2.11.0: no, it has no code for 7.5 (oldest is 8.0)\n"
        "a-plugin 1.0: jit\n"
        "FAIL: 1 of 2 packages has GPU code that will not run on compute capability 7.5.\n"
        "  It needs a build that is made for 7.5.\n");
  CHECK(box.output("cuquery compat venv/lib/python3.12/site-packages/") == Has{"PASS"});
  CHECK(box.output("cuquery compat venv --cc h100") == Has{"The driver was taken to be new enough"});
  CHECK(box.run("cuquery compat venv/lib/python3.12/site-packages/torch --cc t4").out ==
        Has{"FAIL: lib/libtorch_cuda.so on 7.5: it has no code for 7.5"});
  CHECK(box.json("cuquery compat venv --json")["files"][1]["package"] == "torch");
  for (const char* pattern : {"Torch", "'libtorch*'", "torch/lib"}) {
    CHECK(box.status(std::string("cuquery compat venv --cc t4 --exclude ") + pattern) == 0);
  }
  CHECK(box.status("cuquery compat venv --cc t4 --exclude tor") == 1);
  CHECK(box.status("cuquery compat venv --exclude '*'") == 2);

  box.write("prefix/lib/libx.so", library(fatbin("sm_80")));
  box.write("prefix/bin/mine", library(fatbin("sm_90")));
  box.write("prefix/conda-meta/libx-2.1-h0.json", R"({"name": "libx", "version": "2.1", "files": ["lib/libx.so"]})");
  CHECK(box.run("cuquery compat prefix")
            .out.starts_with("libx 2.1: no, it has no code for 9.0 (newest is 8.0)\nbin/mine: native\n"));
}

TEST_CASE("a wheel is read in place, and one that is damaged or swollen is refused" * linuxOnly) {
  Sandbox box;
  box.write("pkg/good.so", library(fatbin("sm_90")));
  box.write("pkg/__init__.py", "");
  const std::string wheel = "dist/my_pkg-1.2-py3-none-any.whl";
  const std::string pack = "mkdir -p dist; cmake -E tar cf " + wheel + " --format=zip pkg; ";
  box.output(pack);
  for (const std::string& argument : {wheel, std::string("dist")}) {
    CHECK(box.output("cuquery compat " + argument).starts_with("my-pkg 1.2: native\n"));
    CHECK(box.output("cuquery kernel -o file,name --csv --no-header " + argument)
              .starts_with(wheel + "/pkg/good.so,scale"));
  }
  CHECK(box.run("head -c 300 dist/*.whl >cut.whl; cuquery compat cut.whl").err == Has{"cut or corrupt"});
  const Run empty = box.run("touch pkg/empty.so; " + pack + "cuquery compat dist");
  CHECK(empty.status == 2);
  CHECK(empty.err == Has{"pkg/empty.so: the file is empty"});
  CHECK(box.run("rm pkg/empty.so; truncate -s 70M pkg/good.so; " + pack + "cuquery compat dist").err ==
        Has{"100 times its size"});
}

TEST_CASE("compat refuses what kernel refuses") {
  Sandbox box;
  CHECK(box.status("head -c -20 $KERNELS/load/compute_80.ptx >cut.ptx; cuquery compat cut.ptx") == 2);
  for (const char* name : {"kernels.sm_90.cubin", "load/sm_90.fatbin"}) {
    std::string bytes = kernelFixture(name);
    std::fill(bytes.begin() + std::ssize(bytes) / 2, bytes.end(), '\0');
    box.write("zeroed", bytes);
    CHECK(box.status("cuquery compat zeroed") == 2);
  }
}

TEST_CASE("a thin archive may have more members than a process has descriptors") {
  Sandbox box;
  box.write("one.o", library(fatbin("sm_90")));
  CHECK(box.output("for i in $(seq 100); do ln one.o $i.o; done; ar qcST thin.a [0-9]*.o; ulimit -n 40; cuquery kernel "
                   "thin.a --csv | wc -l") == "101\n");
}

TEST_CASE("Triton's cache gives each kernel's launch, and CuPy's is read") {
  Sandbox box;
  const Json recorded = Json::parse(readFile(dataPath("kernels/driver.json")))["kernels"]["scale"]["blocks_per_sm"];
  for (const auto& launch : std::map<char, std::pair<int, int>>{{'A', {8, 36000}}, {'B', {1, 12000}}}) {
    const std::string stem = "triton/" + std::string(52, launch.first) + "/scale";
    box.write(stem + ".cubin", kernelFixture("load/sm_90a.cubin"));
    box.write(stem + ".ptx", kernelFixture("load/compute_80.ptx"));
    box.write(stem + ".json",
              Json{{"num_warps", launch.second.first}, {"shared", launch.second.second}, {"num_stages", 3}}.dump());
  }
  const Json kernels = box.json("cuquery kernel triton --json")["kernels"];
  REQUIRE(kernels.size() == 2);
  CHECK(kernels[0]["blocksPerMultiProcessor"] == recorded["256,36000"]);
  CHECK(kernels[1]["blocksPerMultiProcessor"] == recorded["32,12000"]);
  CHECK(kernels[0]["module"] == "8 warps, 3 stages");
  CHECK(box.output("cuquery kernel triton | tr -s ' '") == Has{"BBBBBB/scale.cubin 1 warp, 3 stages"});
  CHECK(box.output("cuquery kernel triton --dynamic-shared 0 -o dynamicSharedBytes --no-header") == "0 B\n0 B\n");
  CHECK(box.run("cuquery kernel triton --dynamic-shared 64KiB").err.empty());
  CHECK(box.run("cuquery kernel triton --dynamic-shared 384KiB --require 'local==0'").err ==
        Has{"2 kernels cannot be launched"});

  std::string cubin = kernelFixture("load/sm_90a.cubin");
  cubin.pop_back();
  box.write("cupy/entry.cubin", std::string(40, 'e') + cubin);
  CHECK(box.output("cuquery kernel cupy -o name --no-header") == "scale\n");
}

TEST_CASE("at 80 columns a kernel of Triton's keeps its name and its limit" * linuxOnly) {
  Sandbox box;
  for (const char letter : {'A', 'B'}) addTritonVariant(box, "cache/" + std::string(52, letter), 1000 * letter);
  const std::string narrow = box.output("COLUMNS=80 script -qec 'cuquery kernel cache' /dev/null");
  CHECK(narrow == Has{"LIMIT"});
  CHECK(narrow == Has{" scale\r\n"});
  CHECK(narrow != Has{"AAAA"});
  CHECK(box.output("COLUMNS=200 script -qec 'cuquery kernel cache' /dev/null") == Has{"AAAA"});
}

TEST_CASE("a launch of Triton's that cannot be read is named, and costs only its own kernel" * linuxOnly) {
  Sandbox box;
  box.variables["FAKE_KERNELS"] = dataPath("kernels/driver.json");
  addTritonVariant(box, "cache/bad", 0);
  addTritonVariant(box, "cache/good", 0);
  const auto checkRefused = [&](const std::string& options = "") {
    const Run run = box.run(launchBudget + "cache -o file --csv --no-header " + options);
    CHECK(run.status == 2);
    CHECK(run.out == "cache/good/scale.cubin\n");
    CHECK(run.err == Has{"cache/bad/scale.json"});
  };
  const Lines texts{"",
                    R"({"hash": "0)",
                    R"({"hash": "0)" + std::string(9, '\0'),
                    R"({"num_warps": 4, "shared": 20)",
                    R"({"num_warps": 4, "shared": 0}})",
                    R"([{"num_warps": 4, "shared": 0}])",
                    R"({"num_warps": 4})",
                    R"({"num_warps": 0, "shared": 0})",
                    R"({"num_warps": "4", "shared": 0})",
                    R"({"num_warps": 4, "shared": -1})",
                    R"({"num_warps": 4, "shared": 18446744073709551615})",
                    R"({"num_warps": 4, "shared": 1e999})",
                    std::string(3 << 20, ' ') + R"({"num_warps": 4, "shared": 0})"};
  for (const std::string& text : texts) {
    CAPTURE(text.substr(0, 60));
    box.write("cache/bad/scale.json", text);
    checkRefused();
  }
  checkRefused("--load");
  CHECK(box.status("cuquery compat cache") == 0);
  box.output("ln -sf nowhere cache/bad/scale.json");
  checkRefused();
  for (const char* witness : {"__grp__scale.json", "scale.ttir", "scale.ttgir"}) {
    box.output(fmt::format("cd cache/bad; find . ! -type d ! -name scale.cubin -delete; touch {}", witness));
    checkRefused();
  }
  const std::string hashed(52, 'A');
  box.write(hashed + "/scale.cubin", kernelFixture("load/sm_90a.cubin"));
  CHECK(box.run("cd " + hashed + "; cuquery kernel scale.cubin").err == Has{"scale.json is missing"});
}

TEST_CASE("another program's JSON beside a cubin is no fault") {
  Sandbox box;
  box.write("out/scale.cubin", kernelFixture("load/sm_90a.cubin"));
  const Lines texts{R"({"shared": true})", "[1, 2]",   "{}\n{}\n",
                    "// notes\n{}",        "{ a: 1 }", Json{{"log", std::string(2 << 20, 'x')}}.dump()};
  for (const std::string& text : texts) {
    box.write("out/scale.json", text);
    CHECK_MESSAGE(box.status(launchBudget + "out") == 0, text.substr(0, 60));
  }
}

TEST_CASE("a variant of Triton's keeps its launch through links and in a wheel") {
  Sandbox box;
  addTritonVariant(box, "cache/a", 0);
  addTritonVariant(box, "cache/b", 200'000);
  for (const char* link : {"ln -f", "ln -sfr"}) {
    CHECK(box.run(fmt::format("{} cache/a/scale.cubin cache/b; {}cache", link, launchBudget)).out ==
          Has{"FAIL: 1 of 2 kernels"});
  }
  addTritonVariant(box, "cache/b", 200'000);
  CHECK(box.status("ln -s cache/b/scale.cubin alias; " + launchBudget + "alias") == 1);
  CHECK(box.run("cmake -E tar cf c.whl --format=zip cache; " + launchBudget + "c.whl").out == Has{"FAIL: 1 of 2"});
  CHECK(box.run(launchBudget + "c.whl --load").err == Has{"Unpack the wheel"});
}

TEST_CASE("a library that is excluded in one place is still judged in another" * linuxOnly) {
  const std::string compat = "; cuquery compat . -o file,verdict --csv --no-header --exclude ";
  for (const char* link : {"mkdir -p .venv/lib; ln .tox/py/lib/x.so .venv/lib",
                           "mkdir -p .venv/lib; ln -sr .tox/py/lib/x.so .venv/lib", "ln -s .tox/py .venv"}) {
    for (const char* pattern : {".tox", ".tox/py/lib", "'.tox*.so'"}) {
      Sandbox box;
      box.write("project/.tox/py/lib/x.so", library(fatbin("sm_80")));
      const Run run = box.run(fmt::format("cd project; {}{}{}", link, compat, pattern));
      CHECK_MESSAGE(run.out == "./.venv/lib/x.so,no\n", link, pattern);
      CHECK(run.status == 1);
    }
  }
}

TEST_CASE("each hard link has its own row, package and name") {
  Sandbox box;
  addPackage(box, "pkg-1.0", "pkg/libcublas.so.13", library(generalModule() + fatbin("sm_90a")));
  box.output("cd venv; ln lib/*/*/pkg/libcublas.so.13 .; ln libcublas.so.13 mine.so");
  CHECK(box.run("cuquery compat venv --cc 8.0,9.0 -o package,verdict --csv --no-header").out ==
        "pkg,native\npkg,native\n,native\n,native\n,partial\n,native\n");
  CHECK(box.status("ln -s venv/libcublas.so.13 alias.so; cuquery compat alias.so --cc 8.0") == 0);
}

TEST_CASE("conda's second name for a directory changes nothing" * linuxOnly) {
  Sandbox box;
  const std::string site = "lib/python3.11/site-packages/";
  box.write("prefix/lib/libgood.so", library(fatbin("sm_90")));
  box.write("prefix/" + site + "torch/x.so", library(fatbin("sm_80")));
  box.write("prefix/conda-meta/pytorch-2.1-0.json",
            Json{{"name", "pytorch"}, {"version", "2.1"}, {"files", {site + "torch/x.so"}}}.dump());
  box.output("ln -s python3.11 prefix/lib/python3.1");
  const Json torch = box.run("cuquery compat prefix --json").json()["files"][1];
  CHECK(torch["file"] == "prefix/" + site + "torch/x.so");
  CHECK(torch["package"] == "pytorch");
  for (const char* pattern : {"pytorch", "lib/python3.11"}) {
    CHECK(box.status(fmt::format("cuquery compat prefix --exclude {}", pattern)) == 0);
  }
  box.write("prefix/" + site + "torch-2.1.dist-info/RECORD", "torch/x.so,,\n");
  for (const char* name : {"pytorch", "torch"}) {
    CHECK(box.status(fmt::format("cuquery compat prefix --exclude {}", name)) == 0);
  }
}

TEST_CASE("kernel claims no occupancy for large clusters, and takes the habits of its users") {
  Sandbox box;
  const std::string kernel = "cuquery kernel $KERNELS/kernels.sm_90.cubin ";
  const std::string page = box.output(kernel + "--where name==inCluster | tr -s ' '");
  CHECK(page == Has{"Cluster width 4"});
  CHECK(page != Has{"100%"});
  CHECK(box.output(kernel + "--sort -regs") == box.output(kernel + "--sort regs --reverse"));
  CHECK(box.run(kernel + "--where name==scale --dynamic-shared 64KiB").err == Has{"--opt-in"});
}

TEST_CASE("a product's name stands for its capability") {
  Sandbox box;
  CHECK(box.output("cuquery cc v100,a10g L40S h100 b200 'rtx 5090' orin RTX3090ti --as cmake") ==
        "70;86;87;89;90;100;120\n");
  for (const char* name : {"h100", "h200", "12.0-rtx-5090", "8.9-l4", "8.7-orin", "8.6-rtx-3090-x2",
                           "7.0-tesla-v100-sxm2-x8", "8.0-a100-sxm4-80gb-x4", "11.0-thor", "3.7-tesla-k80"}) {
    Sandbox recorded(name);
    CHECK(recorded.output("cuquery cc \"$(cuquery attr name)\" --as sm") == recorded.output("cuquery cc --as sm"));
  }
  const Run ambiguous = box.run("cuquery cc 'rtx 6000'");
  CHECK(ambiguous.status == 2);
  CHECK(ambiguous.err == Has{"RTX 6000 Ada (8.9)"});
  CHECK(box.status("cuquery cc h1000") == 2);
}

TEST_CASE("a driver that is too old for the GPU or the code is blamed once, by its number") {
  Sandbox box;
  const std::string old = kernelFixture("kernels.abi7.cubin");
  CHECK(verdictOf(box, fatbin("compute_75"), "--cc 5090 --cuda 12.4") == "no");
  CHECK(box.run("cuquery compat app --cc 5090 --cuda 12.4").out == Has{"driver 5"});
  CHECK(verdictOf(box, old, "--cc h100 --cuda 535.104.05") == "native");
  CHECK(verdictOf(box, old, "--cc h100 --cuda 470") == "no");

  for (const std::string name : {"a", "b", "c", "d", "e"}) {
    addPackage(box, name + "-1.0", name + "/_C.so", library(fatbin("sm_90")));
  }
  const Lines lines = linesOf(box.run("cuquery compat venv --cc h100 --cuda 12.4").out);
  REQUIRE(lines.size() == 3);
  CHECK(lines[0].starts_with("a 1.0, b 1.0, c 1.0 and 2 more: no, "));
  CHECK(lines[1] == "FAIL: 5 of 5 packages need a newer driver than this one, which supports CUDA 12.4.");
  CHECK(lines[2] == "  Each needs driver 580 or newer.");
}

TEST_CASE("no advice names a toolkit that the failing build has used") {
  Sandbox box;
  addPackage(box, "old-1.0", "old/kernel.cubin", kernelFixture("kernels.abi7.cubin"));
  CHECK(box.run("cuquery compat venv --cc 6.1").out == Has{"It needs a build that is made for 6.1.\n"});
}

TEST_CASE("a package's modules for one other GPU are no fault, but a user's are") {
  Sandbox box;
  const std::string code = library(fatbin("sm_80") + fatbin("sm_80") + fatbin("sm_90a"));
  addPackage(box, "runtime-1.0", "runtime/lib.so", code);
  CHECK(box.status("cuquery compat venv --cc 8.0") == 0);
  CHECK(verdictOf(box, code, "--cc 8.0") == "partial");
}

TEST_CASE("a wheel in the format of large ones is read, and a link in it is passed over" * linuxOnly) {
  Sandbox box;
  box.write("pkg/good.so", library(fatbin("sm_90")));
  if (box.status("command -v zip") != 0) return skip("zip is not installed");
  CHECK(box.output("ln -s good.so pkg/link.so; zip -qry -fz a-1.0-py3-none-any.whl pkg; cuquery compat *.whl")
            .starts_with("a 1.0: native\n"));
  CHECK(box.output("zip -qr - pkg/good.so | cat >b.whl; cuquery compat b.whl") == Has{"native"});
}
