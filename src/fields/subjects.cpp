#include "fields/subjects.hpp"

#include "fields/field_table.hpp"
#include "fields/peer_fields.hpp"

namespace cuquery {

std::string gpuName(const Record& device) { return "GPU " + device.at(field::index).text(); }

std::string linkName(const Record& link) {
  return "GPU " + link.at(peerField::from).text() + " to GPU " + link.at(peerField::to).text();
}

}  // namespace cuquery
