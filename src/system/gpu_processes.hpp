#pragma once

#include <cstdint>
#include <optional>
#include <string>

// About a process that the driver gave the ID of. Nothing unless it is certain that the ID means the same process here.
namespace cuquery {

/// Its arguments are never read, since they can hold secrets.
std::optional<std::string> nameOfGpuProcess(std::int64_t id);

std::optional<std::string> userOfGpuProcess(std::int64_t id);

}  // namespace cuquery
