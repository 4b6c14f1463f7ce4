#include "system/process.hpp"

#include <ctime>

namespace cuquery {

std::map<std::string, std::string> cudaVariables() {
  std::map<std::string, std::string> variables;
  for (const std::string& entry : environmentEntries()) {
    const std::size_t equals = entry.find('=');
    if ((entry.starts_with("CUDA_") || entry.starts_with("NVIDIA_")) && equals != std::string::npos) {
      variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    }
  }
  return variables;
}

std::int64_t secondsSince1970() { return std::time(nullptr); }

}  // namespace cuquery
