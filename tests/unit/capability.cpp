#include "cuquery/capability.hpp"

#include "arch/architecture_table.hpp"
#include "arch/target.hpp"
#include "cuquery/error.hpp"
#include "support/data.hpp"

using namespace cuquery;

TEST_CASE("capabilities are read in every common spelling") {
  const std::pair<const char*, const char*> spellings[] = {
      {"8.6", "8.6"},   {"86", "8.6"},       {"sm_90a", "9.0"},  {"compute_120", "12.0"}, {" SM_86\r", "8.6"},
      {"9", "9.0"},     {"10", "10.0"},      {"19", "19.0"},     {"20", "2.0"},           {"100", "10.0"},
      {"sm_10", "1.0"}, {"9.0a+PTX", "9.0"}, {"86-real", "8.6"}, {"sm121f", "12.1"}};
  for (const auto& spelling : spellings) CHECK(ComputeCapability::parse(spelling.first).text() == spelling.second);
  for (const char* bad :
       {"", "sm_", "8.", ".6", "8.6.1", "8.60", "-8", "0", "8,6", "sm_9", "1000", "9999999999999999999999"}) {
    CAPTURE(bad);
    CHECK_THROWS_AS(ComputeCapability::parse(bad), Error);
  }
}

TEST_CASE("capabilities compare as pairs and architectures by generation") {
  CHECK(ComputeCapability::parse("8.6") < ComputeCapability::parse("10.0"));
  Lines names;
  for (const Architecture& generation : Architecture::all()) names.emplace_back(generation.name());
  CHECK(names == Lines{"Tesla", "Fermi", "Kepler", "Maxwell", "Pascal", "Volta", "Turing", "Ampere", "Ada", "Hopper",
                       "Blackwell", "Rubin"});
  CHECK(Architecture::parse("ADA") > Architecture::parse("ampere"));
  CHECK_FALSE(ComputeCapability{13, 0}.architecture());
  CHECK_FALSE(ComputeCapability{13, 0}.coresPerMultiProcessor());
}

TEST_CASE("a capability that is newer than this release is not taken for an old one") {
  const Architecture hopper = Architecture::parse("hopper");
  const MaybeArchitecture future = ComputeCapability{13, 0}.architecture();
  CHECK((future >= hopper));
  CHECK((future > hopper));
  CHECK((hopper <= future));
  CHECK_FALSE((future < hopper));
  CHECK((future >= Architecture::parse("blackwell")));
  CHECK_THROWS_AS(std::ignore = future >= Architecture::parse("rubin"), Error);
  CHECK((ComputeCapability{9, 0}.architecture() == hopper));
  CHECK((ComputeCapability{8, 9}.architecture() < hopper));
}

TEST_CASE("family targets run where the Programming Guide says") {
  const std::map<int, std::vector<int>> families{{100, {100, 103, 107}}, {103, {103, 107}}, {107, {107}},
                                                 {110, {101, 110}},      {120, {120, 121}}, {121, {121}}};
  for (const auto& family : families) {
    std::vector<int> members;
    for (const CapabilityFacts& facts : allCapabilityFacts()) {
      if (hasFeaturesOf(facts.capability, {ComputeCapability::fromNumber(family.first), FeatureSet::family})) {
        members.push_back(facts.capability.number());
      }
    }
    CHECK(members == family.second);
  }
}

TEST_CASE("the architecture table agrees with every recording") {
  int compared = 0;
  for (const std::string& name : recordingNames()) {
    const Json machine = recording(name);
    for (const Json& device : machine["devices"]) {
      CAPTURE(name);
      const Json& attributes = device["attributes"];
      const CapabilityFacts* facts = factsOf({attributes["75"], attributes["76"]});
      REQUIRE(facts != nullptr);
      const std::map<std::string, int> expected{{"1", facts->threadsPerBlock()},
                                                {"8", facts->defaultBlockSharedKiB() * 1024},
                                                {"12", facts->blockRegisters},
                                                {"39", facts->threads},
                                                {"81", facts->sharedKiB * 1024},
                                                {"82", facts->registers},
                                                {"97", facts->blockSharedKiB.value_or(0) * 1024},
                                                {"106", facts->blocks},
                                                {"111", facts->reservedSharedKiB.value_or(0) * 1024}};
      for (const auto& entry : expected) {
        if (!attributes.contains(entry.first)) continue;
        CHECK_MESSAGE(attributes[entry.first] == entry.second, "attribute ", entry.first);
        ++compared;
      }
      if (attributes.contains("87")) CHECK(attributes["87"] == *facts->fp32Cores / *facts->fp64Cores);
      const Json printed = device.value("printed", Json::object());
      if (printed.contains("cuda_cores")) {
        CHECK(printed["cuda_cores"] == *facts->fp32Cores * attributes["16"].get<int>());
      }
    }
  }
  CHECK(compared > 200);
}
