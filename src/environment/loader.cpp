#include "environment/loader.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "base/text.hpp"
#include "environment/requirements.hpp"
#include "system/parallel.hpp"
#include "system/paths.hpp"

// ld.so(8) has the rules.
namespace cuquery {
namespace {

/// On another machine only what is relative to the file itself means the same.
Texts directoriesIn(const std::optional<std::string>& list, const std::string& origin, bool isHere) {
  Texts directories;
  if (!list) return directories;
  for (std::string_view entry : split(*list, ":")) {
    const bool isRelative = consume(entry, "$ORIGIN") || consume(entry, "${ORIGIN}");
    if (isRelative || isHere) directories.push_back((isRelative ? origin : "") + std::string(entry));
  }
  return directories;
}

/// Whether they work is the question of `doctor`.
bool isOfDriver(const std::string& name) { return name.starts_with("libcuda.so") || name.starts_with("libnvidia-"); }

}  // namespace

std::optional<Loader::Found> Loader::search(const std::string& name, const Object& by) const {
  const std::optional<LoaderPaths>& system = surroundings_->system;
  std::vector<Found> places;
  const auto lookIn = [&](const Texts& directories, Origin origin) {
    for (const std::string& directory : directories) places.push_back({Path(directory) / name, origin});
  };
  const auto lookAmong = [&](const auto& files, Origin origin) {
    for (auto [file, end] = files.equal_range(name); file != end; ++file) places.push_back({file->second, origin});
  };
  const std::optional<Linkage>& linkage = by.library->linkage;
  const bool hasRunpath = linkage && linkage->runpath;

  if (name.find('/') != std::string::npos) {
    const Texts paths = directoriesIn(name, by.directory, system.has_value());
    const bool isThere = !paths.empty() && surroundings_->libraries.at(paths.front()) != nullptr;
    return isThere ? std::optional(Found{paths.front(), Origin::named}) : std::nullopt;
  }
  if (prefersOwnCopies_ && !cudaLibraryOfFile(name).empty()) lookAmong(surroundings_->own, Origin::environment);
  if (!hasRunpath) lookIn(by.rpath, Origin::rpath);
  if (system) lookIn(system->ofVariable, Origin::variable);
  if (hasRunpath) lookIn(directoriesIn(linkage->runpath, by.directory, system.has_value()), Origin::runpath);
  // The loader does not look there, but the Python code that imports a library can have loaded these by then.
  lookAmong(surroundings_->own, Origin::environment);
  if (system) lookAmong(system->cached, Origin::system);
  if (system) lookIn(system->usual, Origin::system);

  for (const Found& place : places) {
    const Library* library = surroundings_->libraries.at(place.path);
    if (library == nullptr || library->isForeign) continue;
    if (!linkage || !library->linkage || library->linkage->machine == linkage->machine) return place;
  }
  return std::nullopt;
}

std::optional<std::size_t> Loader::find(const Library* library) const {
  const auto object = std::ranges::find(objects_, library, &Object::library);
  return object != objects_.end() ? std::optional<std::size_t>(object - objects_.begin()) : std::nullopt;
}

std::size_t Loader::add(const Found& found, std::optional<std::size_t> by) {
  Library* library = surroundings_->libraries.at(found.path);
  if (const auto known = find(library)) return *known;
  const std::optional<Linkage>& linkage = library->linkage;
  const bool isProgram = linkage && linkage->isExecutable;
  Object object{library, found.origin, absolutePath(isProgram ? Path(library->path) : found.path).parent()};
  if (linkage && !linkage->runpath) {
    object.rpath = directoriesIn(linkage->rpath, object.directory, surroundings_->system.has_value());
  }
  // What a program opens at run time inherits the program's own RPATH.
  const bool hasProgram =
      !objects_.empty() && objects_.front().library->linkage && objects_.front().library->linkage->isExecutable;
  if (by || hasProgram) append(object.rpath, objects_[by.value_or(0)].rpath);
  if (linkage && !linkage->soname.empty()) byName_.emplace(linkage->soname, objects_.size());
  objects_.push_back(std::move(object));
  return objects_.size() - 1;
}

std::optional<std::size_t> Loader::need(const std::string& name, std::size_t by) {
  if (isOfDriver(name)) return std::nullopt;
  if (!byName_.contains(name)) {
    const std::optional<Found> found = search(name, objects_[by]);
    if (!found) {
      noteMissing(name, by);
      return std::nullopt;
    }
    byName_.emplace(name, add(*found, by));
  }
  objects_[by].needs.push_back(byName_.at(name));
  return byName_.at(name);
}

void Loader::loadNeedsFrom(std::size_t first) {
  // Breadth first, as the list grows.
  for (std::size_t object = first; object < objects_.size(); ++object) {
    const Library& library = *objects_[object].library;
    if (!library.linkage) continue;
    for (const std::string& name : library.linkage->needed) need(name, object);
  }
  // Their tables of symbols can take megabytes each.
  const std::size_t count = objects_.size() - first;
  inParallel(
      count, count > 2, [&](std::size_t i) { return objects_[first + i].library->symbols(); },
      [](std::size_t /*index*/, const Symbols* /*read*/) {});
  for (std::size_t object = first; object < objects_.size(); ++object) {
    checkVersions(object);
    checkSymbols(object);
  }
}

std::optional<std::size_t> Loader::load(const Path& file) {
  if (surroundings_->libraries.at(file) == nullptr) return std::nullopt;
  const std::size_t first = objects_.size();
  const std::size_t object = add({file, Origin::named}, std::nullopt);
  if (first == 0 && surroundings_->system) {
    for (const std::string& name : surroundings_->system->preloaded) {
      if (const auto found = search(name, objects_[object])) add({found->path, Origin::variable}, object);
    }
  }
  loadNeedsFrom(first);
  return object;
}

std::optional<std::size_t> Loader::open(const std::string& name, std::size_t by) {
  const std::size_t first = objects_.size();
  const std::optional<std::size_t> object = need(name, by);
  loadNeedsFrom(first);
  return object;
}

std::vector<std::size_t> Loader::closureOf(std::size_t object) const {
  std::vector<std::size_t> closure{object};
  std::set<std::size_t> met{object};
  for (std::size_t i = 0; i < closure.size(); ++i) {
    for (const std::size_t needed : objects_[closure[i]].needs) {
      if (met.insert(needed).second) closure.push_back(needed);
    }
  }
  return closure;
}

std::optional<LoadProblem> Loader::problemOf(std::size_t object) const {
  for (const std::size_t each : closureOf(object)) {
    if (objects_[each].problem) return objects_[each].problem;
  }
  return std::nullopt;
}

void Loader::blame(std::size_t object, LoadProblem problem) {
  if (!objects_[object].problem) objects_[object].problem = std::move(problem);
}

}  // namespace cuquery
