#include "system/kernel_driver.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>

#include "base/text.hpp"
#include "cuquery/version.hpp"
#include "system/file.hpp"
#include "system/paths.hpp"
#include "system/process.hpp"

namespace cuquery {

std::optional<std::string> kernelModuleVersion() {
  // Sandboxes and containers tend to keep one of these and hide the other.
  for (const char* path : {"/sys/module/nvidia/version", "/proc/driver/nvidia/version"}) {
    const std::string text = readSystemFile(path).value_or("");
    for (const std::string_view word : split(std::string_view(text).substr(0, text.find('\n')), " ")) {
      if (word.find('.') != std::string_view::npos && Version::parse(word)) return std::string(word);
    }
  }
  return std::nullopt;
}

std::vector<std::string> librarySearchPath() {
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo size{};
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &size) != 0) return {};
  std::vector<Dl_serinfo> buffer(size.dls_size / sizeof size + 1, size);
  if (dlinfo(program, RTLD_DI_SERINFO, buffer.data()) != 0) return {};
  std::vector<std::string> directories;
  const Dl_serpath* entries = buffer.front().dls_serpath;
  for (unsigned i = 0; i < size.dls_cnt; ++i) directories.emplace_back(entries[i].dls_name);
  return directories;
}

int migInstanceCount() {
  const std::string capabilities = "/proc/driver/nvidia/capabilities";
  int count = 0;
  for (const std::string& gpu : entriesOf(capabilities)) {
    if (gpu.starts_with("gpu")) {
      count += static_cast<int>(entriesOf(fmt::format("{}/{}/mig", capabilities, gpu)).size());
    }
  }
  return count;
}

bool usesMps() { return !environmentValue("CUDA_MPS_PIPE_DIRECTORY").empty() || pathExists("/tmp/nvidia-mps/control"); }

std::vector<DeviceNode> deviceNodes() {
  std::vector<std::string> names{"nvidiactl", "nvidia-uvm"};
  for (const std::string& name : entriesOf("/dev")) {
    std::string_view number = name;
    if (name == "nvmap" || (consume(number, "nvidia") && parseNatural(number))) names.push_back(name);
  }
  std::vector<DeviceNode> nodes;
  for (const std::string& name : names) {
    const std::string path = "/dev/" + name;
    using enum DeviceNode::Access;
    // access() also honours the device cgroup, with which schedulers hide GPUs.
    const bool usable = access(path.c_str(), R_OK | W_OK) == 0;
    nodes.push_back({path, usable ? granted : errno == ENOENT ? missing : denied});
  }
  return nodes;
}

}  // namespace cuquery
