#include <fmt/format.h>

#include "base/printable.hpp"
#include "cli/command.hpp"
#include "support/sandbox.hpp"

namespace {

/// Runs a command with a terminal as its standard output and error.
std::string onTerminal(Sandbox& box, const std::string& command, int columns) {
  return box.run(fmt::format("script -qec 'stty cols {}; {}' /dev/null | tr -d '\\r'", columns, command)).out;
}

}  // namespace

TEST_CASE("every command speaks every format") {
  Sandbox box("8.6-rtx-3090-x2");
  box.output("cuquery snapshot >a.json");
  const std::pair<std::string, std::string> commands[] = {{"list", "devices"},
                                                          {"show", "devices"},
                                                          {"attr sms", "devices"},
                                                          {"attr --list", "fields"},
                                                          {"cc", "capabilities"},
                                                          {"check 'cc>=8'", "conditions"},
                                                          {"peers", "peers"},
                                                          {"doctor", "findings"},
                                                          {"kernel $KERNELS/kernels.sm_90.cubin", "kernels"},
                                                          {"compat $KERNELS/load/sm_80.fatbin --cuda 13.0", "files"},
                                                          {"snapshot", "devices"},
                                                          {"diff a.json", "differences"},
                                                          {"devicequery", "devices"}};
  for (const auto& entry : commands) {
    const std::string command = "cuquery " + entry.first;
    CAPTURE(command);
    const Json document = box.json(command + " --json");
    CHECK(document["schemaVersion"] == 1);
    const std::size_t rows = document.at(entry.second).size();
    CHECK(linesOf(box.output(command + " --csv")).size() == rows + 1);
    CHECK(
        box.output(fmt::format("eval \"$({} --format env)\"; rows={}; rows=CUQUERY_${{rows^^}}_COUNT; echo ${{!rows}}",
                               command, entry.second)) == std::to_string(rows) + "\n");
    CHECK(box.output(command + " --format text") != "");
  }
}

TEST_CASE("a hostile name stays text everywhere") {
  Sandbox box;
  Json machine = recording("h100");
  const std::string name = "=cmd|'$(touch run)`touch run`\",\x1b[2J\n\xC2\x9B";
  machine["devices"][0]["name"] = name;
  box.setMachine(machine);
  CHECK(box.json("cuquery list --json")["devices"][0]["name"] == name);
  CHECK(box.output("cuquery list -o index,name --csv --no-header") ==
        "0,\"'=cmd|'$(touch run)`touch run`\"\",\\x1b[2J\\x0a\\xc2\\x9b\"\n");
  CHECK(box.output("eval \"$(cuquery attr name --format env)\"; test ! -e run && echo \"$CUQUERY_DEVICES_0_NAME\"") ==
        cuquery::printable(name) + "\n");
  for (const char* command :
       {"list", "show", "attr name", "devicequery", "doctor", "check name==x", "list --json", "attr $'\\e[2J'"}) {
    const Run run = box.run(std::string("cuquery ") + command);
    for (const char* control : {"\x1b", "\xC2\x9B"}) CHECK_MESSAGE(run.out + run.err != Has{control}, command);
  }
}

TEST_CASE("a path that is not UTF-8 still gives valid JSON") {
  CHECK(Sandbox().json(
            "cp $KERNELS/load/sm_90.fatbin $'a\\xff' && cuquery kernel $'a\\xff' --json")["kernels"][0]["file"] ==
        "a\xEF\xBF\xBD");
}

TEST_CASE("a closed pipe ends quietly, and a full disk is an error") {
  Sandbox box("9.0-h100-sxm-x8");
  const Run piped = box.run("trap '' PIPE; cuquery show --json | head -c 1");
  CHECK(piped.out == "{");
  CHECK(piped.err == "");
  const Run full = box.run("cuquery list >/dev/full");
  CHECK(full.status == 2);
  CHECK(full.err == Has{"No space left on device"});
  if (!testsWindows()) CHECK(box.run("cuquery list >&-").err == Has{"cannot write"});
  CHECK(box.output("cuquery attr sms <&- 2>&-") == "132\n");
}

