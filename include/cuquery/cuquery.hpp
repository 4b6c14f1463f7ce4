#pragma once

/// All of cuquery's API. It never forks, prints or exits; it reports failure by throwing `cuquery::Error`.

#include "cuquery/capability.hpp"
#include "cuquery/device.hpp"
#include "cuquery/error.hpp"
#include "cuquery/field.hpp"
#include "cuquery/kernel.hpp"
#include "cuquery/record.hpp"
