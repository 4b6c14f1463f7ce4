#pragma once

#include <functional>

#include "binary/module.hpp"

namespace cuquery {

/// Gives `use` the image's code, which is valid only during the call.
void withUnpacked(const Image& image, const std::function<void(const Bytes&)>& use);

}  // namespace cuquery
