#include "cli/input_files.hpp"

#include <fmt/format.h>

#include <set>

#include "base/text.hpp"
#include "binary/triton.hpp"
#include "binary/zip.hpp"
#include "cli/exclusions.hpp"
#include "cli/read_ahead.hpp"
#include "cli/terminal.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

/// A path that leads nowhere stays as it is, for the error to name.
std::string realPathOrSame(const std::string& path) {
  const std::string real = resolvedPath(path);
  return real.empty() ? path : real;
}

bool isAnyPackage(const Package& /*package*/) { return true; }

TreeEntry entryOf(const std::string& realPath, const std::string& root, const std::string& realRoot) {
  if (root.empty() || !Path(realPath).liesIn(realRoot)) return {realPath, realPath, realPath, realPath, true};
  const Path below = Path(realPath).relativeTo(realRoot);
  return {root / below, below, realPath, realPath};
}

}  // namespace

class InputSearch::Walk {
 public:
  Walk(Use use, const Texts& excluded, PackageIndex& packages)
      : exclusions(excluded), use_(std::move(use)), packages_(packages) {}

  Exclusions exclusions;
  FoundInput result;

  /// No argument depends on another, so their order cannot matter.
  bool visitNamed(const Input& input, bool readsAhead) {
    const std::string& path = input.path;
    const std::size_t before = result.filesWithCode + result.failures.size() + leftOut_;
    taken_.clear();
    withoutCode_.clear();
    readsAhead_ = readsAhead;
    enter(isDirectory(path) ? path : "", std::nullopt);
    if (input.onlyFiles) {
      std::vector<TreeEntry> files;
      for (const std::string& file : *input.onlyFiles) files.push_back(entryOf(file, root_, realRoot_));
      visitAll(files);
    } else if (root_.empty()) {
      attempt(path, [&] { visitNamedFile({path, path, realPathOrSame(path), realPathOrSame(path)}); });
    } else {
      search("");
    }
    for (const OutsideImport& import : input.outside) {
      enter(import.root, import.package);
      if (isDirectory(import.root / import.name)) {
        search(import.name);
      } else {
        visitAll({entryOf(import.root / import.name, root_, realRoot_)});
      }
    }
    const bool metAnything = result.filesWithCode + result.failures.size() + leftOut_ > before;
    if (!metAnything && input.needsCode) result.failures.push_back({path, noDeviceCodeIn(path)});
    return metAnything;
  }

 private:
  void enter(const std::string& root, const std::optional<Package>& editable) {
    root_ = root;
    realRoot_ = realPathOrSame(root);
    editable_ = editable;
  }

  /// The root, or one directory in it.
  void search(const std::string& directory) {
    const auto fromRoot = [&](TreeEntry entry) {
      if (!directory.empty()) entry.relativePath = directory + '/' + entry.relativePath;
      return entry;
    };
    std::vector<TreeEntry> files;
    searchTree(directory.empty() ? root_ : root_ + '/' + directory,
               {.onFile = [&](const TreeEntry& file) { files.push_back(fromRoot(file)); },
                .onFailure = [&](const TreeEntry& entry, const Error& error) { fail(fromRoot(entry), error); },
                .viewOf = [&](const std::string& path) { return exclusions.progressAt(path); }});
    visitAll(files);
  }

  void visitAll(const std::vector<TreeEntry>& files) {
    forEachCandidate(files, readsAhead_,
                     [&](const TreeEntry& file, ModulesAhead modules) { visitFound(file, modules); });
  }

  void attempt(const std::string& path, const std::function<void()>& read) {
    try {
      read();
    } catch (const Error& error) {
      result.failures.push_back({path, error});
    }
  }

  void fail(const TreeEntry& entry, const Error& error) {
    if (!isExcluded(entry)) result.failures.push_back({entry.path, error});
  }

  /// A link also belongs to the packages of what it leads to.
  std::optional<Package> packageOf(const TreeEntry& file, const std::function<bool(const Package&)>& accepts) {
    for (const std::optional<Package>& package : {packageOfWheel(file.path), packageOfWheel(file.target), editable_}) {
      if (package && accepts(*package)) return package;
    }
    if (root_.empty()) return std::nullopt;
    const auto ownerOf = [&](const Path& path, const Path& root) {
      const Distribution* owner =
          packages_.ownerOf(path, root, [&](const Distribution& each) { return accepts(each.package); });
      return owner != nullptr ? std::optional(owner->package) : std::nullopt;
    };
    if (auto package = !Path(file.relativePath).isAbsolute() ? ownerOf(file.relativePath, root_) : std::nullopt) {
      return package;
    }
    if (!file.isLinked) return std::nullopt;
    const Path target(file.target);
    if (target.liesIn(realRoot_)) return ownerOf(target.relativeTo(realRoot_), root_);
    return ownerOf(target, {});
  }

  /// Any package that lists the file can exclude it, so a record that is lost can only leave more to judge.
  bool isExcluded(const TreeEntry& file) {
    const bool isLeftOut = exclusions.leaveOut(file.target, [&](const std::string& pattern) {
      if (matchesPart(pattern, file.relativePath)) return true;
      if (file.aliasOf && matchesPart(pattern, *file.aliasOf)) return true;
      return packageOf(file, [&](const Package& owner) { return isSamePackageName(owner.name, pattern); }).has_value();
    });
    if (isLeftOut) ++leftOut_;
    return isLeftOut;
  }

  void visitNamedFile(const TreeEntry& file) {
    const Bytes bytes = Bytes::ofFile(file.path);
    if (!isExcluded(file)) read(file, bytes, startOf(bytes), std::nullopt);
  }

