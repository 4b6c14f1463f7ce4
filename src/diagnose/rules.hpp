#pragma once

#include <vector>

#include "diagnose/diagnosis.hpp"

namespace cuquery {

// The groups of rules that `diagnose` puts together.

/// The usual cause of an error of cuInit, where no evidence points to another.
Finding usualCauseOf(const Evidence& evidence, const Error& error);

/// A GPU on the bus that this kernel module or driver branch does not support.
MaybeFinding wrongDriverForGpu(const Evidence& evidence);

/// GPUs that CUDA does not list and that NVML calls lost.
MaybeFinding unlistedGpus(const Evidence& evidence);

/// What is wrong with a host as a whole, whether or not CUDA starts on it.
std::vector<Finding> hostFindings(const Evidence& evidence);

/// The health of the GPUs, their tenants, and what else is worth knowing about them.
std::vector<Finding> healthFindings(const Machine& machine);

/// What the health findings read.
FieldList healthFindingFields();

/// The libraries and the module that were found, as lines for `Finding::seen`.
Texts libraryEvidence(const SystemEvidence& system);

}  // namespace cuquery
