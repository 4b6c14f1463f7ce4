#include <algorithm>
#include <csignal>

#include "system/program.hpp"

int main(int argc, char** argv) {
  // The caller may have left these ignored.
  std::signal(SIGPIPE, SIG_DFL);  // A closed pipe should end us quietly.
  std::signal(SIGCHLD, SIG_DFL);  // Workers must be waited for.
  return cuquery::runProgram(argc > 0 ? argv[0] : "cuquery", {argv + std::min(argc, 1), argv + argc});
}
