#include <fmt/format.h>

#include "support/sandbox.hpp"

namespace {

/// Saves `hosts/NAME.json` from the fake driver, changed by a jq filter.
void addHost(Sandbox& box, const std::string& name, const std::string& filter = ".",
             const std::string& variables = "") {
  box.output(
      fmt::format("mkdir -p hosts; {{ {} cuquery snapshot || :; }} | jq '.host.hostname = \"{}\" | {}' >hosts/{}.json",
                  variables, name, filter, name));
}

}  // namespace

TEST_CASE("several files, a directory and a stream are the same cluster") {
  Sandbox box;
  addHost(box, "a");
  addHost(box, "b", ".", "FAKE_MACHINE=$DATA/machines/8.6-rtx-3090-x2.json");
  const std::string rows = box.output("cuquery list --from hosts --csv");
  CHECK(rows.starts_with("hostname,index,"));
  CHECK(linesOf(rows).at(3).starts_with("b,1,"));
  for (const char* command :
       {"cuquery list --csv --from hosts/*.json", "cuquery --from hosts/a.json --from hosts/b.json list --csv",
        "cat hosts/* | cuquery list --csv --from -"}) {
    CHECK(box.output(command) == rows);
  }
  CHECK(box.output("cuquery cc --from hosts --as cmake") == "86;90\n");
  CHECK(box.json("cuquery list --from hosts --json")["devices"][2]["cudaDriverVersion"] ==
        box.json("cat hosts/b.json")["host"]["cudaDriverVersion"]);
  CHECK(box.run("cuquery compat --from hosts $KERNELS/kernels.sm_90.cubin -o hostname,index,verdict --csv --no-header")
            .out == "a,0,native\nb,0,no\nb,1,no\n");
  CHECK(box.status("cuquery peers --from hosts") == 2);
}

TEST_CASE("each host must pass check") {
  Sandbox box("8.6-rtx-3090-x2");
  addHost(box, "a");
  addHost(box, "b", ".devices[1].totalGlobalMem = 1");
  CHECK(box.status("cuquery check --from hosts --any 'memory>20GiB'") == 0);
  const Run small = box.run("cuquery check --from hosts --at-least 2 'memory>20GiB'");
  CHECK(small.status == 1);
  CHECK(small.out == Has{"1 of 2 hosts passed; failed: b"});

  addHost(box, "c", ".", "FAKE_FAULTS=cuInit=803");
  const Run broken = box.run("cuquery check --from hosts 'cc>=8'");
  CHECK(broken.status == 4);
  CHECK(broken.err == Has{"c: cuInit returned 803"});
  CHECK(box.run("cuquery list --from hosts").out == Has{"cuInit returned 803"});
  CHECK(box.run("cuquery cc --from hosts --fallback 8.0").out == "");

  box.write("hosts/d.json", "");
  const Run empty = box.run("cuquery check --from hosts 'cc>=8' --json");
  CHECK(empty.status == 2);
  CHECK(empty.err == Has{"hosts/d.json"});
  CHECK(empty.json()["passed"] == false);
  CHECK(empty.json()["conditions"][0]["met"] == true);
}

TEST_CASE("a long listing streams, and stays valid JSON if a late snapshot is bad") {
  Sandbox box;
  const Run run = box.run(
      "cuquery snapshot >a.json; { for i in {1..100}; do cat a.json; done; echo '{'; } | cuquery list --json --from -");
  CHECK(run.status == 2);
  CHECK(run.json()["devices"].size() == 100);
  CHECK(run.json()["error"]["message"].get<std::string>() == Has{"snapshot 101"});
}

TEST_CASE("files that are read on several cores come in order, and each bad one is named") {
  Sandbox box;
  box.output(R"sh(mkdir hosts; cuquery snapshot >a.json
    jq -c 'range(100; 300) as $n | .host.hostname = "\($n)"' a.json | split -l 2 - hosts/)sh");
  CHECK(box.output("cuquery list --from hosts -o hostname --csv --no-header") == box.output("seq 100 299"));
  for (const char* order : {"--sort hostname", "--sort name", ""}) {
    CHECK(box.output(std::string("cuquery list --from hosts -o hostname --no-header --limit 3 ") + order) ==
          "100\n101\n102\n");
  }
  CHECK(box.output("cuquery list --from hosts -o hostname --no-header --limit 2 --sort -hostname") == "299\n298\n");
  const Run run = box.run("echo oops | tee hosts/ca >hosts/cb; cuquery check --from hosts ecc");
  CHECK(run.status == 2);
  CHECK(run.err == Has{"hosts/ca"});
  CHECK(run.err == Has{"hosts/cb"});
}

TEST_CASE("diff leaves out identity and readings unless asked") {
  Sandbox box;
  addHost(box, "a");
  addHost(box, "b", ".devices[0] += {uuid: \"GPU-1\", temperature: 90, freeMem: 1, pciBusID: 9}");
  CHECK(box.output("cuquery diff hosts/a.json hosts/b.json") == "No differences among 2 hosts.\n");
  CHECK(box.status("cuquery diff hosts/b.json") == 0);
  CHECK(box.status("cuquery diff hosts --all") == 1);
  CHECK(box.run("cuquery diff hosts -o temperature --csv").out ==
        "hosts,devices,field,expected,actual\nb,0,temperature,48,90\n");
  const Run changed = box.run("FAKE_MACHINE=$DATA/machines/h200.json cuquery diff hosts/a.json | tr -s ' '");
  CHECK(changed.status == 1);
  CHECK(changed.out == Has{"this machine 0 totalGlobalMem 79.2 GiB 140 GiB"});
}

