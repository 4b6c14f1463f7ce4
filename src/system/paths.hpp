#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// As text, a path is UTF-8 with forward slashes on every system. std::filesystem only takes paths apart and joins them.
// The disk is asked through these functions, since MinGW's library knows neither links nor long paths.
namespace cuquery {

std::string textOf(const std::filesystem::path& path);

/// Without `.` and `..`. The disk is not asked.
std::filesystem::path normalPath(const std::filesystem::path& path);

enum class FileKind { absent, regular, directory, link, other };

/// Of what the path leads to. It is `absent` also if it cannot be examined, and `failure` then tells why.
FileKind kindOf(const std::string& path, std::error_code& failure);
FileKind kindOf(const std::string& path);

/// Whether the last name is a link, wherever that leads.
bool isLink(const std::string& path);

bool pathExists(const std::filesystem::path& path);

/// False also if the path cannot be examined; opening it then tells why.
bool isDirectory(const std::filesystem::path& path);

/// Absolute, with its links followed. Empty if the path leads nowhere.
std::string realPathOf(const std::string& path, std::error_code& failure);
std::string realPathOf(const std::string& path);
std::filesystem::path resolvedPath(const std::filesystem::path& path);

struct DirectoryEntry {
  std::string name;
  FileKind kind;
};

/// In the order of the file system.
std::vector<DirectoryEntry> listDirectory(const std::string& directory, std::error_code& failure);

/// The paths in a directory, sorted, so that output does not depend on the file system.
std::vector<std::filesystem::path> sortedEntries(const std::filesystem::path& directory, std::error_code& failure);

/// The names in a directory, sorted; none if it cannot be read.
std::vector<std::string> entriesOf(const std::filesystem::path& directory);

/// The paths below `root` that fit a pattern, whose parts may hold `*` and `?`.
std::vector<std::filesystem::path> pathsMatching(const std::filesystem::path& root,
                                                 const std::filesystem::path& pattern);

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
