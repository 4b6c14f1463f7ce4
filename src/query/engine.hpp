#pragma once

#include <optional>

#include "cuquery/machine.hpp"
#include "driver/system_evidence.hpp"
#include "isolate/runner.hpp"
#include "query/request.hpp"

namespace cuquery {

/// The one engine: it asks CUDA and NVML side by side, joins their answers and gives each failure its likely cause.
/// The command line passes an isolation, and the library none.
///
/// Every GPU gets a record, but those that the request does not select hold only their identity; see `keepSelected`.
Machine askDriver(const Request& asked, const std::optional<Isolation>& isolation);

/// The same, but with what CUDA said earlier in place of CUDA.
Machine askNvmlAlone(Machine remembered, const Request& request, const Isolation& isolation);

/// The ordinal of the one GPU that a spelling names, asked in the calling thread. Throws `Error`.
int findOrdinal(std::string_view spelling);

/// What the operating system says about this machine. It is empty for a snapshot, which is of another.
SystemEvidence systemOf(const Machine& machine);

/// For a machine that failed as a whole: whether it simply has no driver or no GPU.
bool simplyHasNoGpu(const Machine& machine);

/// A failure of the driver as a whole, with the cause that doctor would name as its hint.
Error explained(const Error& failure);

}  // namespace cuquery
