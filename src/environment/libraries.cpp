#include "environment/libraries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binary/elf_file.hpp"
#include "binary/module.hpp"
#include "environment/requirements.hpp"
#include "system/paths.hpp"

namespace cuquery {

Library::Library(std::string realPath) : path(std::move(realPath)) {
  try {
    const Bytes file = Bytes::ofFile(path);
    const std::string start = file.clipped(0, EI_NIDENT).text();
    isForeign = start.starts_with(ELFMAG) && !ElfFile::reads(start);
    if (!start.starts_with(ELFMAG)) throw Error(Status::badInput, path + ": it is no ELF file");
    linkage = aboutFile(path, [&] { return linkageOf(file); });
  } catch (const Error& error) {
    damage = error;
  }
}

const Symbols* Library::symbols() try {
  if (!symbols_ && linkage && !damage) symbols_ = std::make_unique<Symbols>(Bytes::ofFile(path));
  return symbols_.get();
} catch (const Error& error) {
  damage = error.about(path);
  return nullptr;
}

Library* Libraries::at(const Path& path) {
  if (kindOf(path) != FileKind::regular) return nullptr;
  const std::string realPath = resolvedPath(path);
  return &byRealPath_.try_emplace(realPath, realPath).first->second;
}

std::optional<Version> Libraries::versionOf(const Library& library) {
  const std::string name = library.fileName();
  const std::size_t ending = name.find(".so.");
  const std::string number = ending != std::string::npos ? name.substr(ending + 4) : "";
  // A bare major number is only the soname.
  if (number.find('.') != std::string::npos) return leadingVersion(number);
  const Distribution* owner = packages.ownerOf(library.path);
  if (owner == nullptr || cudaLibraryOfPackage(owner->package.name).empty()) return std::nullopt;
  return leadingVersion(owner->package.version);
}

std::string Libraries::describe(const Library& library) {
  const Distribution* owner = packages.ownerOf(library.path);
  return owner == nullptr ? library.path
                          : fmt::format("{} of {} {}", library.path, owner->package.name, owner->package.version);
}

}  // namespace cuquery
