#pragma once

#include "cli/session.hpp"

namespace cuquery {

/// For a command that was asked to measure a GPU or a link: if this result is missing, says why and sets the status.
void reportIfNotMeasured(Session& session, const std::string& subject, const Cell& result);

}  // namespace cuquery
