#pragma once

#include <optional>
#include <string>

#include "cuquery/version.hpp"

namespace cuquery {

struct Toolkit {
  std::string directory;
  Version version;
};

/// The first on the search path. Empty if there is none.
std::string findNvcc();

/// The toolkit that a build would use. No other stands in for that of an nvcc whose version is unknown.
std::optional<Toolkit> findToolkit(const std::string& nvcc);

}  // namespace cuquery
