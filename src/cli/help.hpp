#pragma once

#include <string>

#include "cli/command.hpp"

namespace cuquery {

inline constexpr std::string_view tagline = "ask CUDA GPUs what they are, whether they work, and what they can run";

std::string overviewHelp(std::size_t width);
std::string commandHelp(const Command& command, std::size_t width);

/// `-d, --device DEVICE`.
std::string signatureOf(const Option& option);

}  // namespace cuquery
