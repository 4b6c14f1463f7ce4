#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "binary/kernel_info.hpp"

namespace cuquery {

/// Nothing unless the text starts, after comments, with `.version` and `.target`.
std::optional<Image> describePtx(const Bytes& file);

/// Only names and the target: PTX has no registers, stack or layout until it is compiled.
std::vector<KernelInfo> kernelsInPtx(std::string_view text, Target target);

}  // namespace cuquery
