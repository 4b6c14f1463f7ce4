#include "environment/requirements.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "system/file.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

std::string ifCudaLibrary(std::string_view stem) {
  constexpr std::string_view libraries[] = {"cublas", "cudart",    "cudnn",    "cudss",      "cufft",
                                            "curand", "cusolver",  "cusparse", "cusparselt", "cutensor",
                                            "nccl",   "nvjitlink", "nvrtc"};
  return std::ranges::count(libraries, stem) > 0 ? std::string(stem) : "";
}

/// A line such as `nvidia-cudnn-cu13==9.19.0.56; extra == "cuda"`, or conda's `cudnn >=9.10,<10.0a0`.
struct Requirement {
  explicit Requirement(std::string_view line) : text(trimmed(line.substr(0, line.find(';')))) {
    name = text.substr(0, text.find_first_of(" [(<>=!~"));
    if (const std::size_t open = text.find('['); open != std::string::npos) {
      const std::string list = text.substr(open + 1, text.find(']', open) - open - 1);
      for (const std::string_view word : split(list, ",")) extras.emplace_back(word);
    }
    for (const std::string_view bound : {">=", "==", "~="}) {
      const std::size_t place = text.find(bound);
      if (place != std::string::npos && !least) {
        least = leadingVersion(trimmed(std::string_view(text).substr(place + 2)));
      }
    }
    const std::string marker = lowered(line.substr(std::min(line.find(';'), line.size())));
    const bool namesLinux = marker.find("linux") != std::string::npos;
    isForOtherSystem =
        !namesLinux && (marker.find("== \"win") != std::string::npos || marker.find("== 'win") != std::string::npos);
    if (const std::size_t place = marker.find("extra =="); place != std::string::npos) {
      const std::vector<std::string_view> words = split(std::string_view(marker).substr(place), " '\")");
      extra = words.size() > 2 ? words[2] : "unknown";
    }
  }

  std::string text;
  std::string name;
  Texts extras;  ///< Of the package that is required.
  std::optional<Version> least;
  std::string extra;  ///< Of the package that requires it.
  bool isForOtherSystem;
};

std::vector<Requirement> requirementsOf(const Distribution& distribution) {
  std::vector<Requirement> requirements(distribution.condaDependencies.begin(), distribution.condaDependencies.end());
  const std::string metadata = readSystemFile(distribution.record / "METADATA").value_or("");
  for (std::string_view line : split(metadata, "\n")) {
    if (consume(line, "Requires-Dist:")) requirements.emplace_back(line);
  }
  std::erase_if(requirements, [](const Requirement& requirement) { return requirement.isForOtherSystem; });
  return requirements;
}

void addPin(std::vector<Pin>& pins, const Requirement& requirement, bool isOptional) {
  const std::string library = cudaLibraryOfPackage(requirement.name);
  if (!library.empty() && requirement.least) {
    pins.push_back({library, *requirement.least, requirement.text, isOptional});
  }
}

}  // namespace

std::string cudaLibraryOfFile(std::string_view fileName) {
  return consume(fileName, "lib") ? ifCudaLibrary(lowered(fileName.substr(0, fileName.find(".so")))) : "";
}

std::string cudaLibraryOfPackage(std::string_view packageName) {
  const std::string name = lowered(packageName);
  std::vector<std::string_view> words = split(name, "-_.");
  std::erase_if(words, [](std::string_view word) {
    return word == "nvidia" || word == "cuda" || (word.size() == 4 && word.starts_with("cu") && isDigit(word[2]));
  });
  if (words.size() != 1) return "";
  consume(words.front(), "lib");
  return words.front() == "runtime" && name.starts_with("nvidia") ? "cudart" : ifCudaLibrary(words.front());
}

std::optional<Version> leadingVersion(std::string_view text) {
  const std::vector<std::string_view> parts = split(text.substr(0, text.find_first_not_of("0123456789.")), ".");
  std::string start;
  for (std::size_t i = 0; i < std::min<std::size_t>(parts.size(), 3); ++i) {
    start.append(i > 0 ? "." : "").append(parts[i]);
  }
  return Version::parse(start);
}

std::vector<Pin> pinsOf(const Distribution& distribution, const std::vector<const Distribution*>& installed) {
  std::vector<Pin> pins;
  for (const Requirement& requirement : requirementsOf(distribution)) {
    addPin(pins, requirement, !requirement.extra.empty());
    if (requirement.extras.empty() || !requirement.extra.empty()) continue;
    for (const Distribution* other : installed) {
      if (!isSamePackageName(other->package.name, requirement.name)) continue;
      for (const Requirement& further : requirementsOf(*other)) {
        if (std::ranges::count(requirement.extras, further.extra) > 0) addPin(pins, further, false);
      }
    }
  }
  return pins;
}

std::vector<Pin> withoutAlternatives(std::vector<Pin> pins) {
  std::ranges::stable_sort(pins, {}, [](const Pin& pin) { return std::pair(pin.isOptional, pin.least); });
  std::vector<Pin> kept;
  for (const Pin& pin : pins) {
    const auto isOfOtherRelease = [&](const Pin& other) {
      return other.library == pin.library && other.isOptional == pin.isOptional && other.least.major != pin.least.major;
    };
    const bool isKnown = std::ranges::count(kept, pin.library, &Pin::library) > 0;
    if (!isKnown && std::ranges::none_of(pins, isOfOtherRelease)) kept.push_back(pin);
  }
  return kept;
}

}  // namespace cuquery
