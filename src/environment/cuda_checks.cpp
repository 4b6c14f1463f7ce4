#include "environment/cuda_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "system/paths.hpp"

namespace cuquery {
namespace {

std::string cudaLibraryOf(const Loader::Object& object) { return cudaLibraryOfFile(object.library->fileName()); }

std::string wholeText(const Version& version) { return fmt::format("{}.{}", version.text(), version.patch); }

/// A patch release changes no interface.
bool isOlder(const Version& version, const Pin& pin) {
  return Version{version.major, version.minor} < Version{pin.least.major, pin.least.minor};
}

/// Those that its package lists, since one may be gone, and those beside it.
std::set<std::string> partsOfCudnn(const Library& cudnn, Libraries& libraries) {
  Texts paths = entriesOf(Path(cudnn.path).parent());
  const Distribution* owner = libraries.packages.ownerOf(cudnn.path);
  if (owner != nullptr) paths.insert(paths.end(), owner->files.begin(), owner->files.end());
  const std::string soname = cudnn.linkage ? cudnn.linkage->soname : "";
  const std::string ending = soname.substr(std::min(soname.find(".so"), soname.size()));
  std::set<std::string> parts;
  for (const std::string& path : paths) {
    const std::string name = Path(path).name();
    if (!ending.empty() && name.starts_with("libcudnn_") && name.ends_with(ending)) parts.insert(name);
  }
  return parts;
}

}  // namespace

void openPinnedLibraries(Loader& process, std::size_t object, const std::vector<Pin>& pins) {
  // Each comes before those that need it, as in the frameworks' own code.
  for (const std::string_view library : {"cudart", "cublas", "cusparse", "cusolver", "cufft", "cudnn"}) {
    const auto pin = std::ranges::find(pins, library, &Pin::library);
    if (pin == pins.end()) continue;
    const bool hasLongSoname = library == "cudart" && pin->least.major == 11;
    process.open(fmt::format("lib{}.so.{}{}", library, pin->least.major, hasLongSoname ? ".0" : ""), object);
  }
}

void openPartsOfCudnn(Loader& process, std::size_t object, const std::vector<Pin>& pins, Libraries& libraries) {
  for (const std::size_t cudnn : process.closureOf(object)) {
    if (cudaLibraryOf(process.objects()[cudnn]) != "cudnn") continue;
    const Library& front = *process.objects()[cudnn].library;
    const std::optional<Version> own = libraries.versionOf(front);
    // From version 9 on, the library is a thin front of libcudnn_graph, which opens the other parts.
    std::size_t opener = cudnn;
    for (const std::string& name : partsOfCudnn(front, libraries)) {
      if (name.starts_with("libcudnn_graph.")) opener = process.open(name, cudnn).value_or(cudnn);
    }
    for (const std::string& name : partsOfCudnn(*process.objects()[opener].library, libraries)) {
      const std::optional<std::size_t> part = process.open(name, opener);
      const std::optional<Version> version =
          part ? libraries.versionOf(*process.objects()[*part].library) : std::nullopt;
      const auto isContent = [&](const Pin& pin) { return pin.library == "cudnn" && !isOlder(*version, pin); };
      if (!own || !version || version >= own || std::ranges::any_of(pins, isContent)) continue;
      process.blame(cudnn, {fmt::format("cuDNN {} would get {}, which is {}", wholeText(*own), process.describe(*part),
                                        wholeText(*version)),
                            process.fixFor(*part, "cuDNN installed again")});
    }
  }
}

void checkPins(Loader& process, std::size_t object, const std::vector<Pin>& pins, const Package& package,
               Libraries& libraries) {
  for (const std::size_t each : process.closureOf(object)) {
    const std::string name = cudaLibraryOf(process.objects()[each]);
    for (const Pin& pin : pins) {
      // Without the extra an older library may do, but every framework refuses an older cuDNN.
      if (pin.library != name || (pin.isOptional && name != "cudnn")) continue;
      const std::optional<Version> version = libraries.versionOf(*process.objects()[each].library);
      if (!version || !isOlder(*version, pin)) continue;
      process.blame(object, {fmt::format("{} needs {} {}, and would get {} in {}", package.name, name, pin.least.text(),
                                         version->text(), process.describe(each)),
                             process.fixFor(each, pin.requirement + " installed")});
    }
  }
}

Texts cudaLibrariesOf(const Loader& process, std::size_t object, Libraries& libraries) {
  Texts lines;
  for (const std::size_t each : process.closureOf(object)) {
    const Loader::Object& loaded = process.objects()[each];
    const std::string name = cudaLibraryOf(loaded);
    if (name.empty()) continue;
    const std::optional<Version> version = libraries.versionOf(*loaded.library);
    const bool isOutside = loaded.origin == Origin::variable || loaded.origin == Origin::system;
    lines.push_back(fmt::format("{}{}{}", name, version ? ' ' + wholeText(*version) : "",
                                isOutside ? " from " + loaded.directory : ""));
  }
  return lines;
}

}  // namespace cuquery
