// What `list` says of the processes on each GPU.
#include <fmt/format.h>

#include "support/sandbox.hpp"

namespace {

/// Starts the programs job1 to job40 with a secret argument, each with a node of the driver open, and has NVML list
/// five on each of eight GPUs.
const std::string startJobs = R"sh(
  for number in {1..40}; do
    ln -s "$(command -v sh)" job$number
    ./job$number -c 'echo >>started; read -r never' --token=secret 3</dev/nvidiactl 0<>never &
    ids+=($!)
  done
  trap 'kill ${ids[*]}' EXIT
  until [ "$(cat started | wc -l)" = 40 ]; do sleep 0.05; done
  jq --argjson ids "[$(IFS=,; echo "${ids[*]}")]" '.devices |= [to_entries[] | .key as $gpu | .value
    | .nvml.nvmlDeviceGetComputeRunningProcesses_v3 = [range(5) | $ids[5 * $gpu + .], (5 * $gpu + . + 1) * 1073741824]]' \
    machine.json >busy.json
  echo ${ids[4]} >largest
  export FAKE_MACHINE=busy.json
)sh";

}  // namespace

TEST_CASE("an idle machine gets no further line or column") {
  const std::string text = Sandbox().output("COLUMNS=200 cuquery list");
  CHECK(linesOf(text).size() == 3);
  CHECK(text != Has{"USER"});
}

TEST_CASE("each GPU's largest tenant is named, with no argument, in a few lines") {
  Sandbox box("9.0-h100-sxm-x8");
  if (!box.useFakeSystem()) return;
  const std::string text = box.output("mkfifo never; touch started;" + startJobs + R"sh(
    cuquery snapshot >saved.json; cuquery list -d 1 >one; COLUMNS=100 cuquery list | tr -s ' ')sh");
  CHECK(text == Has{fmt::format("\n 0 root {} job5 5 GiB\n", linesOf(readFile(box.path("largest"))).at(0))});
  CHECK(text == Has{" job40 40 GiB\nand 32 more"});
  CHECK(text == Has{"HEALTH USERS"});
  CHECK(text != Has{"UUID"});
  CHECK(text + readFile(box.path("saved.json")) != Has{"secret"});
  CHECK(box.output("COLUMNS=100 cuquery list --from saved.json | tr -s ' '") == text);
  CHECK(readFile(box.path("one")) != Has{"job5"});
  CHECK(box.output("cuquery list --from saved.json --no-header") != Has{"job"});
}

TEST_CASE("processes that cannot be seen from here share a line") {
  Sandbox box;
  const Json unknown{4'000'000'001, 1 << 30, 4'000'000'002, 1 << 30};
  box.setMachine(h100With({{"nvml", {{"nvmlDeviceGetComputeRunningProcesses_v3", unknown}}}}));
  CHECK(box.output("cuquery list")
            .ends_with("\nGPU  USER  PID            COMMAND  MEMORY\n"
                       "  0  -     4000000001 +1  -         2 GiB\n"));
}
