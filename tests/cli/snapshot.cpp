#include <fmt/format.h>

#include "support/sample.hpp"
#include "support/sandbox.hpp"
#include "support/subjects.hpp"

TEST_CASE("every command answers from a snapshot as it does from the driver") {
  for (const char* name : {"h100", "7.0-tesla-v100-sxm2-x8", "7.5-rtx-2070-super-mixed-gtx-1050", "11.0-thor"}) {
    Sandbox box;
    recordedSubject(name).installIn(box);
    box.output("cuquery snapshot --context >node.json");
    for (const std::string command :
         {"list", "show --context", "show --json -o name,sms,health", "attr -d all --raw cuda computeMode",
          "cc --as cmake", "peers --csv", "devicequery", "snapshot --context | grep -v takenAt"}) {
      CAPTURE(command);
      CHECK(box.output("FAKE_FAULTS=cuInit=crash cuquery --from - <node.json " + command) ==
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

TEST_CASE("the snapshots of 0.2 open whole, and each null gets the cause that it has live") {
  Sandbox box;
  const Json saved = Json::parse(readFile(dataPath("snapshot-v1-0.2.json")));
  const Json reread = box.json("cuquery snapshot --from $DATA/snapshot-v1-0.2.json");
  const Json rereadValues = reread.flatten();
  const Json values = saved.flatten();
  for (const auto& value : values.items()) CHECK_MESSAGE(rereadValues.at(value.key()) == value.value(), value.key());
  const Json live = box.json("cuquery snapshot --bench")["devices"][0]["causes"];
  REQUIRE_FALSE(saved["devices"][0]["unavailable"].empty());
  for (const auto& absent : saved["devices"][0]["unavailable"].items()) {
    CHECK_MESSAGE(reread["devices"][0]["causes"][absent.key()] == live[absent.key()], absent.key());
  }
  CHECK(box.status("cuquery check --from $DATA/snapshot-v1-0.2.json healthy delivers") == 0);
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
        "jq -s . node.json", "sed -E 's/: ([0-9]+),/: \\1.0,/' node.json",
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
      {"iconv -t UTF-16LE node.json", "UTF-16"},
      {"echo '[1]'", "not a snapshot at line 1: '[1]'"},
      {"echo '[]'", "not a snapshot"},
      {"echo '{}'", "no schemaVersion"},
      {"echo [; cat node.json", "cut short"},
      {"sed 's/^/3: /' node.json", "srun --label"},
      {"sed 's/^/node7: /' node.json", "at line 1: 'node7: {'"},
      {"echo Welcome to node7; cat node.json", "at line 1: 'Welcome to node7'"},
      {"sed '5a warning: low disk' node.json", "at line 6: 'warning: low disk'"},
      {"gzip <node.json", "gzip"},
      {"cat $KERNELS/kernels.sm_90.cubin", "compiled code"},
      {R"(printf '{"devices": ['; yes '{},' | head -c 70M)", "a device has no index"},
      {R"(printf '{"host": ['; yes '0,' | head -c 70M)", "more than 20000 values"},
      {R"(printf '{"other": ['; yes '{},' | head -c 70M)", "longer than 1 MiB"},
      {R"(printf '{"other": ['; yes '"a",' | head -c 70M)", "larger than 64 MiB"},
      {"jq '.schemaVersion = 2' node.json", "schemaVersion 2"},
      {"jq 'del(.devices)' node.json", "no list of devices"},
      {"jq '.devices += .devices' node.json", "GPU 0 twice"},
      {"jq '.devices[0].totalGlobalMem = \"80GB\"' node.json", "totalGlobalMem"},
      {"cat node.json; echo oops", "snapshot 2"},
      {R"(printf '{"a":'; yes [ | head -100000)", "nests deeper"},
      {"printf '{\"a\": \"'; head -c 70M /dev/zero | tr '\\0' a", "longer than 1 MiB"}};
  for (const auto& entry : cases) {
    CAPTURE(entry.first);
    const Run run =
        box.run(fmt::format("{{ {}; }} >bad.json; cuquery check --from bad.json 'memory>1GiB'", entry.first));
    CHECK(run.status == 2);
    CHECK(run.err == Has{"bad.json"});
    CHECK(run.err == Has{entry.second});
  }
  CHECK(box.status("jq '.devices = []' node.json | cuquery check --from - ecc") == 3);
  CHECK(box.run("jq '.devices = []' node.json | cuquery doctor --from -").out == Has{"The driver sees no GPU"});
  CHECK(box.status("jq '.error = {code: 0}' node.json | cuquery check --from - ecc") == 4);
}

TEST_CASE("a bad snapshot is refused in little memory, and a FIFO in a directory at once" * linuxOnly) {
  Sandbox box;
  CHECK(box.run("mkdir hosts; mkfifo hosts/a.json; cuquery list --from hosts").err ==
        Has{"hosts/a.json is not a regular file"});
  if (!CUQUERY_PLAIN_BUILD) return;  // Sanitizers and emulators reserve far more address space.
  for (const char* start : {"[", R"({"devices":[)", R"({"host":{"hostname":[)", R"({"x":[)"}) {
    for (const char* filler : {"0,", "{},", "[],", "null,"}) {
      const Run run = box.run(fmt::format(
          "{{ printf '{}'; yes '{}' | head -c 20M; }} | (ulimit -v 40000; cuquery list --from -)", start, filler));
      CHECK_MESSAGE(run.err == Has{"cannot read the snapshot"}, start, filler);
    }
  }
}

TEST_CASE("for every fault, check, doctor and diff give the same verdict on the snapshot as live") {
  Sandbox box;
  box.setMachine(mixedMachine());
  box.output("cuquery snapshot >healthy.json");
  const auto compare = [&](const std::string& fault, const std::string& how, const std::string& live,
                           const std::string& saved) {
    CAPTURE(fault);
    // Side by side, so that a hang is waited for once.
    const std::string statuses = box.output(fmt::format(
        R"sh(ask() {{ FAKE_FAULTS={0} cuquery "${{@:2}}" --timeout {1} >$1.out 2>/dev/null; echo $? >$1.status; }}
        read_saved() {{ cuquery "${{@:2}}" >/dev/null 2>&1; echo $? >$1.status; }}
        ask node snapshot {2} & {3} wait; {4}
        cat live?.status | xargs; cat saved?.status | xargs)sh",
        fault, fault.ends_with("hang") ? (CUQUERY_PLAIN_BUILD ? 0.5 : 2) : 60, how, live, saved));
    CHECK(linesOf(statuses).at(0) == linesOf(statuses).at(1));
  };
  const Lines plainCalls = box.callsOf("cuquery snapshot");
  for (const std::string& call : fewerIfEmulated(box.callsOf("cuquery snapshot --context"))) {
    for (const char* action : {"=999", "@1=15", "=nonsense", "=crash", "=hang"}) {
      if (std::ranges::count(plainCalls, call) > 0) {
        compare(call + action, "",
                "ask live1 check 'cc>=8' & ask live2 doctor --no-launch & ask live3 diff healthy.json &",
                "read_saved saved1 check 'cc>=8' --from node.out; read_saved saved2 doctor --from node.out; "
                "read_saved saved3 diff healthy.json node.out");
      } else {
        compare(call + action, "--context", "ask live1 check launches & ask live2 doctor & echo 0 >live3.status;",
                "read_saved saved1 check launches --from node.out; read_saved saved2 doctor --from node.out; echo 0 "
                ">saved3.status");
      }
    }
  }
  CHECK(box.status("FAKE_FAULTS=cuDeviceCanAccessPeer@1=999 cuquery snapshot | cuquery check --from - 'cc>=8'") == 4);
}
