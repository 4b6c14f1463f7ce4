#include "fields/field_table.hpp"

#include <regex>

#include "cuquery/device.hpp"
#include "cuquery/kernel.hpp"
#include "support/data.hpp"

using namespace cuquery;

namespace {

/// The enumerators with this prefix in a header of the toolkit that the build uses.
std::map<std::string, int> enumerators(const std::string& header, const std::string& prefix) {
  const std::regex definition(R"(^\s*(\w+)\s*=\s*(0x[0-9a-fA-F]+|\d+))");
  std::map<std::string, int> found;
  for (const std::string& line : linesOf(readFile(CUQUERY_CUDA_INCLUDE "/" + header))) {
    std::smatch match;
    if (line == Has{prefix} && std::regex_search(line, match, definition) && match.str(1).starts_with(prefix)) {
      found[match[1]] = std::stoi(match[2], nullptr, 0);
    }
  }
  REQUIRE(found.size() > 5);
  return found;
}

}  // namespace

TEST_CASE("the table has every attribute of cuda.h and of the runtime, under its number") {
  for (const auto& names :
       {enumerators("cuda.h", "CU_DEVICE_ATTRIBUTE_"), enumerators("driver_types.h", "cudaDevAttr")}) {
    for (const auto& entry : names) {
      CAPTURE(entry.first);
      const Field& field = deviceField(entry.first);
      CHECK(field.attribute == entry.second);
      CHECK(std::ranges::count(tableFields(), &field) == 1);
      if (entry.first.starts_with("CU_")) {
        CHECK(&deviceField(entry.first.substr(std::strlen("CU_DEVICE_ATTRIBUTE_"))) == &field);
      }
    }
  }
}

TEST_CASE("the tables have every context limit and function attribute of cuda.h") {
  for (const auto& entry : enumerators("cuda.h", "CU_LIMIT_")) CHECK(comesFrom<FromContext>(&deviceField(entry.first)));
  for (const auto& entry : enumerators("cuda.h", "CU_FUNC_ATTRIBUTE_")) {
    CHECK(kernelField(entry.first).attribute == entry.second);
    CHECK(&kernelField(std::to_string(entry.second)) == &kernelField(entry.first));
  }
}

TEST_CASE("every row is described and has exactly one source") {
  for (const DeviceField& row : fieldTable()) {
    CAPTURE(row.name);
    CHECK_FALSE(row.label.empty());
    CHECK_FALSE(row.group.empty());
    CHECK(row.help.ends_with('.'));
    CHECK((row.attribute > 0) == std::holds_alternative<std::monostate>(row.source));
    CHECK(row.choices.empty() == (row.type != Type::choice && row.type != Type::mask));
  }
}

TEST_CASE("what can change is never marked as fixed") {
  for (const char* name : {"totalGlobalMem", "clockRate", "memoryClockRate", "memoryBandwidth", "peakFp32Flops",
                           "computeMode", "ECCEnabled", "kernelExecTimeoutEnabled", "mpsEnabled", "deviceCount", "name",
                           "uuid", "pciAddress", "pciBusID", "index"}) {
    CHECK_MESSAGE(deviceField(name).stability != Stability::fixed, name);
  }
  for (const Field* field : tableFields()) {
    if (comesFrom<FromNvml>(field) || comesFrom<FromContext>(field)) CHECK(field->stability != Stability::fixed);
  }
}

TEST_CASE("near misses are suggested and never accepted") {
  const auto hintFor = [](const char* name) -> std::string {
    try {
      return "accepted as " + std::string(deviceField(name).name);
    } catch (const Error& error) {
      return error.hint;
    }
  };
  CHECK(hintFor("multiProcesorCount") == "Did you mean 'multiProcessorCount'?");
  CHECK(hintFor("CU_DEVICE_ATTRIBUTE_WARP_SIZ") == "Did you mean 'warpSize'?");
  CHECK(hintFor("bandwidth") == Has{"andwidth"});
  CHECK(hintFor("MULTI-processor_COUNT") == "accepted as multiProcessorCount");
  CHECK(hintFor("-16") != Has{"accepted"});
  CHECK(hintFor("cudaDevAttrName") != Has{"accepted"});
}
