#include <fmt/format.h>

#include "support/binaries.hpp"
#include "support/sandbox.hpp"

namespace {

/// What a real driver said of the fixtures.
Json driverAnswers() { return Json::parse(kernelFixture("driver.json")); }

const std::string cubin = " $KERNELS/kernels.sm_90.cubin";

}  // namespace

TEST_CASE("function attributes are the driver's, however the code is packed") {
  Sandbox box;
  const Json kernels = driverAnswers()["kernels"];
  for (const char* file : {"kernels.sm_90.cubin", "kernels.zstd.fatbin", "kernels.lz4.fatbin"}) {
    const Lines rows = linesOf(
        box.output(fmt::format("cuquery kernel $KERNELS/{} --cc 9.0 --csv --no-header -o name,$(seq -s, 0 15) | "
                               "sed -E 's/true/1/g; s/false|default/0/g'",
                               file)));
    CHECK(rows.size() == kernels.size());
    for (const std::string& row : rows) {
      const std::size_t comma = row.find(',');
      CHECK_MESSAGE(Json::parse("[" + row.substr(comma + 1) + "]") == kernels.at(row.substr(0, comma))["attributes"],
                    row);
    }
  }
}

TEST_CASE("a cubin of CUDA 12 gives what a driver says of it") {
  const Json kernels = driverAnswers()["abi7_kernels"];
  const Json rows = Sandbox().json("cuquery kernel $KERNELS/kernels.abi7.cubin --json")["kernels"];
  CHECK(rows.size() == kernels.size());
  for (const Json& row : rows) {
    const Json& expected = kernels.at(row["name"].get<std::string>());
    const Json attributes(expected["attributes"].begin(), expected["attributes"].begin() + 7);
    CHECK(Json{row["maxThreadsPerBlock"], row["sharedSizeBytes"], row["constSizeBytes"], row["localSizeBytes"],
               row["numRegs"], row["ptxVersion"], row["binaryVersion"]} == attributes);
    CHECK(row["bestBlockSize"] == expected["best_block_size"]);
  }
}

TEST_CASE("occupancy is the driver's, except that a launch beyond the bounds gets none") {
  Sandbox box;
  const Json kernels = driverAnswers()["kernels"];
  for (const auto& launch : kernels["scale"]["blocks_per_sm"].items()) {
    const Lines parts = columnsOf(launch.key(), ',');
    const Json rows = box.json(fmt::format("cuquery kernel{} --json --block-size {} --dynamic-shared {}", cubin,
                                           parts[0], parts[1]))["kernels"];
    for (const Json& row : rows) {
      CAPTURE(row["name"]);
      CAPTURE(launch.key());
      const Json& expected = kernels.at(row["name"].get<std::string>());
      const bool fits = row["maxThreadsPerBlock"] >= std::stoi(parts[0]);
      CHECK(row["blocksPerMultiProcessor"] == (fits ? expected["blocks_per_sm"][launch.key()] : Json(0)));
      if (parts[1] == "0") CHECK(row["bestBlockSize"] == expected["best_block_size"]);
    }
  }
  const std::string limit = "cuquery kernel" + cubin + " -o occupancy,limitedBy --csv --no-header --where name==";
  CHECK(box.output(limit + "capped --block-size 512") == "0,launch-bounds\n");
  CHECK(box.output(limit + "manyBarriers --block-size 32") == "0.078125,barriers\n");
  CHECK(box.output(limit + "scale --block-size 1024 --dynamic-shared 200KiB") == "0,shared-memory\n");
  CHECK(box.output(limit + "scale --block-size 1024 --dynamic-shared 200KiB --opt-in") == "0.5,shared-memory\n");
}

