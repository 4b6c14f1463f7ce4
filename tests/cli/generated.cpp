#include <fmt/format.h>

#include "support/sandbox.hpp"

namespace {

bool hasTool(Sandbox& box, const std::string& tool) {
  if (box.status("command -v " + tool) == 0) return true;
  skip(tool + " is not installed");
  return false;
}

/// What is typed, up to the Tab key, and the arguments that this completes to.
const std::pair<std::string, std::string> completions[] = {{"devi", "devicequery"},
                                                           {"--json doct", "--json doctor"},
                                                           {"show --cont", "show --context"},
                                                           {"attr multiProcessorC", "attr multiProcessorCount"},
                                                           {"list -o index,freeM", "list -o index,freeMem"},
                                                           {"kernel --sort numR", "kernel --sort numRegs"},
                                                           {"cc hop", "cc hopper"},
                                                           {"cc --as kok", "cc --as kokkos"},
                                                           {"--format cs", "--format csv"},
                                                           {"compat mach", "compat machine.json"}};

/// Types into an interactive shell, where cuquery is a function that notes its arguments.
void checkTyping(const std::string& shell, const std::string& setUp) {
  Sandbox box;
  if (!hasTool(box, shell.substr(0, shell.find(' ')))) return;
  std::string keys = setUp + "\ncuquery() { echo \"$*\" >>completed; }\n";
  std::string expected;
  for (const auto& completion : completions) {
    keys += "cuquery " + completion.first + "\t\n";
    expected += completion.second + "\n";
  }
  box.write("keys", keys + "exit\n");
  CHECK(box.output(fmt::format("TERM=dumb script -qc '{}' /dev/null <keys >screen; cat completed", shell)) == expected);
}

}  // namespace

TEST_CASE("the generated files are up to date") {
  const Run run = Sandbox().run(
      "$(cat $BUILD/emulator) $BUILD/../cuquery_generator new && cd new && for file in */*; do diff $SOURCE/$file "
      "$file || exit; done");
  CHECK_MESSAGE(run.status == 0, "Run: cmake --build build --target generate\n", run.out);
}

TEST_CASE("bash completes") { checkTyping("bash --norc -i", "source $SOURCE/completions/cuquery.bash"); }

TEST_CASE("zsh completes") {
  checkTyping("zsh -f -i", "fpath=($SOURCE/completions $fpath); autoload compinit; compinit -u -D");
}

TEST_CASE("fish completes") {
  Sandbox box;
  if (!hasTool(box, "fish")) return;
  for (const auto& completion : completions) {
    const std::string offers = box.output(fmt::format(
        "fish --no-config -c 'source $SOURCE/completions/cuquery.fish; complete -C \"cuquery {}\"' | cut -f1",
        completion.first));
    CHECK(linesOf(offers).at(0) == completion.second.substr(completion.second.rfind(' ') + 1));
  }
}

TEST_CASE("PowerShell completes") {
  Sandbox box;
  if (!hasTool(box, "pwsh")) return;
  std::string script = ". $env:SOURCE/completions/cuquery.ps1\n";
  Lines expected;
  for (const auto& [typed, completed] : completions) {
    script += fmt::format("$line = 'cuquery {}'\n", typed);
    script += "$found = TabExpansion2 $line $line.Length\n";
    script +=
        "$line.Substring(0, $found.ReplacementIndex) + $found.CompletionMatches[0].CompletionText.TrimStart('.', "
        "'/')\n";
    expected.push_back("cuquery " + completed);
  }
  box.write("complete.ps1", script);
  CHECK(linesOf(box.output("POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off pwsh -NoProfile complete.ps1")) ==
        expected);
}

TEST_CASE("the man page is well formed") {
  Sandbox box;
  if (hasTool(box, "mandoc")) CHECK(box.output("mandoc -T lint $SOURCE/man/cuquery.1") == "");
}

TEST_CASE("real output follows the schema, which describes every member") {
  Sandbox box("8.6-rtx-3090-x2");
  if (!hasTool(box, "jsonschema")) return;
  box.output(R"sh(
    jq 'walk(if type == "object" and has("properties") then .additionalProperties = false else . end)' $SOURCE/docs/schema.json >strict.json
    mkdir out; cp $SOURCE/examples/*.json out/
    number=0; save() { ((++number)); cuquery --json "$@" >out/$number.json; }
    save list; save snapshot --context; save attr sms luid; save attr --list; save cc --list; save cc --as cmake; save check --launch 'cc>=9'
    save peers; save doctor; save kernel $KERNELS/kernels.zstd.fatbin --all --require 'regs<20'; save compat $KERNELS/load
    save diff $SOURCE/examples/*.json; save list --from $SOURCE/examples/*.json
    FAKE_FAULTS=cuInit=803 save snapshot; FAKE_FAULTS=cuDeviceGet@1=999 save snapshot; FAKE_FAULTS=cuDeviceGet@1=999 save check ecc; :)sh");
  CHECK(box.output("jsonschema $(printf -- '-i %s ' out/*) strict.json && ls out | wc -l") == "18\n");
  CHECK(
      box.status(
          "jq '.devices[0].ECCEnabled = 1' out/h100.json >bad.json; jsonschema -i bad.json $SOURCE/docs/schema.json") ==
      1);
}
