// What people bring from nvidia-smi, and what their scripts need.
#include <fmt/format.h>

#include "support/sandbox.hpp"

TEST_CASE("nvidia-smi's names are accepted where they mean the same, and else lead to the field") {
  Sandbox box;
  CHECK(box.output("cuquery attr temperature.gpu gpu_name pcie.link.gen.max") ==
        box.output("cuquery attr temperature name maxPcieGeneration"));
  const std::map<std::string, std::string> hints{
      {"attr memory.total", "'totalGlobalMem', which is in bytes"},
      {"check 'memory.used<1000'", "'usedMem'"},
      {"attr pci.bus_id", "'pciAddress'"},
      {"--query-gpu=index,name,memory.free --format=csv,noheader", "cuquery list --csv -o nvmlIndex,name,freeMem"},
      {"list --format csv,noheader", "--no-header"},
      {"-L", "-o index,name,uuid"},
      {"-i 0", "Use -d"},
      {"topo -m", "cuquery peers"},
      {"-l 1", "watch -n 1 cuquery"},
      {"-device=0", "Use: -d 0"},
      {"health", "'cuquery doctor'"},
      {"ps", "'cuquery list'"},
      {"temperature", "cuquery attr temperature"},
      {"attr pers", "'persistenceMode'"}};
  for (const auto& hint : hints) {
    const Run run = box.run("cuquery " + hint.first);
    CHECK(run.status == 2);
    CHECK(run.err == Has{hint.second});
  }
  CHECK(box.output("cuquery version") == box.output("cuquery --version"));
  CHECK(box.output("cuquery attr util") == box.output("cuquery attr gpuUtilization"));
  CHECK(linesOf(box.output("cuquery --help")).size() <= 50);
}

TEST_CASE("a later sort key breaks the ties of an earlier one") {
  Sandbox box;
  Json machine = recording("8.0-a100-sxm4-80gb-x4");
  for (const std::size_t hot : {0U, 2U}) machine["devices"][hot]["nvml"] = {{"nvmlDeviceGetTemperature 0", {90}}};
  box.setMachine(machine);
  for (const std::string keys : {"--sort temp --sort -index", "--sort temp,-index"}) {
    CHECK(box.output("cuquery list -o index --no-header " + keys) == "3\n1\n2\n0\n");
  }
}

TEST_CASE("assignments about the host do not count one GPU") {
  const std::string assignments = Sandbox("9.0-h100-sxm-x8").output("cuquery attr count --format env");
  CHECK(assignments == "CUQUERY_DEVICES_0_DEVICE_COUNT='8'\n");
}

TEST_CASE("a GPU has few series, and the same ones under load") {
  Sandbox box;
  const auto seriesOf = [&](const std::string& command) {
    return linesOf(box.output("cuquery " + command + " --format prometheus | grep -v '^#' | sed 's/ [^ ]*$//'"));
  };
  const Lines idle = seriesOf("list");
  CHECK(idle.size() <= 80);
  CHECK(seriesOf("show").size() > 200);
  CHECK(box.output("cuquery bench --duration 1 --format prometheus") ==
        Has{"cuquery_held_sm_clocks_hertz{gpu=\"0\",uuid=\"GPU-"});
  CHECK(box.output("cuquery bench --duration 1 --format prometheus") == Has{"position=\"0\"} 129.94\n"});
  box.setMachine(h100With({{"nvml_state", "loaded"}}));
  CHECK(seriesOf("list") == idle);
  CHECK(box.output("cuquery show --format prometheus") != Has{"PID "});
}

TEST_CASE("a glob may follow --from wherever that stands") {
  Sandbox box;
  box.output("cp $SOURCE/examples/h100.json a.json; jq '.host.hostname = \"b\"' a.json >b.json");
  const std::string rows = box.output("cuquery list --from a.json --from b.json");
  for (const char* line : {"--from ?.json", "--from ?.json list", "LIST --from=a.json b.json"}) {
    CHECK(box.output(fmt::format("cuquery {}", line)) == rows);
  }
  CHECK(box.run("cuquery list --from a.json --csv b.json").err == Has{"takes no argument 'b.json'"});
}

TEST_CASE("a table's headings are names too") {
  Sandbox box;
  CHECK(linesOf(box.output("cuquery list --csv -o gpu,smi,free,pci,used,load,temp,numa")).front() ==
        "index,nvmlIndex,freeMem,pciAddress,usedMem,gpuUtilization,temperature,hostNumaId");
  CHECK(box.status("cuquery check 'name!~gpu'") == 0);
}

TEST_CASE("a launcher gets the freest healthy GPUs, or nothing") {
  Sandbox box;
  Json machine = recording("8.0-a100-sxm4-80gb-x4");
  machine["devices"][1]["nvml"] = {{"nvmlDeviceGetCurrentClocksEventReasons", {0x80}}};
  box.setMachine(machine);
  const std::string pick = "cuquery list --where healthy --sort freeMem --reverse -o index --csv --no-header --limit ";
  CHECK(box.output(pick + "2") == "0\n2\n");
  const Run tooFew = box.run(pick + "4");
  CHECK(tooFew.status == 1);
  CHECK(tooFew.out == "");
  CHECK(box.output("cuquery list --sort free -o index --no-header") == "3\n2\n1\n0\n");
  CHECK(linesOf(box.output("cuquery kernel $KERNELS/kernels.sm_90.cubin --sort -regs --limit 2 --csv")).size() == 3);
}

TEST_CASE("metrics are in base units, leave out what is missing, and count failures") {
  Sandbox box;
  const std::string labels = fmt::format("{{gpu=\"0\",uuid=\"{}\"", linesOf(box.output("cuquery attr uuid")).front());
  const std::string metrics = box.output("cuquery list --format prometheus");
  for (const std::string& line :
       {"cuquery_power_draw_watts" + labels + "} 129.94\n",
        "cuquery_current_sm_clock_hertz" + labels + "} 1980000000\n", "cuquery_healthy" + labels + "} 1\n",
        "cuquery_health_info" + labels + ",value=\"ok\"} 1\n", std::string("\ncuquery_failures 0\n")}) {
    CHECK(metrics == Has{line});
  }
  CHECK(metrics != Has{"fan_speed"});
  for (const char* fault : {"cuInit=999", "cuDeviceGetName=999", "nvmlDeviceGetFieldValues=15"}) {
    CHECK(box.run(fmt::format("FAKE_FAULTS={} cuquery list --format prometheus", fault)).out ==
          Has{"\ncuquery_failures 1\n"});
  }
}

TEST_CASE("promtool accepts the metrics of every command") {
  Sandbox box;
  if (box.status("command -v promtool") != 0) return skip("promtool is not installed");
  Json machine = mixedMachine();
  machine["devices"][0]["name"] = "a\"b\\c\nd";
  machine["devices"][0]["nvml_state"] = "loaded";
  box.setMachine(machine);
  for (const char* command :
       {"list", "show --context", "attr sms", "cc", "check ecc", "peers", "doctor", "bench --force", "snapshot",
        "list --timeout 0", "kernel $KERNELS/kernels.sm_90.cubin", "compat $KERNELS/kernels.sm_90.cubin"}) {
    const Run run = box.run(fmt::format(
        "cuquery {} --format prometheus >metrics; test -s metrics && promtool check metrics <metrics", command));
    CHECK_MESSAGE(run.status == 0, std::string(command), ": ", run.err);
  }
}
