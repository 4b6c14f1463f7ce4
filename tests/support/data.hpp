#pragma once

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

// The recordings and the small helpers that every test shares, on every system.

using Json = nlohmann::json;
using Lines = std::vector<std::string>;

/// Tests run from the root of the source tree.
std::string dataPath(const std::string& name);
std::string readFile(const std::string& path);
Lines linesOf(const std::string& text);
Lines columnsOf(const std::string& line, char separator = '\t');

/// A recording in tests/data/machines, by its name without `.json`, or one in tests/data/published as `published/NAME`.
Json recording(const std::string& name);
Lines recordingNames();
Lines publishedNames();

/// The file with NVML's answers for a recording. One that has none of its own borrows the H100's.
std::string nvmlPathOf(const std::string& name);

/// The H100, with these members of its device added or replaced.
Json h100With(const Json& changes);

/// An H100 and a MIG instance, which between them reach every call.
Json mixedMachine();

/// ctest shows a test that says this as skipped.
void skip(std::string_view reason);

/// Equal to any text that contains the part, so that a failed check prints the whole text.
struct Has {
  std::string part;
  friend bool operator==(const std::string& text, const Has& wanted) {
    return text.find(wanted.part) != std::string::npos;
  }
  friend std::ostream& operator<<(std::ostream& out, const Has& wanted) {
    return out << "anything with '" << wanted.part << "'";
  }
};
