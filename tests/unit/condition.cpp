#include "record/condition.hpp"

#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cuquery/device.hpp"
#include "cuquery/kernel.hpp"
#include "cuquery/snapshot.hpp"
#include "fields/field_table.hpp"
#include "record/table.hpp"
#include "support/data.hpp"

using namespace cuquery;

namespace {

const Field& find(std::string_view name) { return deviceField(name); }

bool holds(const std::string& text, const Value& value, const FieldFinder& finder = find) {
  const Condition condition(text, finder);
  return condition.isMetBy({{{condition.fields().front(), value}}});
}

std::string complaint(const std::string& text) {
  try {
    return "accepted " + Condition(text, find).text();
  } catch (const Error& error) {
    CHECK(error.status == Status::badInput);
    return error.what() + (" " + error.hint);
  }
}

}  // namespace

TEST_CASE("versions compare as integers") {
  CHECK(holds("cc>=8.6", "10.0"));
  CHECK(holds("cc==sm_90a", "9.0"));
  CHECK_FALSE(holds("cc>=12", "9.0"));
  CHECK(holds("cudaDriverVersion>12.9", 12100));
  CHECK(holds("cuda==13000", 13000));
  CHECK(holds("driverVersion>=580.65.06", "580.178.04"));
  CHECK_FALSE(holds("driverVersion>=1000", "580.178.04"));
  CHECK(holds("arch>=ampere", "Ada"));
  CHECK_FALSE(holds("arch>=Hopper", "Volta"));
}

TEST_CASE("quantities need the right unit, and GB is not GiB") {
  CHECK(holds("memory>=80GB", 85017493504));
  CHECK_FALSE(holds("memory>=80GiB", 85017493504));
  CHECK(holds(" memory >= 79.1 gib ", 85017493504));
  CHECK(holds("clockRate==1.98GHz", 1980000));
  CHECK(holds("memoryBandwidth>3.3TB/s", 3352320000000));
  CHECK(holds("powerLimit==700W", 700000));
  CHECK(holds("freeMem>0", 1));
  CHECK(holds("hostNumaId==-1", -1));
  CHECK(holds("gpuPciDeviceID==0x233010de", 590352606));
  CHECK(holds("occupancy>=18.75%", 0.1875, kernelField));
  CHECK(holds("localSizeBytes<=64", 64, kernelField));
  CHECK_THROWS_AS(holds("occupancy>=50", 0.5, kernelField), Error);
  CHECK(complaint("memory>=40") == Has{"needs a unit"});
  CHECK(complaint("clockRate>=1500") == Has{"needs a unit"});
  for (const char* wrong : {"memory>=40MHz", "memory>=40G", "sms>=4GiB"}) CHECK(complaint(wrong) == Has{"wrong unit"});
  CHECK(complaint("memory>=1,5GiB") == Has{"not a number"});
}

TEST_CASE("flags, choices, masks, vectors and text") {
  CHECK(holds("ECCEnabled", 1));
  CHECK(holds("!integrated", 0));
  CHECK(holds("ecc==Yes", 1));
  CHECK(holds("computeMode==EXCLUSIVE_PROCESS", 3));
  CHECK_FALSE(holds("computeMode!=default", 0));
  CHECK(holds("memoryPoolSupportedHandleTypes==fabric,posix-fd", 9));
  CHECK(holds("memoryPoolSupportedHandleTypes!~win32", 9));
  CHECK(holds("maxThreadsDim>=1024x512x64", Integers{1024, 1024, 64}));
  CHECK_FALSE(holds("maxThreadsDim>=512,512,65", Integers{1024, 1024, 64}));
  CHECK_FALSE(holds("maxThreadsDim!=1024", Integers{1024, 1024, 64}));
  CHECK(holds("name~h100", "NVIDIA H100 80GB HBM3"));
  CHECK(holds("name==RTX 4090 Laptop GPU", "NVIDIA GeForce RTX 4090 Laptop GPU"));
  CHECK(holds("name == \"nvidia h200\"", "NVIDIA H200"));
}

TEST_CASE("an unavailable value meets nothing, negated or not") {
  for (const char* text :
       {"integrated", "!integrated", "cc!=1.0", "name!~x", "memory<1TiB", "computeMode!=prohibited"}) {
    CHECK_FALSE_MESSAGE(holds(text, Unavailable{"no"}), text);
  }
}

