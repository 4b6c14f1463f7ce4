#include "arch/products.hpp"

#include "arch/architecture_table.hpp"
#include "arch/product_table.hpp"
#include "arch/wanted_gpus.hpp"
#include "base/text.hpp"
#include "cuquery/error.hpp"
#include "support/data.hpp"

using namespace cuquery;

namespace {

/// The capabilities, or the reason for refusing.
std::string answerTo(const Lines& lists) {
  try {
    std::string answer;
    for (const Target& gpu : WantedGpus::parse(lists, plainShape()).gpus) answer += gpu.dotted() + " ";
    return std::string(trimmed(answer));
  } catch (const Error& error) {
    return error.what();
  }
}

std::string expectedAnswer(const std::string& name, const std::string& label) {
  if (label == "several") return "'" + name + "' could be several GPUs";
  if (label == "unknown") return "'" + name + "' is not a compute capability or a known product";
  return label;
}

}  // namespace

TEST_CASE("a name gives its capability in any letter case, or is refused whole") {
  const Lines rows = linesOf(readFile(dataPath("products.tsv")));
  REQUIRE(rows.size() > 50);
  for (const std::string& row : rows) {
    const Lines columns = columnsOf(row);
    for (const std::string& name : {columns[0], lowered(columns[0]), uppered(columns[0])}) {
      CAPTURE(name);
      CHECK(answerTo({"  " + name + " \r\n"}) == expectedAnswer(name, columns[1]));
    }
  }
}

TEST_CASE("the name of every recorded GPU gives its capability") {
  for (const std::string& name : recordingNames()) {
    const Json machine = recording(name);
    for (const Json& device : machine["devices"]) {
      const ComputeCapability capability{device["attributes"]["75"], device["attributes"]["76"]};
      CHECK_MESSAGE(answerTo({device["name"].get<std::string>()}) == capability.text(), name);
    }
  }
}

TEST_CASE("every product has a capability that the architecture table knows") {
  for (const ProductRow& row : allProductRows()) CHECK_MESSAGE(factsOf(row.capability) != nullptr, row.models);
}

TEST_CASE("names and capabilities mix in lists") {
  for (const char* list : {"8.0 9.0", "80;90", "h100 a100", "h100\t80", "a100 hopper", "8.0\n9.0\n",
                           "NVIDIA  H100   PCIe , GRID A100D-80C", "NVIDIA H200\r\nNVIDIA A30\r\nNVIDIA A30\r\n"}) {
    CHECK_MESSAGE(answerTo({list}) == "8.0 9.0", list);
  }
  CHECK(answerTo({"t4 ada"}) == "7.5 8.9");
  CHECK(answerTo({"8.6 hoper"}) == "unknown architecture 'hoper'");
  CHECK(answerTo({"Tesla T4\nNVIDIA Graphics Device"}) == expectedAnswer("NVIDIA Graphics Device", "unknown"));
}

TEST_CASE("Tesla before a product is its brand") {
  CHECK(answerTo({"Tesla", "T4"}) == "7.5");
  CHECK(answerTo({"Tesla T4 Tesla K80"}) == "3.7 7.5");
  CHECK(answerTo({"tesla fermi"}) == Has{"1.3 2.0"});
}
