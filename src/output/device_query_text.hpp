#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cuquery/record.hpp"

// The one fixed layout: the text of NVIDIA's deviceQuery, down to its columns and its spelling.
namespace cuquery {

/// The device fields that the text needs.
std::vector<std::string_view> deviceQueryFieldNames();

std::string deviceQueryOpening(std::string_view program);
std::string deviceQueryFailure(int runtimeError, std::string_view meaning);
std::string deviceQueryBody(const Record& host, std::span<const Record> devices, std::span<const Record> peers,
                            bool passed);

}  // namespace cuquery
