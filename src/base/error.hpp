#pragma once

#include "cuquery/error.hpp"

namespace cuquery {

/// For use in a `catch` block: the exception as an `Error`. One that cuquery did not mean to throw is its own fault.
Error currentError();

/// Runs `work`, and puts the path before the message of what it throws.
template <class Work>
auto aboutFile(const std::string& path, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw error.about(path);
  }
}

}  // namespace cuquery