TEST_CASE("diff groups identical hosts and shows the odd ones out") {
  Sandbox box("8.0-a100-sxm4-80gb-x4");
  addHost(box, "a", ".devices[].ECCEnabled = false");
  for (const char* usual : {"b", "c", "d"}) addHost(box, usual);
  addHost(box, "e", ".devices[].ECCEnabled = false");
  addHost(box, "f", "del(.devices[3]) | .host.deviceCount = 3");
  const Run run = box.run("cuquery diff hosts --json");
  CHECK(run.status == 1);
  CHECK(run.json()["reference"] == Json{"b", "c", "d"});
  CHECK(run.json()["differences"] == Json::parse(R"([
      {"hosts": ["a", "e"], "devices": [0, 1, 2, 3], "field": "ECCEnabled", "expected": "true", "actual": "false"},
      {"hosts": ["f"], "devices": [], "field": "deviceCount", "expected": "4", "actual": "3"},
      {"hosts": ["f"], "devices": [3], "field": "error", "expected": "none", "actual": "no such GPU"}])"));
  addHost(box, "g", ".", "FAKE_FAULTS=cuInit=803");
  CHECK(box.run("cuquery diff hosts").out == Has{"cuInit returned 803"});
  CHECK(box.status("cuquery diff hosts/g.json hosts/g.json") == 4);
}

TEST_CASE("diff says what two partial files left out, and which file a shared hostname means") {
  const Run run = Sandbox().run("cuquery list --json -o name | tee a.json >b.json; cuquery diff a.json b.json");
  CHECK(run.err == Has{"fields that a snapshot lacks, such as os"});
  CHECK(run.err == Has{"stands for a.json"});
}

TEST_CASE("diff sees peer links") {
  Sandbox box("8.6-rtx-3090-x2");
  addHost(box, "a", ".peers[].access = true");
  addHost(box, "b", ".peers[].access = false");
  const Run run = box.run("cuquery diff hosts | tr -s ' '");
  CHECK(run.status == 1);
  CHECK(run.out == Has{"b 0>1, 1>0 peers.access yes no"});
  CHECK(box.run("cuquery diff hosts -o peers.access --json").json()["differences"][1]["devices"] == Json{1, 0});
  CHECK(box.status("cuquery diff hosts -o name") == 0);
}

TEST_CASE("a machine is not counted twice, and a comparison of nothing is no pass") {
  Sandbox box;
  addHost(box, "a");
  CHECK(box.run("cuquery diff hosts").err == Has{"nothing was compared"});
  const Run twice = box.run("cp hosts/a.json{,.bak}; cuquery check --from hosts ecc");
  CHECK(twice.out == Has{"1 of 1 host passed"});
  CHECK(twice.err == Has{"hosts/a.json.bak"});
  CHECK(box.status("cuquery diff hosts") == 2);
  CHECK(box.status("cuquery diff hosts/a.json hosts/./a.json") == 2);
  CHECK(box.status("cuquery diff hosts/a.json hosts/a.json.bak") == 0);
  const Run unread = box.run("cuquery diff hosts/a.json hosts/a.json.bak -o name,launches");
  CHECK(unread.status == 6);
  CHECK(unread.err == Has{"launches was not compared"});
  // Both snapshots of a machine must pass.
  CHECK(box.status(
            "jq '.devices[0].ECCEnabled = false' hosts/a.json >hosts/a.json.bak; cuquery check --from hosts ecc") == 1);
}

TEST_CASE("check --hosts counts machines, and age tells a stale snapshot") {
  Sandbox box;
  box.output(R"sh(mkdir hosts; cuquery snapshot >node.json
    for host in a b c; do jq ".host.hostname = \"$host\"" node.json >hosts/$host.json; done)sh");
  CHECK(box.status("cuquery check --from hosts --hosts 3 'age<1h'") == 0);
  CHECK(box.status("cuquery check --hosts 1 'age==0'") == 0);
  CHECK(box.status("cuquery check --from hosts --hosts 2 ecc") == 1);

  const Run repeated = box.run("cp hosts/a.json hosts/a2.json; cuquery check --from hosts --hosts 4 ecc");
  CHECK(repeated.status == 1);
  CHECK(repeated.out == Has{"3 hosts read, and --hosts asks for 4"});
  CHECK(repeated.err == Has{"Both were used"});

  const auto ageAfter = [&](const std::string& edit) {
    return box.run("jq '" + edit + "' node.json | cuquery snapshot --from - | cuquery check --from - 'age<1h'");
  };
  CHECK(ageAfter(".host.takenAt -= 3000").status == 0);
  CHECK(ageAfter(".host.takenAt += 60").status == 0);
  CHECK(ageAfter(".host.takenAt -= 30 * 86400").out == Has{"30"});
  for (const char* edit : {".host.takenAt -= 3700", ".host.takenAt += 86400", "del(.host.takenAt)"}) {
    CHECK_MESSAGE(ageAfter(edit).status == 1, edit);
  }
}
