#include "binary/module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "binary/archive.hpp"
#include "binary/cubin.hpp"
#include "binary/elf_file.hpp"
#include "binary/fatbin.hpp"
#include "binary/host_elf.hpp"
#include "binary/limits.hpp"
#include "binary/pe_file.hpp"
#include "binary/ptx.hpp"
#include "binary/zip.hpp"
#include "system/memory.hpp"
#include "system/parallel.hpp"

namespace cuquery {
namespace {

using Modules = std::vector<Module>;

constexpr std::size_t cupyHashSize = 40;

/// CuPy caches a cubin after its SHA-1 in hexadecimal.
bool isCupyCubin(std::string_view start) {
  return start.find_first_not_of("0123456789abcdef") == cupyHashSize && start.substr(cupyHashSize).starts_with(ELFMAG);
}

/// CuPy takes the cubin's last byte, a zero, for the end of a string.
Bytes cubinInCupyFile(const Bytes& file) {
  const Bytes stored = file.clipped(cupyHashSize, largestImage);
  const std::shared_ptr<char[]> memory = largeMemory(stored.size() + 1);
  stored.copyTo(memory.get());
  return Bytes::owning(memory, stored.size() + 1);
}

std::optional<Modules> hostedBy(OperatingSystem system, std::optional<Modules> modules) {
  if (!modules) return modules;
  for (Module& module : *modules) module.host = system;
  return modules;
}

std::optional<Modules> inBinary(const Bytes& file, const std::string& path, int depth);

bool isNamedLikeDll(std::string_view path) {
  const std::string name = lowered(path);
  return name.ends_with(".dll") || name.ends_with(".pyd") || name.ends_with(".node");
}

/// Its first two letters alone are too few to go by.
bool isWindowsBinary(std::string_view path, std::string_view start) {
  return startsLikePe(start) && (isNamedLikeDll(path) || lowered(path).ends_with(".exe"));
}

Modules inMember(const std::string& name, const Bytes& member, const std::string& path, int depth) {
  constexpr std::uint64_t largestReadAtOnce = 256 << 10;
  Modules modules;
  const auto read = [&](const Bytes& bytes) {
    modules = aboutFile(name, [&] { return inBinary(bytes, path, depth + 1); }).value_or(Modules{});
  };
  if (member.size() <= largestReadAtOnce) {
    member.withReadAhead(read);
  } else {
    read(member);
  }
  for (Module& module : modules) module.name = name;
  return modules;
}

Modules inArchive(const Bytes& file, const std::string& path, int depth) {
  std::vector<Binary> members;
  // Only the outermost archive may point to other files, so none can lead back to itself.
  forEachMember(file, depth == 0 ? std::optional(path) : std::nullopt,
                [&](const std::string& name, const Bytes& member) {
                  members.push_back({name, member});
                });
  constexpr std::size_t batchSize = 64;
  const auto readBatch = [&](std::size_t batch) {
    Modules found;
    for (std::size_t i = batch * batchSize; i < std::min(members.size(), (batch + 1) * batchSize); ++i) {
      append(found, inMember(members[i].path, members[i].bytes, path, depth));
    }
    return found;
  };
  Modules modules;
  inParallel((members.size() + batchSize - 1) / batchSize, depth == 0, readBatch,
             [&](std::size_t /*batch*/, Modules found) { append(modules, std::move(found)); });

  // The link's result is one member, and its sources are others.
  const auto lacksSources = [](const Module& module) { return module.isLinkResult && !module.sources; };
  if (std::ranges::none_of(modules, lacksSources)) return modules;
  const auto sources = std::make_shared<Modules>();
  std::ranges::copy_if(modules, std::back_inserter(*sources), &Module::awaitsLink);
  for (Module& module : modules) {
    if (lacksSources(module)) module.sources = sources;
  }
  return modules;
}

Modules inZip(const Bytes& file, const std::string& path, int depth) {
  Modules modules;
  forEachZipMember(file, [&](const ZipMember& member) {
    if (!startsLikeBinary(member.start) && !isWindowsBinary(member.name, member.start)) return;
    append(modules, inMember(member.name, aboutFile(member.name, member.unpack), path, depth));
  });
  return modules;
}

std::optional<Modules> inBinary(const Bytes& file, const std::string& path, int depth) {
  const std::string start = startOf(file);
  if (isFatbin(start)) {
    Modules modules = readFatbins(file);
    modules.back().endsFile = true;
    return modules;
  }
  if (isCupyCubin(start)) return inBinary(cubinInCupyFile(file), path, depth);
  if (ElfFile::reads(start)) {
    ElfFile elf(file);
    return isCubin(elf) ? Modules{{.whole = file, .images = {describeCubin(elf, file)}, .endsFile = true}}
                        : hostedBy(OperatingSystem::gnuLinux, modulesInHostElf(elf, file));
  }
  if (start.starts_with(ELFMAG)) return hostedBy(OperatingSystem::gnuLinux, searchForFatbins({file}));
  if (startsLikePe(start)) return hostedBy(OperatingSystem::windows, modulesInPe(file));
  if (isZip(start) && depth == 0) return inZip(file, path, depth);
  if (!isArchive(start)) return std::nullopt;
  if (depth >= deepestArchiveNesting) {
    throw Error(Status::badInput, fmt::format("archives nest deeper than {} levels", deepestArchiveNesting));
  }
  return inArchive(file, path, depth);
}

bool isNamedLikeBinary(std::string_view path) {
  // As in libfoo.so.1.2.
  const std::string_view unversioned = path.substr(0, path.find_last_not_of("0123456789.") + 1);
  if (unversioned.ends_with(".so")) return true;
  constexpr std::string_view endings[] = {".o", ".a", ".cubin", ".fatbin", ".ptx", ".whl", ".egg"};
  return std::ranges::any_of(endings, [&](std::string_view ending) { return path.ends_with(ending); });
}

/// Some libraries, such as libc.so, are a few lines that tell the linker where the real one is.
bool isLinkerScript(std::string_view start) {
  constexpr std::string_view openings[] = {"/*", "INPUT", "GROUP", "OUTPUT_FORMAT"};
  return std::ranges::any_of(openings, [&](std::string_view opening) { return trimmed(start).starts_with(opening); });
}

}  // namespace

std::string startOf(const Bytes& file) { return file.clipped(0, zipMemberStartSize).text(); }

std::string Image::targetName() const {
  constexpr std::string_view prefixes[] = {"sm_", "compute_", "lto_", "unknown_"};
  return fmt::format("{}{}", prefixes[static_cast<int>(kind)], target.number());
}

std::optional<Modules> findModules(const Bytes& file, const std::string& path) {
  std::optional<Modules> modules = inBinary(file, path, 0);
  if (!modules) {
    const auto ptx = describePtx(file);
    if (!ptx) return std::nullopt;
    modules = {{.whole = file, .images = {*ptx}, .endsFile = true}};
  }
  std::erase_if(*modules, [](const Module& module) { return module.images.empty(); });
  for (Module& module : *modules) {
    if (module.name.empty()) module.name = fmt::format("at {:#x}", module.whole.origin());
  }
  return modules;
}

Modules modulesIn(const Binary& file) {
  return aboutFile(file.path, [&] {
    if (auto modules = findModules(file.bytes, file.path)) return std::move(*modules);
    if (file.bytes.size() == 0) throw Error(Status::badInput, "the file is empty");
    throw Error(Status::badInput, "not a cubin, fatbin, PTX file, object, library, executable or wheel");
  });
}

Modules modulesInFile(const std::string& path) { return modulesIn({path, Bytes::ofFile(path)}); }

bool startsLikeBinary(std::string_view start) {
  return isFatbin(start) || start.starts_with(ELFMAG) || isArchive(start) || isCupyCubin(start);
}

bool isNeverBinary(std::string_view path) {
  static const std::set<std::string_view> endings{".c",     ".cc",  ".cmake", ".cpp",  ".css", ".csv",  ".cu",  ".cuh",
                                                  ".h",     ".hpp", ".html",  ".inc",  ".js",  ".json", ".md",  ".png",
                                                  ".proto", ".pxd", ".py",    ".pyc",  ".pyi", ".pyx",  ".rst", ".svg",
                                                  ".toml",  ".ttf", ".txt",   ".yaml", ".yml"};
  return endings.contains(path.substr(std::min(path.rfind('.'), path.size())));
}

bool mayHoldDeviceCode(const std::string& path, std::string_view start) {
  if (startsLikeBinary(start)) return true;
  // A crash or a full disk can leave nothing, or zeros, in place of a library.
  const bool isBlank = start.find_first_not_of('\0') == std::string_view::npos;
  if (isWindowsBinary(path, start) || (isBlank && isNamedLikeDll(path))) return true;
  // Source code quotes PTX too, so here the name must vouch for the file. If it then cannot be read, that is told.
  return isNamedLikeBinary(path) && (path.ends_with(".ptx") || !isLinkerScript(start));
}

}  // namespace cuquery
