#pragma once

#include <nlohmann/json.hpp>

#include "query/machine.hpp"

namespace cuquery {

/// The machine in one parsed snapshot. Throws `Error` if the document is not one.
Machine machineInDocument(const nlohmann::json& document, const Request& request);

}  // namespace cuquery
