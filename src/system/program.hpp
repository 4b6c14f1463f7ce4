#pragma once

#include <string>
#include <vector>

namespace cuquery {

/// A program that links a back end's `main.cpp` defines this in place of `main`. The words are in UTF-8.
int runProgram(const std::string& program, std::vector<std::string> arguments);

}  // namespace cuquery