TEST_CASE("colour is for terminals, unless it is asked for" * linuxOnly) {
  Sandbox box;
  CHECK(box.output("cuquery show") != Has{"\x1b["});
  CHECK(box.output("NO_COLOR=1 cuquery --color always show") == Has{"\x1b["});
  CHECK(onTerminal(box, "cuquery show", 80) == Has{"\x1b["});
  CHECK(onTerminal(box, "NO_COLOR=1 cuquery show", 80) != Has{"\x1b["});
}

TEST_CASE("text fits a terminal of 40 columns" * linuxOnly) {
  Sandbox box("7.0-tesla-v100-sxm2-x8");
  for (const char* command : {"list", "show 0 | grep -v GPU-", "peers", "cc 8.6", "cc --list",
                              "kernel $KERNELS/kernels.sm_90.cubin", "check cc==9"}) {
    const Lines lines = linesOf(onTerminal(box, fmt::format("COLUMNS=40 NO_COLOR=1 cuquery {}", command), 40));
    CHECK(lines.size() > 5);
    for (const std::string& line : lines) CHECK_MESSAGE(cuquery::displayWidth(line) <= 40, line);
  }
}

TEST_CASE("the locale changes nothing") {
  Sandbox box;
  const std::string command = "cuquery show && cuquery check 'clockRate>=1.5GHz' INTEGRATED==no";
  for (const char* locale : {"de_DE.UTF-8", "tr_TR.UTF-8", "bogus"}) {
    CHECK(box.output(fmt::format("export LC_ALL={}; {}", locale, command)) == box.output(command));
  }
}

TEST_CASE("bad usage is named, with the nearest spelling") {
  Sandbox box;
  const std::pair<const char*, const char*> mistakes[] = {{"lsit", "Did you mean 'list'"},
                                                          {"show --jsno", "Did you mean '--json'"},
                                                          {"--format yaml", "text, json, csv, env"},
                                                          {"list 0", "takes no argument"},
                                                          {"--json --csv", "cannot be used together"},
                                                          {"--timeout 0", "--timeout takes seconds"},
                                                          {"--timeout nan", "--timeout takes seconds"},
                                                          {"list -o", "--fields"},
                                                          {"list -o ,", "names no field"},
                                                          {"--color blue", "auto, always, never"}};
  for (const auto& mistake : mistakes) {
    const Run run = box.run(std::string("cuquery ") + mistake.first);
    CHECK(run.status == 2);
    CHECK(run.err == Has{mistake.second});
  }
}

TEST_CASE("options stand on either side of the command, and operands stay whole") {
  Sandbox box;
  CHECK(box.output("cuquery --raw -d 0 attr cc ecc") == "9.0\n1\n");
  CHECK(box.output("cuquery Device-Query") == Has{"Result = PASS"});
  CHECK(box.run("cuquery --raw show").err == Has{"unknown show option '--raw'"});
  for (const char* name : {"[a,b]", "list", "-x"}) {
    CHECK(box.output(fmt::format("cp -- $KERNELS/load/sm_90.fatbin '{0}'; cuquery kernel -o file --no-header -- '{0}'",
                                 name)) == fmt::format("{}\n", name));
  }
  CHECK(box.run("cuquery list --nope --json").json()["error"]["code"] == 2);
}

TEST_CASE("help ends with examples and starts no driver") {
  Sandbox box;
  box.variables["FAKE_LOG"] = "calls";
  CHECK(box.output("cuquery --help") == Has{"\nExamples:\n"});
  for (const cuquery::Command* command : cuquery::allCommands()) {
    CHECK(box.output(fmt::format("cuquery {} --help", command->name))
              .ends_with(fmt::format("  {}\n", command->examples.back().line)));
  }
  CHECK(box.output("cuquery help cc") == box.output("cuquery cc -h"));
  CHECK(box.status("cuquery cc 8.6 && test ! -e calls") == 0);
}
