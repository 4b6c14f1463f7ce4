#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "system/path.hpp"

// What the disk says about paths.
namespace cuquery {

enum class FileKind { absent, regular, directory, link, other };

/// Of what the path leads to. It is `absent` also if it cannot be examined, and `failure` then tells why.
FileKind kindOf(const std::string& path, std::error_code& failure);
FileKind kindOf(const std::string& path);

/// Whether the last name is a link, wherever that leads.
bool isLink(const std::string& path);

bool pathExists(const std::string& path);

/// False also if the path cannot be examined; opening it then tells why.
bool isDirectory(const std::string& path);

/// Absolute, with its links followed. Empty if the path leads nowhere.
Path resolvedPath(const std::string& path, std::error_code& failure);
Path resolvedPath(const std::string& path);

/// With the working directory before it, and its links not followed.
Path absolutePath(const std::string& path);

/// What a link holds, or on Windows where it ends. Nothing for another file.
std::optional<Path> linkTarget(const std::string& path);

struct DirectoryEntry {
  std::string name;
  FileKind kind;
};

/// In the order of the file system.
std::vector<DirectoryEntry> listDirectory(const std::string& directory, std::error_code& failure);

/// The paths in a directory, sorted, so that output does not depend on the file system.
std::vector<Path> sortedEntries(const Path& directory, std::error_code& failure);

/// The names in a directory, sorted; none if it cannot be read.
std::vector<std::string> entriesOf(const std::string& directory);

/// As `matchesPattern`, but letter case counts only if it does on this system.
bool matchesPathPattern(std::string_view pattern, std::string_view path);

/// The paths below `root` that fit a pattern, whose parts may hold `*` and `?`.
std::vector<Path> pathsMatching(const Path& root, const Path& pattern);

/// A path that a user typed, or a part of one, in the form that the program works with.
std::string typedPath(std::string typed);

/// The paths that a word of the command line stands for, where no shell has expanded its wildcards.
std::vector<std::string> pathsOfArgument(const std::string& word);

/// Changes whenever the file that a path leads to is replaced or written.
std::string fileVersion(const std::string& path);

/// What all hard links to a file have in common.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

/// Nothing for a file with one name, or one that cannot be examined.
std::optional<FileIdentity> identityIfHardLinked(const std::string& path);

}  // namespace cuquery
