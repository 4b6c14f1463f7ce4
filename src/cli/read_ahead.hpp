#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "binary/module.hpp"
#include "cli/file_tree.hpp"

namespace cuquery {

/// A file's modules, if another core has read them already.
using ModulesAhead = std::optional<std::vector<Module>>;

/// Visits, in order and on this thread, the files that may hold device code, while other cores look ahead.
void forEachCandidate(const std::vector<TreeEntry>& files, bool readsModules,
                      const std::function<void(const TreeEntry&, ModulesAhead)>& visit);

}  // namespace cuquery