TEST_CASE("a GPU picks one target, and PTX has no figures until it is loaded") {
  Sandbox box("8.6-rtx-3090-x2");
  const std::string scale = "cuquery kernel $KERNELS/kernels.zstd.fatbin --where name==scale -o target --no-header ";
  CHECK(box.output(scale + "| sort") == "compute_90\nsm_80\nsm_90\n");
  CHECK(box.output(scale + "-d 1") == "sm_80\n");
  CHECK(box.output(scale + "--from $SOURCE/examples/h100.json") == "sm_90\n");
  CHECK(box.output(scale + "--cc 12.0") == "compute_90\n");
  CHECK(box.status(scale + "--cc 7.5") == 1);
  const Json ptx = box.json("cuquery kernel $KERNELS/load/compute_80.ptx --json")["kernels"][0];
  CHECK(ptx.at("numRegs").is_null());
  CHECK(ptx["unavailable"]["numRegs"].get<std::string>() == Has{"--load"});

  box.setMachine(recording("h100"));
  box.variables["FAKE_KERNELS"] = dataPath("kernels/driver.json");
  const Json loaded = box.json("cuquery kernel --load $KERNELS/load/compute_80.ptx --json")["kernels"][0];
  CHECK(loaded["numRegs"] == driverAnswers()["kernels"]["scale"]["attributes"][4]);
  CHECK(loaded["blocksPerMultiProcessor"] == driverAnswers()["kernels"]["scale"]["blocks_per_sm"]["1024,0"]);
  box.write("unlinked.ptx", ".version 7.0\n.target sm_80\n.entry unlinked() { ret; }\n");
  CHECK(box.json("cuquery kernel --load unlinked.ptx --json")["kernels"][0]["unavailable"]["numRegs"] ==
        "the driver cannot load it until it is linked");
  for (const auto& fault : std::map<std::string, int>{{"222", 4}, {"crash", 4}, {"hang", 5}}) {
    CHECK(box.status("FAKE_FAULTS=cuModuleLoadData=" + fault.first +
                     " cuquery kernel --load --timeout 2 $KERNELS/load/compute_80.ptx") == fault.second);
  }
}

