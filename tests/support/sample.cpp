#include "support/sample.hpp"
#include "support/sandbox.hpp"

#include <cstdlib>
#include <string>

namespace {

std::string setting() {
  const char* text = std::getenv("CUQUERY_SWEEP");
  return text != nullptr ? text : "1";
}

}  // namespace

bool sweepsAll() { return setting() == "all"; }

std::mt19937 seededRandom() { return std::mt19937(sweepsAll() ? 1 : std::stoul(setting())); }

std::size_t affordable(std::size_t count) {
  const std::size_t slowdown = CUQUERY_PLAIN_BUILD && !testsWindows() ? 1 : 15;
  return (count + slowdown - 1) / slowdown;
}

bool isEmulated() { return CUQUERY_EMULATED || testsWindows(); }
