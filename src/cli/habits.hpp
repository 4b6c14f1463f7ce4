#pragma once

#include <optional>
#include <span>
#include <string>

#include "cuquery/error.hpp"

namespace cuquery {

/// For a command line that has gone wrong: if it holds one of nvidia-smi's arguments, an error that gives the
/// equivalent.
std::optional<Error> explainSmiArgument(std::span<const std::string> words);

/// For a word that would be read as something else: an argument of NVIDIA's samples, or one that cmd.exe has cut.
std::optional<Error> explainMisreadArgument(std::span<const std::string> words);

/// For a word that people expect to be a command.
std::optional<std::string> hintForUnknownCommand(std::string_view word);

}  // namespace cuquery