TEST_CASE("what could pass by accident is refused") {
  CHECK(complaint("cc") == Has{"quotes"});
  CHECK(complaint("name~") == Has{"nothing follows"});
  CHECK(complaint("") == Has{"names no field"});
  CHECK(complaint("cc=>8") == Has{"unknown operator"});
  CHECK(complaint("!cc>=8") == Has{"only before a flag"});
  CHECK(complaint("name>a") == Has{"no order"});
  CHECK(complaint("name!~t4 cc>=8") == Has{"more than one"});
  CHECK(complaint("arch>=hoper") == Has{"Did you mean 'Hopper'"});
  CHECK(complaint("computeMode!=prohibted") == Has{"Did you mean 'prohibited'"});
  CHECK(complaint("cuda<124") == Has{"not a CUDA version"});
}

TEST_CASE("a number that was meant for another field, scale or product does not pass") {
  CHECK(complaint("driver>=13.1") == Has{"'cuda>=13.1'"});
  CHECK(holds("driver>=35.4", "36.4.0"));
  CHECK(complaint("utilization>0.9") == Has{"needs a unit"});
  CHECK(holds("utilization>0.9%", 1));
  CHECK(holds("utilization<10", 1));
  for (const char* text : {"name~a10", "name!~a10"}) CHECK_FALSE_MESSAGE(holds(text, "NVIDIA A100-SXM4-80GB"), text);
  CHECK_FALSE(holds("name~h20", "NVIDIA H200"));
  CHECK_FALSE(holds("name~l4", "NVIDIA L40S"));
  CHECK(holds("name~a10", "NVIDIA A10G"));
  CHECK(holds("name!~h20", "NVIDIA H100"));
  CHECK(holds("name~rtx 40", "NVIDIA GeForce RTX 4090"));
  CHECK(holds("name~rtx", "NVIDIA GeForce RTX 4090"));
}

TEST_CASE("condition files are read as editors save them") {
  const Conditions conditions = parseConditionFile(
      "\xEF\xBB\xBF# GPUs\r\n\r\n  'cc>=8.0'  # Ampere\r\n\tECCEnabled\rmemory >= 40 GiB", "f", find);
  REQUIRE(conditions.size() == 3);
  CHECK(conditions[0].text() == "cc>=8.0");
  CHECK(conditions[2].text() == "memory >= 40 GiB");
  CHECK_THROWS_WITH_AS(parseConditionFile("# nothing\n", "f", find), "f holds no condition", Error);
  CHECK_THROWS_WITH_AS(parseConditionFile(std::string("\xFF\xFE"
                                                      "c\0",
                                                      4),
                                          "f", find),
                       "f is not text", Error);
  CHECK_THROWS_WITH_AS(parseConditionFile("ecc\n\nbogus", "f", find),
                       "f:3: in condition 'bogus': unknown field 'bogus'", Error);
}