TEST_CASE("--require is a budget that cannot pass on nothing") {
  Sandbox box;
  const std::string kernel = "cuquery kernel $KERNELS/kernels.zstd.fatbin --require 'localSizeBytes==0' ";
  const Run spills = box.run(kernel);
  CHECK(spills.status == 1);
  CHECK(spills.out == Has{"histogram"});
  CHECK(spills.out != Has{"scale"});
  CHECK(box.output(kernel + "--where 'name~convolve'") == "PASS: 2 of 2 kernels met the requirements\n");
  CHECK(box.status(kernel + "--where 'name~gemm'") == 1);
  CHECK(box.status(kernel + "--where name==scale --cc 12.0") == 1);
  CHECK(box.status(kernel + "--where name==scale --all") == 1);
  CHECK(box.run(kernel + "--json").json()["passed"] == false);
  box.write("long.ptx", ".version 7.0\n.target sm_80\n.entry _Z4gemmv() {}\n.entry _Z4gemmI" +
                            std::string(70'000, 'i') + "Evv() {}\n");
  CHECK(box.run("cuquery kernel long.ptx --where demangledName~gemm --require ptxVersion==80").out == Has{"2 of 2"});
}

TEST_CASE("kernels sort, and a lone one gets a chart") {
  Sandbox box;
  CHECK(linesOf(box.output("cuquery kernel" + cubin + " --sort regs --reverse -o demangledName --no-header")).front() ==
        "void filters::convolve<40>(double*, int)");
  CHECK(linesOf(box.output("cuquery kernel" + cubin + " --sort CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES")).back() ==
        Has{"transpose"});
  CHECK(box.output("cuquery kernel $KERNELS/load/sm_80+compute_80.fatbin") ==
        Has{"████████████████████████████████ 100%"});
  CHECK(box.run("cuquery kernel $KERNELS/relocatable.fatbin $KERNELS/load/sm_90.fatbin").err ==
        Has{"1 row from before the device link"});
}

TEST_CASE("compat agrees with cuModuleLoad, and kernel picks the code that the driver picked") {
  Sandbox box;
  const Json loads = driverAnswers()["loads"];
  REQUIRE(loads.size() >= 18);
  for (const auto& load : loads.items()) {
    CAPTURE(load.key());
    const bool loaded = load.value()["result"] == 0;
    CHECK(box.status("cuquery compat $KERNELS/load/" + load.key()) == (loaded ? 0 : 1));
    if (loaded) {
      CHECK(box.json("cuquery kernel -d 0 --json $KERNELS/load/" + load.key())["kernels"][0]["ptxVersion"] ==
            load.value()["ptxVersion"]);
    }
  }
  CHECK(box.output("cuquery kernel --cc 9.0 -o target --no-header $KERNELS/load/sm_90*{+*.fatbin,.cubin}") ==
        "sm_90a\nsm_90a\nsm_90a\n");
}

TEST_CASE("compat gives the verdict, the reason and the fix") {
  Sandbox box;
  const auto judge = [&](const std::string& arguments) {
    return box.run("cuquery compat --json " + arguments).json()["files"][0];
  };
  const Json no = judge("$KERNELS/load/sm_80+sm_120+compute_120.fatbin");
  CHECK(no["verdict"] == "no");
  CHECK(no["targets"] == Json{"sm_80", "sm_120", "compute_120"});
  CHECK(no["fix"] == "-gencode=arch=compute_90,code=sm_90");
  CHECK(judge("$KERNELS/load/compute_75.fatbin --cc 13.0")["verdict"] == "jit");
  CHECK(judge("$KERNELS/load/compute_75.fatbin --cc 8.6 --cuda 12.4")["reason"] ==
        "PTX 9.0 needs a driver for CUDA 13.0, and this one supports 12.4");
  CHECK(judge("$KERNELS/kernels.abi7.cubin --cc 9.0 --cuda 12.4")["verdict"] == "native");
  CHECK(judge("$KERNELS/kernels.sm_90.cubin --cc 9.0 --cuda 12.4")["verdict"] == "no");
  CHECK(judge("$KERNELS/load/sm_80.fatbin --cc 8.7")["verdict"] == "uncertain");

  box.write("lib.a",
            archive({{"good.o", kernelFixture("load/sm_90.fatbin")}, {"stale.o", kernelFixture("load/sm_80.fatbin")}}));
  CHECK(judge("lib.a")["missingModules"] == Json{"stale.o (sm_80)"});
  CHECK(box.status("cuquery compat lib.a") == 1);
  CHECK(box.status("cuquery compat lib.a --allow-partial") == 0);
  CHECK(box.status("cuquery compat lib.a --allow-partial --cc 7.5") == 1);
}

TEST_CASE("a module without kernels decides nothing") {
  Sandbox box;
  box.write("app", hostElf({{".nv_fatbin", kernelFixture("empty.fatbin") + kernelFixture("load/sm_90.fatbin")}}));
  box.write("stub.so", hostElf({{".nv_fatbin", kernelFixture("empty.fatbin")}}));
  CHECK(box.run("cuquery compat app --cc 9.0,7.5 -o verdict --no-header").out == "native\nno\n");
  CHECK(box.status("cuquery compat stub.so --cc 7.5") == 2);
}

TEST_CASE("a directory is searched, and a named file must hold device code" * linuxOnly) {
  Sandbox box;
  box.write("env/lib/libgpu.so.1", hostElf({{".nv_fatbin", kernelFixture("load/sm_90.fatbin")}}));
  box.write("env/lib/libcpu.so", hostElf({{".rodata", "nothing"}}));
  box.write("env/code.py", kernelFixture("load/compute_80.ptx"));
  box.output(
      "cd env; ln -s libgpu.so.1 lib/libgpu.so.2; ln -s .. lib/loop; echo 'INPUT(libgpu.so.1)' >lib/libscript.so; "
      "mkfifo pipe");
  CHECK(box.output("cuquery compat env -o file,verdict --csv --no-header") == "env/lib/libgpu.so.1,native\n");
  CHECK(box.output(
            "cd env/lib; ar crT thin.a libgpu.so.1 2>&1; cd ..; cuquery kernel lib/thin.a -o module --no-header") ==
        Has{"libgpu.so.1\n"});
  box.write("empty", "");
  box.write("cut.fatbin", kernelFixture("load/sm_90.fatbin").substr(0, 900));
  for (const std::string path : {"env/lib/libcpu.so", "env/pipe", "machine.json", "empty", "cut.fatbin", "missing"}) {
    for (const std::string command : {"compat ", "kernel ", "compat env "}) {
      const Run run = box.run(fmt::format("cuquery {}{}", command, path));
      CHECK(run.status == 2);
      CHECK(run.err == Has{path});
    }
  }
}

TEST_CASE("a name that expands without end is left mangled") {
  if (!CUQUERY_STATIC_RUNTIME) return skip("the shared C++ runtime has no demangler that can be stopped");
  // Each template takes the one before it twice.
  std::string name = "_Z1f1AIiiE";
  for (const char previous : std::string("0123456789ABCDEFGHIJKLMNOPQRSTUVWXY")) {
    name += fmt::format("S_IS{0}_S{0}_E", previous);
  }
  Sandbox box;
  box.write("bomb.ptx", ".version 7.0\n.target sm_80\n.entry " + name + "() { ret; }\n");
  CHECK(box.json("cuquery kernel bomb.ptx --json")["kernels"][0].at("demangledName").is_null());
}

TEST_CASE("--require fails on what it could not judge, and names it") {
  Sandbox box;
  box.output("cp $KERNELS/load/sm_90.fatbin a.o");
  const std::pair<const char*, const char*> cases[] = {{"lto_90.fatbin", ""},
                                                       {"sm_80.fatbin", "--cc 9.0"},
                                                       {"sm_80.fatbin", "--load"},
                                                       {"compute_80.ptx", "--where 'numRegs>0'"}};
  box.variables["FAKE_KERNELS"] = dataPath("kernels/driver.json");
  for (const auto& entry : cases) {
    CAPTURE(entry.second);
    const std::string command = fmt::format("cp $KERNELS/load/{} b.o; cuquery kernel a.o b.o --require 'regs<64' {}",
                                            entry.first, entry.second);
    for (const char* format : {"", " --json"}) {
      const Run run = box.run(command + format);
      CHECK(run.status == 1);
      CHECK((*format == '\0' ? run.out + run.err : run.err) == Has{"b.o"});
    }
    CHECK(box.status(command + " --where 'file!~b.o'") == 0);
  }
  box.write("lib.a",
            archive({{"good.o", kernelFixture("load/sm_90.fatbin")}, {"stale.o", kernelFixture("load/sm_80.fatbin")}}));
  CHECK(box.run("cuquery kernel lib.a --cc 9.0 --require 'regs<64'").err ==
        Has{"lib.a (stale.o): it has no code for 9.0"});
  CHECK(box.json("cuquery kernel lib.a --cc 9.0 --json")["skipped"][0]["file"] == "lib.a");
}

TEST_CASE("what a directory holds that looks like a binary but cannot be read is counted, named, and fails" *
          linuxOnly) {
  Sandbox box;
  const std::string library = hostElf({{".nv_fatbin", kernelFixture("load/sm_90.fatbin")}});
  box.write("env/good.so", library);
  box.write("env/empty.so.1", "");
  box.write("env/zeroed.o", library.substr(0, library.size() - 200) + std::string(200, '\0'));
  box.write("env/pointer.cubin", "version 1\nsize 1234\n");
  box.output("ln -s nowhere env/dangling");
  for (const char* command : {"compat env", "kernel env --require 'regs<64'"}) {
    const Run run = box.run(fmt::format("cuquery {} --json", command));
    CHECK(run.status == 2);
    CHECK(run.json()["passed"] == false);
    CHECK(run.json()["skipped"].size() == 4);
    CHECK(run.err == Has{"skipped all or part of 4 files"});
    for (const char* name : {"empty.so.1", "zeroed.o", "pointer.cubin", "dangling"}) CHECK(run.err == Has{name});
  }
}

TEST_CASE("a document is whole even if memory runs out" * linuxOnly) {
  if (!CUQUERY_PLAIN_BUILD) return;  // Sanitizers and emulators reserve far more address space.
  Sandbox box;
  std::string ptx = ".version 7.0\n.target sm_80\n";
  for (int kernel = 0; kernel < 60'000; ++kernel) ptx += fmt::format(".entry k{}() {{}}\n", kernel);
  box.write("many.ptx", ptx);
  const Run run = box.run("ulimit -v 60000; cuquery kernel $KERNELS/*.cubin{,,,,,,,,,,,,,,,} many.ptx --json");
  CHECK(run.status == 2);
  CHECK(run.json()["error"]["message"] == "out of memory");
}
