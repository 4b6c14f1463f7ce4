#include <fmt/format.h>

#include "support/sandbox.hpp"

TEST_CASE("every command answers from a snapshot as it does from the driver") {
  for (const char* name : {"h100", "7.0-tesla-v100-sxm2-x8", "7.5-rtx-2070-super-mixed-gtx-1050", "11.0-thor"}) {
    Sandbox box(name);
    box.output("cuquery snapshot --context >node.json");
    for (const std::string command :
         {"list", "show --all --context", "show --json", "attr -d all --raw cuda computeMode", "cc --as cmake",
          "peers --csv", "devicequery", "snapshot --context"}) {
      CAPTURE(command);
      CHECK(box.output("FAKE_FAULTS=cuInit=crash cuquery --from - " + command + " <node.json") ==
            box.output("cuquery " + command));
    }
  }
}

TEST_CASE("a version 1 snapshot opens whole") {
  const Json saved = Json::parse(readFile(dataPath("snapshot-v1.json")));
  const Json reread = Sandbox().json("cuquery snapshot --context --from $DATA/snapshot-v1.json").flatten();
  const Json values = saved.flatten();
  for (const auto& value : values.items()) CHECK_MESSAGE(reread.at(value.key()) == value.value(), value.key());
}

TEST_CASE("the examples are the GPUs of the recordings") {
  for (const std::string name : {"h100", "h200"}) {
    Sandbox box(name);
    const std::string fields = " attr name memory sms memoryBandwidth l2CacheSize";
    CHECK(box.output(fmt::format("cuquery --from $SOURCE/examples/{}.json{}", name, fields)) ==
          box.output("cuquery" + fields));
  }
}

TEST_CASE("snapshots open as editors and newer releases save them") {
  Sandbox box;
  box.output("cuquery snapshot >node.json");
  for (const char* save :
       {"printf '\\xEF\\xBB\\xBF'; sed 's/$/\\r/' node.json; printf '\\r\\n\\r\\n'", "jq -cS . node.json",
        "sed -E 's/: ([0-9]+),/: \\1.0,/' node.json",
        "jq '.future = {a: [1]} | .devices[0].novel = {name: 3} | .devices[0].computeMode = \"novel\"' node.json"}) {
    CHECK(box.output(fmt::format("{{ {}; }} | cuquery --from - attr name sms", save)) ==
          "NVIDIA H100 80GB HBM3\n132\n");
  }
  CHECK(box.status("jq 'del(.devices[0].ECCEnabled)' node.json | cuquery check --from - '!ecc'") == 1);
}

TEST_CASE("a bad snapshot is an error that names the file and the cause") {
  Sandbox box;
  box.output("cuquery snapshot >node.json");
  const std::pair<const char*, const char*> cases[] = {
      {":", "it is empty"},
      {"head -c 3000 node.json", "cut short"},
      {"head -c 3003 node.json", "cut short"},
      {"echo hello", "not JSON"},
      {"iconv -t UTF-16 node.json", "UTF-16"},
      {"echo '[1]'", "no schemaVersion"},
      {"jq '.schemaVersion = 2' node.json", "schemaVersion 2"},
      {"jq 'del(.devices)' node.json", "no list of devices"},
      {"jq '.devices += .devices' node.json", "GPU 0 twice"},
      {"jq '.devices[0].totalGlobalMem = \"80GB\"' node.json", "totalGlobalMem"},
      {"cat node.json; echo oops", "snapshot 2"},
      {"yes [ | head -100000", "nests deeper"},
      {"printf '{\"a\": \"'; head -c 70M /dev/zero | tr '\\0' a", "larger than 64 MiB"}};
  for (const auto& entry : cases) {
    CAPTURE(entry.first);
    const Run run =
        box.run(fmt::format("{{ {}; }} >bad.json; cuquery check --from bad.json 'memory>1GiB'", entry.first));
    CHECK(run.status == 2);
    CHECK(run.err == Has{"bad.json"});
    CHECK(run.err == Has{entry.second});
  }
  CHECK(box.status("jq '.devices = []' node.json | cuquery check --from - ecc") == 3);
  CHECK(box.status("jq '.error = {code: 0}' node.json | cuquery check --from - ecc") == 4);
}