TEST_CASE("operators agree with integer comparison") {
  std::mt19937_64 random(1);
  for (int i = 0; i < 300; ++i) {
    const auto mebibytes = static_cast<std::int64_t>(random() % 200'000);
    const std::int64_t actual =
        std::max<std::int64_t>((mebibytes << 20) + static_cast<std::int64_t>(random() % 3) - 1, 0);
    const std::int64_t wanted = mebibytes << 20;
    const std::string operand = std::to_string(mebibytes) + "MiB";
    CHECK(holds("memory<" + operand, actual) == (actual < wanted));
    CHECK(holds("memory<=" + operand, actual) == (actual <= wanted));
    CHECK(holds("memory==" + operand, actual) == (actual == wanted));
    CHECK(holds("memory!=" + operand, actual) == (actual != wanted));
    CHECK(holds("memory>=" + operand, actual) == (actual >= wanted));
    CHECK(holds("memory>" + operand, actual) == (actual > wanted));
  }
}

TEST_CASE("a second condition, a list or a pattern is refused with the right spelling") {
  const std::pair<const char*, const char*> cases[] = {{"name!~t4 && memory>999GiB", "'name!~t4' 'memory>999GiB'"},
                                                       {"name!~t4&&memory>999GiB", "'name!~t4' 'memory>999GiB'"},
                                                       {"name!~a100 ; cc>9", "'name!~a100' 'cc>9'"},
                                                       {"name!~t4 AND ecc", "'name!~t4' 'ecc'"},
                                                       {"name!~t4 cc < 9", "'name!~t4' 'cc < 9'"},
                                                       {"name!~t4 memory", "'name!~t4' 'memory'"},
                                                       {"name!=t4 sms 132", "'name!=t4' 'sms 132'"},
                                                       {"name!~t4 !integrated", "'name!~t4' '!integrated'"},
                                                       {"name!~t4\ncc>9", "'name!~t4' 'cc>9'"},
                                                       {"cc>=8 || ecc", "no 'or'"},
                                                       {"name!~t4|h100", "'name!~t4' 'name!~h100'"},
                                                       {"name!~\"t4\\|h100\"", "'name!~t4' 'name!~h100'"},
                                                       {"name!~t4,h100", "'name!~t4' 'name!~h100'"},
                                                       {"name!~{t4,h100}", "'name!~t4' 'name!~h100'"},
                                                       {"name!~t4 h100", "'name!~t4' 'name!~h100'"},
                                                       {"name!~t4/h100", "'name!~t4' 'name!~h100'"},
                                                       {"name!~t4:h100", "'name!~t4' 'name!~h100'"},
                                                       {"name!~(h100)", "'name!~h100'"},
                                                       {"hostname!=node1 node2", "'hostname!=node1' 'hostname!=node2'"},
                                                       {"name~a100|h100", "no 'or'"},
                                                       {"name!~*h100*", "'name!~h100'"},
                                                       {"name!=^NVIDIA.*", "'name!~NVIDIA'"},
                                                       {"name!~[ah]100", "pattern"},
                                                       {"name!~%h100%", "punctuation"},
                                                       {"name!~“h100”", "punctuation"},
                                                       {"computeMode!~prohibted", "'computeMode!=prohibted'"},
                                                       {"computeMode!=22", "unknown computeMode"},
                                                       {"ECCEnabled!~yes", "'ECCEnabled!=yes'"},
                                                       {"sms!~13", "'sms!=13'"},
                                                       {"precisions!=fp8", "'precisions!~fp8'"},
                                                       {"precisions==fp8", "'precisions~fp8'"},
                                                       {"precisions!~fp8,fp4", "'precisions!~fp8' 'precisions!~fp4'"},
                                                       {"precisions!~fp9", "unknown precisions"},
                                                       {"cc!=8", "'cc!=8.0'"},
                                                       {"cc!=8.0,9.0", "'cc!=8.0' 'cc!=9.0'"},
                                                       {"uuid!=0", "'index!=0'"},
                                                       {"uuid!=GPU-xyz", "not a uuid"},
                                                       {"pciAddress!=18", "not a pciAddress"}};
  for (const auto& entry : cases) CHECK_MESSAGE(complaint(entry.first) == Has{entry.second}, entry.first);
  for (const char* text : {"name!~a|b", "name!~gemm*", "name!~a,b", "name!~gemm<float regs>64", "target!=90"}) {
    CHECK_THROWS_AS_MESSAGE(Condition(text, kernelField), Error, text);
  }
}

TEST_CASE("a GPU's name is the same with any spaces, hyphens, underscores and case") {
  const std::string rtx = "NVIDIA GeForce RTX 4090";
  const std::string a100 = "NVIDIA A100-SXM4-80GB";
  const auto verdicts = [](const std::string& text, const std::string& name) {
    Lines met;
    for (const char* symbol : {"==", "!=", "~", "!~"}) {
      if (holds(fmt::format("name{}{}", symbol, text), name)) met.emplace_back(symbol);
    }
    return fmt::format("{}", fmt::join(met, " "));
  };
  for (const char* text : {"rtx4090", "RTX-4090", "rtx_4090", "geforce-rtx4090", "NVIDIA RTX 4090"}) {
    CHECK_MESSAGE(verdicts(text, rtx) == "== ~", std::string(text));
  }
  CHECK(verdicts("a100 sxm4 80gb", a100) == "== ~");
  for (const char* text : {"A100 SXM4", "a100_sxm4", "a100sxm4", "A100 SXM", "80 GB", "A-100"}) {
    CHECK_MESSAGE(verdicts(text, a100) == "~", std::string(text));
  }
  CHECK(verdicts("A100 80GB", a100).empty());
  CHECK(verdicts("a10", a100) == "!=");
  CHECK(verdicts("a100", "NVIDIA A100 80GB PCIe") == "~");
  for (const char* text : {"rtx4080", "RTX-4090-D", "A100 PCIe", "x4", "aa", "-0GB"}) {
    CHECK_MESSAGE(verdicts(text, rtx) == "!= !~", std::string(text));
    CHECK_MESSAGE(verdicts(text, a100) == "!= !~", std::string(text));
  }
}

TEST_CASE("real names are no lists") {
  Lines names{"NVIDIA GH200 144G HBM3e", "Orin (nvgpu)", "GRID T4-16Q", "NVIDIA RTX 6000 Ada Generation"};
  for (const std::string& machine : recordingNames()) names.push_back(recording(machine)["devices"][0]["name"]);
  for (const std::string& name : names) CHECK_MESSAGE(holds("name==" + name, name), name);
  CHECK(holds("demangledName~gemm<float, 4>(int*, T&&)", "void gemm<float, 4>(int*, T&&)", kernelField));
  CHECK(holds("file~build/run1/a2.o", "/x/build/run1/a2.o", kernelField));
}

TEST_CASE("what people shorten is not taken for something else") {
  CHECK_FALSE(holds("driver!=550.54", "550.54.15"));
  CHECK(holds("driver==550", "550.54.15"));
  CHECK(holds("driver!=550.54.14", "550.54.15"));
  const std::string uuid = "GPU-041a6be2-ec35-a462-174f-fe7dbd9a3a2b";
  CHECK_FALSE(holds("uuid!=GPU-041a6be2", uuid));
  CHECK(holds("uuid==041A6BE2", uuid));
  CHECK(holds("uuid!=MIG-041a", uuid));
  CHECK_FALSE(holds("pciAddress!=18:00.0", "0000:18:00.0"));
  CHECK_FALSE(holds("pciAddress!~00000000:18:00.0", "0000:18:00.0"));
  CHECK(holds("pciAddress!=0001:18:00.0", "0000:18:00.0"));
  CHECK_FALSE(holds("name!=h100", "NVIDIA H100 80GB HBM3"));
  CHECK(holds("name==RTX 4090", "NVIDIA GeForce RTX 4090"));
  CHECK(holds("name!=a10", "NVIDIA A100"));
}

TEST_CASE("a field can be compared with another of its type and unit") {
  const auto holdsFor = [](const char* text, const Value& left, const Value& right) {
    const Condition condition(text);
    return condition.isMetBy({{{condition.fields().at(0), left}, {condition.fields().at(1), right}}});
  };
  CHECK(holdsFor("pcieWidth==maxPcieWidth", 16, 16));
  CHECK_FALSE(holdsFor("pcieWidth == maxPcieWidth", 8, 16));
  CHECK(holdsFor("freeMem>usedMem", 2, 1));
  CHECK_FALSE(holdsFor("pcieWidth!=maxPcieWidth", 8, Unavailable{"no"}));
  CHECK(complaint("freeMem>sms") == Has{"another type or unit"});
  CHECK(complaint("sms==smCount") == Has{"with itself"});
}

namespace {

/// Nothing if the text is refused.
std::optional<bool> outcome(const std::string& text, const Record& record) {
  try {
    return Condition(text).isMetBy(record);
  } catch (const Error&) {
    return std::nullopt;
  }
}

Record exampleGpu() {
  Record values;
  forEachSnapshot("examples/h100.json", [&](const Machine& machine) {
    values = projected(tableFields(), machine.devices.front(), machine.host);
  });
  return values;
}

}  // namespace

TEST_CASE("a condition and its negation never both pass") {
  const Record gpu = exampleGpu();
  const std::pair<const char*, const char*> opposites[] = {{"==", "!="}, {"<", ">="}, {">", "<="}, {"~", "!~"}};
  const Lines oddities{"0",    "1",   "none",  "true", "9",       "9.0",   "1GiB",
                       "h100", "fp8", "1x1x1", "sms",  "default", "hopper"};
  std::mt19937 random(4);
  int judged = 0;
  for (int i = 0; i < 6000; ++i) {
    const Cell& cell = gpu.cells[random() % gpu.cells.size()];
    const std::string own = cell.text();
    const Lines operands{own, own.substr(0, random() % (own.size() + 1)), oddities[random() % oddities.size()]};
    const std::string& operand = operands[random() % operands.size()];
    const auto& symbols = opposites[random() % std::size(opposites)];
    const auto first = outcome(fmt::format("{}{}{}", cell.field->name, symbols.first, operand), gpu);
    const auto second = outcome(fmt::format("{}{}{}", cell.field->name, symbols.second, operand), gpu);
    CHECK_FALSE_MESSAGE((first == true && second == true), cell.field->name, symbols.first, operand);
    if (first == true || second == true) ++judged;
  }
  CHECK(judged > 1000);
}

TEST_CASE("a misspelt choice never passes") {
  const Record gpu = exampleGpu();
  std::mt19937 random(5);
  for (const Field* field : tableFields()) {
    for (const Choice& choice : field->choices) {
      std::string slip(choice.name);
      slip.insert(random() % (slip.size() + 1), 1, static_cast<char>('a' + random() % 26));
      for (const char* symbol : {"==", "!=", "~", "!~", "<", ">="}) {
        CHECK_MESSAGE(!outcome(fmt::format("{}{}{}", field->name, symbol, slip), gpu), field->name, symbol, slip);
      }
    }
  }
}
