#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "system/program.hpp"

// It starts as cuquery does, so that it can have workers on every system.
int cuquery::runProgram(const std::string& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program);
  std::vector<const char*> words;
  words.reserve(arguments.size());
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  return doctest::Context(static_cast<int>(words.size()), words.data()).run();
}
