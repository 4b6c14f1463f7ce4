#pragma once

#include "system/file.hpp"

namespace cuquery {

/// One direction of a `Connection`.
struct Pipe {
  File reading;
  File writing;
};

Pipe openPipe();

}  // namespace cuquery
