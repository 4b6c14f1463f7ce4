#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/session.hpp"
#include "cuquery/kernel.hpp"

namespace cuquery {

/// As `forEachKernel`, but a worker loads each module on the GPU that `-d` names, and the driver gives the figures.
void forEachLoadedKernel(Session& session, const std::vector<std::string>& files, const KernelQuery& query,
                         const std::function<void(Record)>& visit);

}  // namespace cuquery
