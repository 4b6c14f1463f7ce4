#include "support/processes.hpp"

#include <chrono>

#include "system/linux/reaper.hpp"

bool endsSoon(int id) { return cuquery::reaper::collect(id, std::chrono::seconds(10)).has_value(); }
