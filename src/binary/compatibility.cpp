#include "binary/compatibility.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "binary/advice.hpp"
#include "binary/kernel_info.hpp"
#include "binary/zip.hpp"
#include "system/parallel.hpp"

namespace cuquery {
namespace {

/// Some modules, each with what the driver would pick from it.
struct Choices {
  std::vector<const Module*> modules;
  std::vector<Pick> picks;

  void add(const Module& module, Pick pick) {
    modules.push_back(&module);
    picks.push_back(std::move(pick));
  }

  /// Of equals, one that has an image says more.
  [[nodiscard]] const Pick& worst() const {
    return *std::ranges::min_element(picks, {},
                                     [](const Pick& pick) { return std::pair(pick.fit, pick.image == nullptr); });
  }

  [[nodiscard]] const Pick& best() const {
    return *std::ranges::max_element(picks, {},
                                     [](const Pick& pick) { return std::pair(pick.fit, pick.image != nullptr); });
  }

  [[nodiscard]] const Pick& median() const {
    std::vector<const Pick*> order;
    order.reserve(picks.size());
    for (const Pick& pick : picks) order.push_back(&pick);
    const auto middle = order.begin() + (std::ssize(order) - 1) / 2;
    std::ranges::nth_element(order, middle, {}, &Pick::fit);
    return **middle;
  }
};

std::size_t generationsIn(const Module& module) {
  std::set<int> majors;
  for (const Image& image : module.images) {
    if (image.kind == CodeKind::cubin) majors.insert(image.target.capability.major);
  }
  return majors.size();
}

/// A library's general modules are those that were built for the most generations. One that keeps every
/// generation's code apart has none.
Choices generalAmong(const Choices& all) {
  std::size_t most = 3;
  Choices general;
  for (std::size_t i = 0; i < all.modules.size(); ++i) {
    const std::size_t generations = generationsIn(*all.modules[i]);
    if (generations > most) general = {};
    most = std::max(most, generations);
    if (generations == most) general.add(*all.modules[i], all.picks[i]);
  }
  return general;
}

/// A package that has modules for just one GPU, such as sm_120a, chooses them at run time.
bool lacksOnlySpecialModules(const Choices& all) {
  const auto isSpecial = [](const Image& image) { return image.target.features != FeatureSet::baseline; };
  for (std::size_t i = 0; i < all.modules.size(); ++i) {
    const bool isForOtherGpu = all.picks[i].image == nullptr && std::ranges::all_of(all.modules[i]->images, isSpecial);
    if (all.picks[i].fit == Fit::none && !isForOtherGpu) return false;
  }
  return true;
}

/// The verdict of one pick, which stands for these modules.
void judgeBy(const Pick& pick, const Choices& choices, const Platform& platform, Compatibility& result) {
  switch (pick.fit) {
    case Fit::native:
      result.verdict = Verdict::native;
      result.reason = "it has machine code for " + pick.image->targetName();
      return;
    case Fit::jit:
      result.verdict = Verdict::jit;
      result.reason = reasonForJit(platform, *pick.image);
      return;
    case Fit::uncertain:
      result.verdict = Verdict::uncertain;
      result.reason = pick.obstacle;
      return;
    case Fit::none: result.verdict = Verdict::no; result.reason = reasonForNo(platform, pick, choices.modules);
  }
}

/// Sets the verdict and its reason, and returns the pick that decided.
Pick decide(const Choices& all, Maker maker, const Platform& platform, Compatibility& result) {
  const bool agree = all.worst().fit == all.best().fit;
  const Choices general = agree ? Choices{} : generalAmong(all);
  const auto by = [&](const Pick& pick, const Choices& choices) {
    judgeBy(pick, choices, platform, result);
    return pick;
  };
  if (!general.picks.empty() && (maker == Maker::nvidia || general.median().fit == Fit::none)) {
    return by(general.median(), general);
  }
  if (maker == Maker::nvidia || all.best().fit <= Fit::uncertain) return by(all.best(), all);
  if (all.worst().fit != Fit::none) return by(all.worst(), all);

  if (maker == Maker::packager && all.median().fit != Fit::none && lacksOnlySpecialModules(all)) {
    return by(all.median(), all);
  }

  result.verdict = Verdict::partial;
  result.reason = fmt::format("no code for {} in {} of {} modules: {}", platform.gpu.text(),
                              result.missingModules.size(), result.modules, listSome(result.missingModules));
  return all.worst();
}

}  // namespace

Maker makerOf(std::string_view path, Maker otherwise) {
  std::string_view name = path.substr(path.rfind('/') + 1);
  // Tools that copy a library into a wheel add a hash after a dash or a dot.
  name = name.substr(0, std::min(name.find_first_of(".-"), name.find("_static")));
  constexpr std::string_view names[] = {"libcublas",     "libcublasLt", "libcufft",      "libcusparse",
                                        "libcusparseLt", "libcusolver", "libcusolverMg", "libnccl",
                                        "libcutensor",   "libcudss",    "libnvinfer"};
  const bool isCudnn = name.starts_with("libcudnn_") && !name.starts_with("libcudnn_frontend");
  return isCudnn || std::ranges::count(names, name) > 0 ? Maker::nvidia : otherwise;
}

DeviceCode::DeviceCode(std::vector<Module> modules, Maker maker) : modules_(std::move(modules)), maker_(maker) {
  for (const Module& module : modules_) {
    if (module.endsFile) kernelsIn(module.images.back());
  }
}

bool DeviceCode::isEmpty() const { return std::ranges::none_of(modules_, mayHoldKernels); }

Texts DeviceCode::targets() const {
  std::vector<const Module*> all;
  all.reserve(modules_.size());
  for (const Module& module : modules_) all.push_back(&module);
  return targetsOf(all);
}

const std::vector<bool>& DeviceCode::modulesWithKernels() {
  constexpr std::size_t manyModules = 64;
  if (hasKernels_.empty()) {
    inParallel(
        modules_.size(), modules_.size() > manyModules, [&](std::size_t i) { return mayHoldKernels(modules_[i]); },
        [&](std::size_t /*index*/, bool holds) { hasKernels_.push_back(holds); });
  }
  return hasKernels_;
}

const Compatibility& DeviceCode::on(const Platform& platform) {
  const auto known = judged_.find(platform);
  return known != judged_.end() ? known->second : judged_[platform] = judge(platform);
}

Compatibility DeviceCode::judge(const Platform& platform) {
  Choices all;
  for (const Module& module : modules_) all.add(module, pickWithRelinking(module, platform));
  // A module without kernels must not decide, which matters only if the modules disagree.
  if (all.worst().fit != all.best().fit) {
    Choices withKernels;
    for (std::size_t i = 0; i < modules_.size(); ++i) {
      if (modulesWithKernels()[i]) withKernels.add(modules_[i], all.picks[i]);
    }
    all = std::move(withKernels);
  }

  Compatibility result{.modules = all.modules.size()};
  for (std::size_t i = 0; i < all.modules.size(); ++i) {
    if (all.picks[i].fit != Fit::none) continue;
    result.missingModules.push_back(
        fmt::format("{} ({})", all.modules[i]->name, fmt::join(targetsOf({&all.modules[i], 1}), " ")));
  }
  const Pick decisive = decide(all, maker_, platform, result);
  if (result.passes() && !result.missingModules.empty()) {
    result.reason += fmt::format(", and keeps {} for other GPUs", counted(result.missingModules.size(), "module"));
  }
  if (!result.passes()) result.neededDriver = decisive.neededDriver;
  if (maker_ == Maker::user && result.verdict != Verdict::native) result.fix = buildAdvice(platform, decisive);
  if (maker_ != Maker::user && !result.passes()) result.fix = packageAdvice(platform, decisive, all.modules);
  return result;
}

std::optional<Compatibility> compatibilityOf(const std::string& path, const Platform& platform) {
  std::optional<Compatibility> worst;
  const auto judge = [&](const Binary& file, Maker otherwise) {
    std::vector<Module> modules = modulesIn(file);
    aboutFile(file.path, [&] {
      DeviceCode code(std::move(modules), makerOf(file.path, otherwise));
      if (!code.isEmpty() && (!worst || code.on(platform).verdict > worst->verdict)) worst = code.on(platform);
    });
  };
  const Bytes file = Bytes::ofFile(path);
  if (!isZip(file.clipped(0, zipMemberStartSize).text())) {
    judge({path, file}, Maker::user);
    return worst;
  }
  forEachZipMember(file, [&](const ZipMember& member) {
    if (mayHoldDeviceCode(member.name, member.start)) {
      judge({path + '/' + member.name, member.unpack()}, Maker::packager);
    }
  });
  return worst;
}

}  // namespace cuquery
