#pragma once

#include <map>

#include "support/data.hpp"

/// Whether `cuquery` in a sandbox is the Windows program, under Wine.
bool testsWindows();

/// Follows the name of a test that is about Linux itself, as in TEST_CASE("..." * linuxOnly).
inline const doctest::test_suite linuxOnly("linux");

struct Run {
  int status;
  std::string out;
  std::string err;

  [[nodiscard]] Json json() const { return Json::parse(out); }
};

/// A scratch directory and home in which shell commands find the built cuquery, and it finds the fake driver.
/// $DATA is tests/data, $KERNELS its kernels, $SOURCE the source tree and $BUILD the build's tests folder.
class Sandbox {
 public:
  explicit Sandbox(const std::string& machine = "h100");
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  Run run(const std::string& command);

  /// Runs many commands in one script, each in a subshell. `atOnce` is for commands that spend their time waiting.
  std::vector<Run> runEach(const Lines& commands, std::size_t atOnce = 1);

  /// Standard output, of a command that must succeed.
  std::string output(const std::string& command);
  Json json(const std::string& command) { return Json::parse(output(command)); }
  int status(const std::string& command) { return run(command).status; }

  /// The functions of the fake driver that a command calls, each once.
  Lines callsOf(const std::string& command);

  /// The same with the GPU or pair of each call, as FAKE_FAULTS spells them. The command may fail.
  Lines placesOf(const std::string& command);

  [[nodiscard]] std::string path(const std::string& name) const { return directory_ + "/" + name; }
  void write(const std::string& name, const std::string& contents) const;

  /// The recording that the fake driver replays.
  void setMachine(const Json& machine) const { write("machine.json", machine.dump()); }

  /// As if the library were not installed. An unloadable file is put in its place, in case the host has a real one.
  void removeLibrary(const std::string& fileName) const;

  /// As if the driver were too old to have this function.
  void removeSymbol(const std::string& symbol) const;

  /// Uses the host's own driver instead of the fake one.
  void useRealDriver();

  /// Replaces /proc/driver, /sys/module, /sys/bus/pci, /dev and the boot id with files under `system/`, which start as
  /// those of a healthy machine with one H100. Returns false, and skips the test, where namespaces are not allowed.
  /// Windows has no such files, so there it returns false too.
  [[nodiscard]] bool useFakeSystem();

  std::map<std::string, std::string> variables;
  int timeoutSeconds = 120;

 private:
  void startWine();

  std::string directory_;
  bool fakeSystem_ = false;
  bool realDriver_ = false;
  int runs_ = 0;
};
