#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace cuquery {

struct Invocation {
  const Command* command = nullptr;
  bool commandWasNamed = false;
  Arguments arguments = {};
};

/// Throws a usage error. `program` is how cuquery was called, which can name a command.
Invocation parseCommandLine(std::string_view program, std::vector<std::string> words);

}  // namespace cuquery
