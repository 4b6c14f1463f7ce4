#pragma once

#include <string>
#include <vector>

#include "system/child_process.hpp"

// Windows has no fork, so a worker is a new copy of the program, whose arguments tell it what it has inherited.
namespace cuquery {

std::string workerArguments(const ChildProcess::Role& role, const Connection& toParent, const SharedMemory& memory);

/// Returns only if these are not the arguments of a worker.
void becomeWorkerIfAsked(const std::vector<std::string>& arguments);

}  // namespace cuquery
