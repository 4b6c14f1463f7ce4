#include <fmt/ranges.h>

#include <filesystem>
#include <map>

#include "cli/command.hpp"
#include "support/binaries.hpp"
#include "support/sandbox.hpp"
#include "support/subjects.hpp"

namespace {

/// The files that examples speak of.
void furnish(Sandbox& box, bool withNode = false) {
  box.variables["MORE"] = withNode ? "eight" : "";
  const std::string program = hostElf({{".nv_fatbin", kernelFixture("kernels.zstd.fatbin")}});
  box.variables["GPU_LOCKS"] = box.path("");
  box.write("app", program);
  box.write("venv/lib/libkernels.so", program);
  box.write("cpu-venv/lib/python3.12/site-packages/torch/version.py", "cuda = None\n");
  box.write("cpu-venv/lib/python3.12/site-packages/torch-2.11.0+cpu.dist-info/RECORD", "torch/version.py,,\n");
  Json node = switchedH100s(8);
  node["devices"][5]["speed"] = {{"memory", 0.75}};
  box.write("eight.machine", node.dump());
  box.write("busy.machine", h100With({{"nvml_state", "loaded"}}).dump());
  box.output(
      R"sh(for gpu in busy $MORE; do FAKE_MACHINE=$gpu.machine cuquery snapshot --bench >$gpu.json || true; done
    jq '.devices[0] += {processUsers: ["root"], processNames: ["python"]}' busy.json >named && mv named busy.json
    cp -r $SOURCE/examples . && mkdir snapshots && cuquery snapshot >node.json && cuquery snapshot --bench >measured.json
    for host in node1 node2 node3; do jq ".host.hostname = \"$host\"" measured.json >snapshots/$host.json; done
    jq '.host.hostname = "node4" | .devices[0].ECCEnabled = false' measured.json >snapshots/node4.json)sh");
}

/// The examples that show a "no", a refusal or a fault. Every other must succeed.
int expectedStatus(const std::string& command) {
  const std::map<std::string, int> statuses{
      {"cuquery check healthy 'memory>=100GiB'", 1},
      {"cuquery bench --from eight.json", 1},
      {"cuquery compat app --cc 7.5", 1},
      {"cuquery doctor cpu-venv", 1},
      {"cuquery diff snapshots", 1},
      {"cuquery diff snapshots/", 1},
      {"cuquery diff snapshots/ -o driverVersion,ECCEnabled", 1},
  };
  return statuses.contains(command) ? statuses.at(command) : 0;
}

struct Block {
  std::string language;
  Lines lines;
};

std::vector<Block> blocksOf(const std::string& page) {
  std::vector<Block> blocks;
  bool inside = false;
  for (const std::string& line : linesOf(readFile(page))) {
    if (line.starts_with("```")) {
      if (!std::exchange(inside, !inside)) blocks.push_back({line.substr(3), {}});
    } else if (inside) {
      blocks.back().lines.push_back(line);
    }
  }
  return blocks;
}

/// Lines after `$ ` are commands, and the rest is what they print. A line of `...` stands for any lines.
void checkTranscript(Sandbox& box, const Lines& lines) {
  for (auto line = lines.begin(); line != lines.end();) {
    const std::string command = line++->substr(2);
    const Run run = box.run("{ " + command + "; } 2>&1");
    const Lines actual = linesOf(run.out);
    INFO(command, "\n", Json(actual).dump(1));
    CHECK(run.status == expectedStatus(command));
    auto place = actual.begin();
    bool skipping = false;
    for (; line != lines.end() && !line->starts_with("$ "); ++line) {
      if (std::exchange(skipping, *line == "...")) place = std::find(place, actual.end(), *line);
      if (skipping) continue;
      REQUIRE_MESSAGE(place != actual.end(), *line);
      CHECK(*place++ == *line);
    }
    CHECK((skipping || place == actual.end()));
  }
}

}  // namespace

TEST_CASE("the examples in the docs do what they show") {
  Lines pages{"README.md"};
  for (const auto& entry : std::filesystem::directory_iterator("docs")) {
    if (entry.path().extension() == ".md" && entry.path().filename() != "commands.md") pages.push_back(entry.path());
  }
  int checked = 0;
  for (const std::string& page : pages) {
    CAPTURE(page);
    Sandbox box;
    furnish(box, readFile(page) == Has{"eight.json"});
    // Blocks marked bash need what a test cannot have, such as a scheduler or the right to install.
    for (const Block& block : blocksOf(page)) {
      std::string script = "set -e\n";
      for (const std::string& line : block.lines) {
        const std::size_t call = line.find("cuquery ");
        if (block.language == "sh") script += line + "\n";
        if (block.language == "yaml" && call != std::string::npos) script += line.substr(call) + "\n";
      }
      if (block.language == "console") checkTranscript(box, block.lines);
      if (block.language == "sh" || block.language == "yaml") box.output(script);
      checked += block.language == "console" || block.language == "sh" ? 1 : 0;
    }
  }
  CHECK(checked > 15);
}

TEST_CASE("launchers that start at once get different GPUs, and one too many gets none") {
  Sandbox box("8.6-rtx-3090-x2");
  box.variables["GPU_LOCKS"] = box.path("");
  std::string launcher;
  for (const Block& block : blocksOf("docs/scripting.md")) {
    const std::string script = fmt::format("{}\n", fmt::join(block.lines, "\n"));
    if (script == Has{"flock"}) launcher = script;
  }
  const std::string placeholder = "echo \"run the program here\"";
  box.write("launch", launcher.replace(launcher.find(placeholder), placeholder.size(), "bash job"));
  box.write("job", "echo $CUDA_VISIBLE_DEVICES >>taken; until [ -e refused ]; do sleep 0.05; done");
  box.output("for copy in 1 2 3; do bash launch || touch refused & done; wait");
  CHECK(box.output("sort taken") == box.output("cuquery attr -d all uuid | sort"));
  CHECK(box.status("bash launch") == 0);
}

TEST_CASE("the examples in the help run") {
  Sandbox box;
  furnish(box);
  for (const cuquery::Command* command : cuquery::allCommands()) {
    for (const cuquery::Example& example : command->examples) {
      const std::string line(example.line);
      CHECK_MESSAGE(box.status(line) == expectedStatus(line), line);
    }
  }
}
