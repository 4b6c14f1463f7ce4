#pragma once

namespace cuquery {

/// Whether this process sees the machine's own process IDs, as it does outside containers.
bool seesHostProcesses();

}  // namespace cuquery
