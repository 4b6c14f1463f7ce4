#include "cli/code_judge.hpp"

namespace cuquery {
namespace {

/// A link and the file behind it can each have the name of one of NVIDIA's libraries.
Maker makerOfFile(const InputFile& file) {
  const Maker unlessNvidia = file.package() ? Maker::packager : Maker::user;
  return makerOf(file.binary.path, makerOf(file.realPath, unlessNvidia));
}

}  // namespace

bool CodeJudge::add(const InputFile& file) {
  const auto earlier = file.identity ? byIdentity_.find(*file.identity) : byIdentity_.end();
  std::shared_ptr<Code> code = earlier != byIdentity_.end() ? earlier->second : nullptr;
  if (!code || code->maker != makerOfFile(file)) {
    std::vector<Module> modules = file.modules();
    if (modules.empty()) return false;
    const Maker maker = makerOfFile(file);
    const std::optional<OperatingSystem> system = modules.front().host;
    DeviceCode found = aboutFile(file.binary.path, [&] { return DeviceCode(std::move(modules), maker); });
    if (aboutFile(file.binary.path, [&] { return found.isEmpty(); })) return false;
    const Texts targets = found.targets();
    code = std::make_shared<Code>(Code{maker, targets, system, std::move(found)});
    if (file.identity) byIdentity_[*file.identity] = code;
  }
  files_.emplace_back(CompatRow{file.binary.path, file.relativePath, file.package(), code->targets, code->system},
                      code);

  // Each that waits holds a descriptor, and a member of a wheel all its memory.
  constexpr std::size_t mostWaiting = 128;
  const bool areGpusOnTheirWay = gpus_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
  if (!areGpusOnTheirWay || file.wheel != nullptr || files_.size() - firstWaiting_ > mostWaiting) judgeWaiting();
  return true;
}

void CodeJudge::judgeWaiting() {
  for (; firstWaiting_ < files_.size(); ++firstWaiting_) {
    const auto& [row, code] = files_[firstWaiting_];
    if (!code->unjudged) continue;
    try {
      for (const AskedGpu& gpu : gpus_.get()) code->results.push_back(code->unjudged->on(gpu.platform));
    } catch (const Error& error) {
      code->damage = error;
    }
    code->unjudged.reset();
  }
}

std::vector<CompatRow> CodeJudge::takeRows(InputSearch& search) {
  judgeWaiting();
  std::vector<CompatRow> rows;
  for (const auto& [file, code] : std::exchange(files_, {})) {
    if (code->damage) search.fail(file.file, code->damage->about(file.file));
    for (std::size_t i = 0; i < code->results.size() && !code->damage; ++i) {
      CompatRow& row = rows.emplace_back(file);
      row.gpu = gpus_.get()[i];
      row.result = code->results[i];
    }
  }
  firstWaiting_ = 0;
  return rows;
}

}  // namespace cuquery
