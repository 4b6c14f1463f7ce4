#include "cli/file_tree.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "binary/module.hpp"
#include "cuquery/record.hpp"
#include "system/file.hpp"
#include "system/parallel.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

std::string below(const Path& directory, const std::string& name) { return directory / name; }

/// The end of a chain of links that stay in one directory. Nothing if the first leaves it.
std::optional<std::string> neighbourBehind(const Path& link) {
  constexpr int longestChain = 40;
  const Path directory = link.parent();
  std::optional<std::string> name;
  for (int step = 0; step < longestChain; ++step) {
    const std::optional<Path> target = linkTarget(directory / name.value_or(link.name()));
    if (!target) break;
    const Path next = directory / *target;
    if (next.name() == "." || next.name() == "..") break;
    if (next.parent() != directory && resolvedPath(next.parent()) != directory) break;
    name = next.name();
  }
  return name;
}

struct Listing {
  std::vector<DirectoryEntry> entries;
  std::error_code failure;
};

/// Sorted, and without what is never a binary.
Listing listingOf(const std::string& directory) {
  Listing listing;
  listing.entries = listDirectory(directory, listing.failure);
  std::erase_if(listing.entries, [](const DirectoryEntry& entry) {
    return (entry.kind == FileKind::regular && isNeverBinary(entry.name)) || entry.name == "__pycache__";
  });
  std::ranges::sort(listing.entries, {}, &DirectoryEntry::name);
  return listing;
}

/// Lists a tree level by level, on all cores. Links are left to the search.
std::map<std::string, Listing> listingsBelow(const std::string& root) {
  constexpr std::size_t fewDirectories = 16;
  std::map<std::string, Listing> listings;
  for (Texts level{root}; !level.empty();) {
    Texts next;
    const auto keep = [&](std::size_t i, Listing listing) {
      for (const DirectoryEntry& entry : listing.entries) {
        if (entry.kind == FileKind::directory) next.push_back(below(level[i], entry.name));
      }
      listings[level[i]] = std::move(listing);
    };
    inParallel(
        level.size(), level.size() > fewDirectories, [&](std::size_t i) { return listingOf(level[i]); }, keep);
    level = std::move(next);
  }
  return listings;
}

class TreeSearch {
 public:
  explicit TreeSearch(const TreeVisitor& visitor) : visitor_(visitor) {}

  void run(const std::string& root) {
    std::error_code failure;
    const std::string target = resolvedPath(root, failure);
    const TreeEntry top{root, "", target, target};
    if (failure) return visitor_.onFailure(top, fileError("follow", root, failure));
    listings_ = listingsBelow(root);
    search(top);
    while (!links_.empty() || !aliases_.empty()) {
      std::deque<TreeEntry>& queue = links_.empty() ? aliases_ : links_;
      TreeEntry link = std::move(queue.front());
      queue.pop_front();
      follow(std::move(link));
    }
  }

 private:
  void search(const TreeEntry& directory) {
    if (!searched_.emplace(directory.target, visitor_.viewOf(directory.relativePath)).second) return;
    auto listed = listings_.extract(directory.path);
    const Listing listing = listed ? std::move(listed.mapped()) : listingOf(directory.path);
    if (listing.failure) visitor_.onFailure(directory, fileError("read", directory.path, listing.failure));
    for (const DirectoryEntry& entry : listing.entries) visit(directory, entry);
  }

  void visit(const TreeEntry& directory, const DirectoryEntry& found) {
    const std::string place = below(directory.target, found.name);
    TreeEntry entry{below(directory.path, found.name), below(directory.relativePath, found.name), place, place,
                    directory.isLinked};
    std::error_code failure;
    if (found.kind == FileKind::link) {
      const std::optional<std::string> neighbour = neighbourBehind(place);
      if (neighbour) entry.aliasOf = below(directory.relativePath, *neighbour);
      (neighbour ? aliases_ : links_).push_back(std::move(entry));
    } else if (found.kind == FileKind::regular) {
      visitor_.onFile(entry);
    } else if (found.kind == FileKind::directory) {
      search(entry);
    } else if (found.kind == FileKind::absent && kindOf(entry.path, failure) == FileKind::absent) {
      visitor_.onFailure(entry, fileError("examine", entry.path, failure));
    }
  }

  void follow(TreeEntry link) {
    std::error_code failure;
    const FileKind kind = kindOf(link.place, failure);
    // Links that only lead to each other hide nothing, unless one stands where a binary should. Nor does the
    // interpreter of a venv that has been moved.
    const bool isInterpreter = link.place.find("/bin/python") != std::string::npos;
    const bool isHarmless = failure == std::errc::too_many_symbolic_link_levels || (failure && isInterpreter);
    if (isHarmless && !mayHoldDeviceCode(link.path, "")) return;
    const std::string target = failure ? Path() : resolvedPath(link.place, failure);
    if (failure) return visitor_.onFailure(link, fileError("follow", link.path, failure));
    link.target = target;
    link.isLinked = true;
    if (kind == FileKind::regular) return visitor_.onFile(link);
    const bool leadsAround = link.place.starts_with(below(link.target, ""));
    if (kind == FileKind::directory && !link.aliasOf && !leadsAround) search(link);
  }

  const TreeVisitor& visitor_;
  std::set<std::pair<std::string, std::string>> searched_;  ///< Each directory's target and view.
  std::map<std::string, Listing> listings_;
  std::deque<TreeEntry> links_;
  std::deque<TreeEntry> aliases_;  ///< They wait for other links too, since the neighbour may be one.
};

}  // namespace

void searchTree(const std::string& root, const TreeVisitor& visitor) { TreeSearch(visitor).run(root); }

}  // namespace cuquery
