#include "cli/read_ahead.hpp"

#include "binary/elf_format.hpp"
#include "binary/pe_file.hpp"
#include "system/parallel.hpp"

// What fails here fails again when the file's turn comes, and is told then. Links are left to their turn too.
namespace cuquery {
namespace {

bool isCandidate(const TreeEntry& file) try {
  return file.place != file.target || mayHoldDeviceCode(file.path, startOf(Bytes::ofFile(file.path)));
} catch (const Error&) {
  return true;
}

ModulesAhead modulesOfLibrary(const TreeEntry& file) try {
  if (file.place != file.target) return std::nullopt;
  const Bytes bytes = Bytes::ofFile(file.path);
  const std::string start = startOf(bytes);
  if (!start.starts_with(ELFMAG) && !startsLikePe(start)) return std::nullopt;
  return modulesIn({file.path, bytes});
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

// Few files are binaries, so they are picked out first. The cores then stay busy on those.
void forEachCandidate(const std::vector<TreeEntry>& files, bool readsModules,
                      const std::function<void(const TreeEntry&, ModulesAhead)>& visit) {
  constexpr std::size_t fewFiles = 4;
  std::vector<const TreeEntry*> candidates;
  inParallel(
      files.size(), files.size() > fewFiles, [&](std::size_t i) { return isCandidate(files[i]); },
      [&](std::size_t i, bool isWanted) {
        if (isWanted) candidates.push_back(&files[i]);
      });
  inParallel(
      candidates.size(), readsModules,
      [&](std::size_t i) { return readsModules ? modulesOfLibrary(*candidates[i]) : std::nullopt; },
      [&](std::size_t i, ModulesAhead modules) { visit(*candidates[i], std::move(modules)); });
}

}  // namespace cuquery
