#include "support/data.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

namespace fs = std::filesystem;

namespace {

bool isPublished(const std::string& name) { return name.starts_with("published/"); }

std::string recordingPath(const std::string& name) {
  return dataPath((isPublished(name) ? name : "machines/" + name) + ".json");
}

Lines recordingsIn(const std::string& folder, const std::string& prefix) {
  Lines names;
  for (const auto& entry : fs::directory_iterator(dataPath(folder))) {
    const std::string stem = entry.path().stem().string();
    if (entry.path().extension() == ".json" && !stem.ends_with("cudaDeviceProp")) names.push_back(prefix + stem);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

std::string dataPath(const std::string& name) { return (fs::absolute("tests/data") / name).generic_string(); }

std::string readFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  REQUIRE_MESSAGE(file.is_open(), path);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

Lines columnsOf(const std::string& line, char separator) {
  Lines pieces;
  std::istringstream stream(line + separator);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

Lines linesOf(const std::string& text) {
  Lines lines = columnsOf(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

Json recording(const std::string& name) { return Json::parse(readFile(recordingPath(name))); }

Lines recordingNames() { return recordingsIn("machines", ""); }

Lines publishedNames() { return recordingsIn("published", "published/"); }

std::string nvmlPathOf(const std::string& name) {
  if (isPublished(name)) return recordingPath(name);
  return dataPath(name == "h200" ? "nvml/h200.json" : "nvml/h100.json");
}

Json h100With(const Json& changes) {
  Json machine = recording("h100");
  machine["devices"][0].update(changes);
  return machine;
}

Json mixedMachine() {
  Json machine = recording("h100");
  machine["devices"].push_back(recording("8.0-a100-80gb-pcie-mig-1g10gb")["devices"][0]);
  machine["devices"][1]["parent_uuid"] = std::string(32, 'a');
  return machine;
}

void skip(std::string_view reason) { std::cout << "SKIPPED: " << reason << '\n'; }