  /// A hard link is a file of its own, as a copy would be.
  void visitFound(const TreeEntry& file, ModulesAhead& modules) try {
    if (status_.isDue()) status_.show("cuquery: " + file.path);
    const std::optional<FileIdentity> identity = identityIfHardLinked(file.path);
    const NamedContents contents{identity.value_or(FileIdentity{}), Path(file.path).name()};
    if (identity && withoutCode_.contains(contents)) return;
    const bool isWithoutCode = !readIfWanted(file, identity, modules);
    if (identity && isWithoutCode) withoutCode_.insert(contents);
  } catch (const Error& error) {
    fail(file, error);
  }

  /// False if its name and its contents show that the file holds no device code.
  bool readIfWanted(const TreeEntry& file, const std::optional<FileIdentity>& identity, ModulesAhead& modules) {
    const Bytes bytes = Bytes::ofFile(file.path);
    const std::string start = startOf(bytes);
    const bool isLink = file.place != file.target;
    if (!mayHoldDeviceCode(file.path, start) && !(isLink && mayHoldDeviceCode(file.target, start))) return isLink;
    if (isTritonByProduct(file.path, disk_) || (isLink && isTritonByProduct(file.target, disk_))) return true;
    if (isExcluded(file)) return true;
    // A link adds nothing to the file behind it, unless it has a launch of its own.
    const bool standsAlone = isLink && isTritonCubin(file.path, disk_);
    if (!taken_.insert(standsAlone ? file.place : file.target).second) return true;
    // What a thin archive holds, and what is excluded from a wheel, depend on where it lies.
    const bool isThinArchive = start.starts_with("!<thin>");
    const std::size_t leftOutBefore = leftOut_;
    const bool holdsCode = read(file, bytes, start, isThinArchive ? std::nullopt : identity, std::move(modules));
    return holdsCode || isThinArchive || leftOut_ > leftOutBefore;
  }

  bool read(const TreeEntry& file, const Bytes& bytes, const std::string& start,
            const std::optional<FileIdentity>& identity, ModulesAhead modules = {}) {
    const auto package = [&] { return packageOf(file, isAnyPackage); };
    if (!isZip(start)) {
      InputFile input{{file.path, bytes}, file.path, file.relativePath, file.target, package, identity};
      if (modules) input.modules = [&] { return std::move(*modules); };
      return use(input);
    }
    const std::size_t before = result.filesWithCode;
    WheelFolder wheel(file.path, bytes);
    const auto visitMember = [&](const ZipMember& member) {
      const std::string path = file.path + '/' + member.name;
      if (!mayHoldDeviceCode(member.name, member.start) || isTritonByProduct(path, wheel)) return;
      const TreeEntry entry{path, root_.empty() ? member.name : file.relativePath + '/' + member.name, path, path};
      if (isExcluded(entry)) return;
      if (status_.isDue()) status_.show("cuquery: " + path);
      attempt(path, [&] {
        use({{path, aboutFile(path, member.unpack)}, file.path, entry.relativePath, path, package, {}, &wheel});
      });
    };
    aboutFile(file.path, [&] { forEachZipMember(bytes, visitMember); });
    return result.filesWithCode > before;
  }

  bool use(const InputFile& file) {
    const bool holdsCode = use_(file);
    if (holdsCode) ++result.filesWithCode;
    return holdsCode;
  }

  using NamedContents = std::pair<FileIdentity, std::string>;

  const Use use_;
  PackageIndex& packages_;
  bool readsAhead_ = false;
  std::optional<Package> editable_;  ///< It owns all that is in the root.
  std::size_t leftOut_ = 0;
  std::string root_;  ///< The directory that is being searched; empty for a named file.
  std::string realRoot_;
  DiskFolder disk_;
  std::set<std::string> taken_;          ///< The real paths of the files that were read for this argument.
  std::set<NamedContents> withoutCode_;  ///< It saves opening each hard link again.
  StatusLine status_{std::chrono::seconds(1)};
};

InputSearch::InputSearch(Use use, const Texts& excluded, PackageIndex& packages)
    : walk_(std::make_unique<Walk>(std::move(use), excluded, packages)) {}

InputSearch::~InputSearch() = default;

bool InputSearch::visit(const Input& input) { return walk_->visitNamed(input, readsModulesAhead); }

void InputSearch::fail(const std::string& path, const Error& error) { walk_->result.failures.push_back({path, error}); }

FoundInput InputSearch::finish() {
  for (const std::string& pattern : walk_->exclusions.patterns()) {
    const std::string files = counted(walk_->exclusions.countOf(pattern), "file");
    walk_->result.remarks.push_back(fmt::format("--exclude {} left out {}", inQuotes(pattern), files));
  }
  return std::move(walk_->result);
}

void FoundInput::report(Session& session, SkippedInput& skipped, bool isAnswer) const {
  for (const std::string& remark : remarks) session.warn(remark);
  if (!isAnswer && failures.empty()) {
    throw usageError(remarks.empty() ? "no device code found" : "no device code is left after --exclude");
  }
  for (const auto& [path, error] : failures) {
    if (!isAnswer && &error == &failures.back().error) throw Error(error);
    session.report(error);
    skipped.add(path, error.what());
  }
}

Error noDeviceCodeIn(const std::string& path) {
  return {Status::badInput, fmt::format("{}: no device code found", path),
          "A program may still compile its kernels at run time, or keep them in a library that it loads. For Python, "
          "name the directory of the environment."};
}

void forEachBinary(Session& session, const Texts& paths, SkippedInput& skipped, const InputSearch::Use& use) {
  PackageIndex packages;
  InputSearch search(use, {}, packages);
  for (const std::string& path : paths) search.visit({path});
  const FoundInput found = search.finish();
  found.report(session, skipped, found.filesWithCode > 0);
}

}  // namespace cuquery
