#pragma once

#include "cli/session.hpp"
#include "query/machine.hpp"

namespace cuquery {

/// Asks this machine, in worker processes, or recalls what the request allows to be remembered.
/// Every GPU has a record, but those that the request does not select hold only their identity.
Machine askThisMachine(const Request& request, Seconds timeout);

/// A failure of the driver as a whole, with the cause that doctor would name as its hint.
Error explained(const Error& failure);

}  // namespace cuquery
