// The laws of kernel and compat, swept over generated trees: the form of the input changes no verdict, losing a file
// never helps, and a bad file costs only itself.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <random>
#include <set>

#include "support/binaries.hpp"
#include "support/sandbox.hpp"

namespace {

namespace fs = std::filesystem;
using Random = std::mt19937;

const unsigned rounds = CUQUERY_PLAIN_BUILD && !testsWindows() ? 12 : 2;

/// Contents by path.
using Tree = std::map<std::string, std::string>;

// The standard's distributions and its shuffle differ between libraries, and a seed must give one tree everywhere.
template <class List>
auto oneOf(const List& list, Random& random) {
  return *std::next(list.begin(), static_cast<std::ptrdiff_t>(random() % list.size()));
}

Lines shuffled(Lines lines, Random& random) {
  for (std::size_t left = lines.size(); left > 1; --left) std::swap(lines[left - 1], lines[random() % left]);
  return lines;
}

/// Few contents under many names, so that links can stand for copies. Some trees pass and some fail.
Tree generatedTree(Random& random) {
  const auto code = [&] {
    const char* name = random() % 6 == 0 ? "load/sm_80.fatbin" : "load/sm_90.fatbin";
    return hostElf({{".nv_fatbin", kernelFixture(name)}});
  };
  Tree tree;
  for (const char* path : {"a/liba.so", "m/lib/libb.so.1", "m/old/libc.so", "old/libd.so"}) tree[path] = code();
  tree["m/pkg/libe.so"] = hostElf({{".nv_fatbin", kernelFixture("load/sm_80.fatbin")}});
  tree["m/pkg-1.0.dist-info/RECORD"] = "pkg/libe.so,,\n";
  tree["m/conda-meta/conda-1.0-0.json"] = R"({"name": "conda", "version": "1.0", "files": ["pkg/libe.so"]})";
  for (const char letter : {'A', 'B', 'C'}) {
    const std::string stem = "z/" + std::string(52, letter) + "/scale";
    tree[stem + ".cubin"] = kernelFixture("load/sm_90a.cubin");
    tree[stem + ".ptx"] = kernelFixture("load/ptx_9.9.ptx");
    tree[stem + ".json"] = Json{{"num_warps", 1 << (letter - 'A')}, {"shared", random() % 6 == 0 ? 200'000 : 0}}.dump();
  }
  return tree;
}

void plant(const Sandbox& box, const Tree& tree) {
  for (const char* name : {"t", "store"}) fs::remove_all(box.path(name));
  for (const auto& [path, contents] : tree) box.write("t/" + path, contents);
}

/// What a command concluded, without the names of files.
struct Answer {
  int status;
  std::set<std::string> rows;

  bool operator==(const Answer&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Answer& answer) {
    return out << fmt::format("exit {}: {}", answer.status, fmt::join(answer.rows, " | "));
  }
};

Answer answerOf(Sandbox& box, const std::string& command, const Lines& paths = {"t"}) {
  const Run run = box.run(fmt::format("cuquery {} --cc 9.0 --csv --no-header {}", command, fmt::join(paths, " ")));
  const Lines rows = linesOf(run.out);
  return {run.status, {rows.begin(), rows.end()}};
}

const std::string budget =
    "kernel --require 'occupancy>0.2' --where 'file!~libe' -o target,dynamicSharedBytes,occupancy";
const std::string byPath = "compat --cuda 13.0 --exclude old --exclude m/pkg -o verdict,targets";
const std::string byPackage = "compat --cuda 13.0 --exclude old --exclude conda -o verdict,targets";

/// Makes each later copy a link to the first.
void linkCopies(const Sandbox& box, const Tree& tree, Random& random, bool symbolic) {
  Lines paths;
  for (const auto& file : tree) paths.push_back(file.first);
  std::map<std::string, fs::path> originals;
  for (const std::string& name : shuffled(paths, random)) {
    // A symbolic link would share this one's package.
    if (symbolic && name.ends_with("libe.so")) continue;
    const fs::path path = box.path("t/" + name);
    const auto [original, isFirst] = originals.emplace(tree.at(name), path);
    if (isFirst) continue;
    fs::remove(path);
    if (symbolic) {
      fs::create_symlink(original->second.lexically_relative(path.parent_path()), path);
    } else {
      fs::create_hard_link(original->second, path);
    }
  }
}

/// As package managers do that keep one store for all environments.
void moveToStore(const Sandbox& box, const Tree& tree, Random& random) {
  fs::create_directory(box.path("store"));
  int number = 0;
  const auto move = [&](const std::string& name) {
    const std::string stored = box.path(fmt::format("store/{}", ++number));
    fs::rename(box.path("t/" + name), stored);
    fs::create_symlink(stored, box.path("t/" + name));
  };
  for (const auto& file : tree) {
    if (random() % 2 == 0) move(file.first);
  }
  move(oneOf(Lines{"a", "m", "old", "z"}, random));
}

/// Second names that sort before and after the real ones, and loops.
void addAliases(const Sandbox& box, const Tree& tree, Random& random) {
  for (const std::string name : {"a", "m", "m/old", "m/pkg", "old", "z"}) {
    const fs::path directory = box.path("t/" + name);
    fs::create_symlink(directory.filename(),
                       directory.parent_path() / fmt::format("{}{}", oneOf(Lines{"0", "zz"}, random), random()));
    fs::create_symlink(oneOf(Lines{".", "..", box.path("t"), "loop"}, random), directory / "loop");
  }
  for (const auto& file : tree) {
    const fs::path path = box.path("t/" + file.first);
    fs::create_symlink(path.filename(), path.parent_path() / ("0" + path.filename().string()));
  }
}

/// The ways in which a file gets lost or damaged, as commands about $f.
const Lines damages = {"rm $f", ": >$f", "truncate -s 11 $f", "rm $f; ln -s nowhere $f", "echo [] >$f"};

}  // namespace

TEST_CASE("order, repeats, links and packing change no verdict") {
  Sandbox box;
  std::set<int> statuses;
  for (unsigned seed = 0; seed < rounds; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Tree tree = generatedTree(random);
    plant(box, tree);
    std::map<std::string, Answer> plain;
    for (const std::string& command : {budget, byPath, byPackage}) {
      plain[command] = answerOf(box, command);
      statuses.insert(plain[command].status);
    }
    CHECK(plain[byPackage] == plain[byPath]);
    CHECK(answerOf(box, budget, shuffled({"t/a", "t/m", "t/old", "t/z", "t/z", "t/a/liba.so"}, random)) ==
          plain[budget]);

    box.output("cd t; cmake -E tar cf ../t.whl --format=zip *");
    for (const std::string& command : {budget, byPath}) CHECK(answerOf(box, command, {"t.whl"}) == plain[command]);

    const std::map<std::string, std::function<void()>> forms{
        {"hard links", [&] { linkCopies(box, tree, random, false); }},
        {"symbolic links", [&] { linkCopies(box, tree, random, true); }},
        {"a store", [&] { moveToStore(box, tree, random); }},
        {"aliases", [&] { addAliases(box, tree, random); }}};
    for (const auto& form : forms) {
      if (testsWindows() && form.first == "aliases") continue;  // Wine shows a link to a file as that file.
      plant(box, tree);
      form.second();
      for (const auto& expected : plain) {
        CHECK_MESSAGE(answerOf(box, expected.first) == expected.second, form.first, ": ", expected.first);
      }
    }
  }
  CHECK(statuses == std::set{0, 1});
}

TEST_CASE("a broken file costs only itself, and never turns a failure into a pass") {
  const std::string kernel = "kernel --require 'occupancy>0.2' --where 'file~scale' -o file,occupancy";
  const std::string compat = "compat --exclude old --exclude conda -o file,verdict";
  Sandbox box;
  for (unsigned seed = 0; seed < rounds / 2; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Tree tree = generatedTree(random);
    plant(box, tree);
    const std::map<std::string, Answer> wholes{{kernel, answerOf(box, kernel)}, {compat, answerOf(box, compat)}};
    for (const auto& file : tree) {
      const fs::path victim = "t/" + file.first;
      const std::string damage = oneOf(damages, random);
      const bool isEvidence = victim.extension() == ".json" || victim.filename() == "RECORD";
      // Code that has been removed is no longer part of the question.
      if (!isEvidence && damage == damages.front()) continue;
      if (testsWindows() && damage == Has{"ln -s"}) continue;  // Wine hides a link that leads nowhere.
      box.output(fmt::format("f={}; {}", victim.string(), damage));
      const std::string owner = (isEvidence ? victim.parent_path() : victim).string();
      for (const auto& entry : wholes) {
        INFO(damage, " of ", file.first, ": ", entry.first);
        const Answer& whole = entry.second;
        const Answer broken = answerOf(box, entry.first);
        CHECK((whole.status == 0 || broken.status != 0));
        for (const std::string& row : whole.rows) {
          CHECK_MESSAGE((broken.rows.contains(row) || row.starts_with(owner)), row);
        }
        if (entry.first != kernel) continue;
        // A launch that is lost must not be made up.
        for (const std::string& row : broken.rows) CHECK_MESSAGE(whole.rows.contains(row), row);
      }
      box.write(victim.string(), file.second);
    }
  }
}
