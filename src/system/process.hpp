#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

// This process and its surroundings.
namespace cuquery {

/// Empty if the variable is not set.
std::string environmentValue(const char* name);

/// Leaves a variable that is set. No other thread may be running.
void setEnvironmentDefault(const char* name, const char* value);

/// Each variable as NAME=value. Where the case of a name does not matter, it is in capitals.
std::vector<std::string> environmentEntries();

/// Every `CUDA_*` and `NVIDIA_*` variable.
std::map<std::string, std::string> cudaVariables();

std::string hostname();

std::int64_t ownProcessId();

std::int64_t secondsSince1970();

/// Whether this process sees the machine's own process IDs, as it does outside containers.
bool seesHostProcesses();

/// The cores that this process may use, which under a scheduler are fewer than the machine has.
std::size_t usableCores();

}  // namespace cuquery
