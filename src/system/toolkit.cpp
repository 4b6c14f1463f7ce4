#include "system/toolkit.hpp"

#include "base/text.hpp"
#include "system/file.hpp"
#include "system/operating_system.hpp"
#include "system/paths.hpp"
#include "system/process.hpp"

namespace cuquery {
namespace {

std::optional<Version> versionInHeader(const Path& directory) {
  constexpr std::string_view definition = "#define CUDA_VERSION ";
  const std::string header = readSystemFile(directory / "include/cuda.h").value_or("");
  const std::size_t place = header.find(definition);
  if (place == std::string::npos) return std::nullopt;
  const std::string_view rest = std::string_view(header).substr(place + definition.size());
  const auto number = parseNatural(trimmed(rest.substr(0, rest.find('\n'))));
  return number ? std::optional(Version::fromCuda(*number)) : std::nullopt;
}

/// conda installs nvcc apart from the headers, which may be missing or of another release.
std::optional<Version> versionOfCondaNvcc(const Path& directory) {
  for (const std::string& record : entriesOf(directory / "conda-meta")) {
    std::string_view name = record;
    if (!consume(name, "cuda-nvcc-tools-") && !consume(name, "cuda-nvcc-")) continue;
    if (const auto version = Version::parse(name.substr(0, name.find('-')))) {
      return Version{version->major, version->minor};
    }
  }
  return std::nullopt;
}

/// Files give the version, so nvcc need not be run.
std::optional<Toolkit> toolkitIn(const Path& directory) {
  if (directory.empty()) return std::nullopt;
  std::optional<Version> version = versionOfCondaNvcc(directory);
  if (!version) version = versionInHeader(directory);
  for (const std::string& target : entriesOf(directory / "targets")) {
    if (!version) version = versionInHeader(directory / "targets" / target);
  }
  return version ? std::optional(Toolkit{directory, *version}) : std::nullopt;
}

}  // namespace

std::string findNvcc() {
  const std::string name = "nvcc" + std::string(thisSystem.programEnding);
  const std::string path = environmentValue("PATH");
  for (const std::string_view directory : split(path, thisSystem.listSeparator)) {
    const Path nvcc = Path(directory) / name;
    // A link to a program of another name, such as ccache, passes the work on to the next nvcc.
    if (resolvedPath(nvcc).name() == name) return nvcc;
  }
  return "";
}

std::optional<Toolkit> findToolkit(const std::string& nvcc) {
  if (!nvcc.empty()) return toolkitIn(resolvedPath(nvcc).parent().parent());
  for (const std::string& directory : {environmentValue("CUDA_HOME"), environmentValue("CUDA_PATH")}) {
    if (auto toolkit = toolkitIn(directory)) return toolkit;
  }
  return toolkitIn("/usr/local/cuda");
}

}  // namespace cuquery
