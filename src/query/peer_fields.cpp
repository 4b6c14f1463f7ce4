#include "query/peer_fields.hpp"

#include "core/names.hpp"
#include "core/table.hpp"
#include "driver/cuda_device.hpp"

namespace cuquery {
namespace {

struct Link {
  int from;
  int to;
  mutable std::optional<std::pair<CudaDevice, CudaDevice>> opened = {};

  /// Not before they are needed, so that a link to a dead GPU still says which it is.
  [[nodiscard]] const std::pair<CudaDevice, CudaDevice>& ends() const {
    return opened ? *opened : opened.emplace(from, to);
  }
};

/// By the number in `CUdevice_P2PAttribute`.
template <int Number>
Value linkAttribute(const Link& link) {
  return link.ends().first.linkAttribute(Number, link.ends().second);
}

// clang-format off
constexpr Column<Link> columns[] = {
    {{.name = "from", .label = "From GPU", .help = "The ordinal of the GPU that runs the kernel."},
     [](const Link& link) -> Value { return link.from; }},
    {{.name = "to", .label = "To GPU", .help = "The ordinal of the GPU that holds the memory."},
     [](const Link& link) -> Value { return link.to; }},
    {{.name = "access", .label = "Access", .help = "The first GPU can read and write the second's memory.",
      .type = Type::flag}, [](const Link& link) { return link.ends().first.canAccess(link.ends().second); }},
    {{.name = "nativeAtomics", .label = "Native atomics", .help = "The link carries every atomic operation.",
      .type = Type::flag}, linkAttribute<3>},
    {{.name = "arrayAccess", .label = "Array access", .help = "CUDA arrays can be reached over the link.",
      .type = Type::flag}, linkAttribute<4>},
    {{.name = "performanceRank", .label = "Performance rank",
      .help = "The driver's rank for the link, to compare with other links."}, linkAttribute<1>},
};
// clang-format on
static_assert(namesAreDistinct(columns));

}  // namespace

const FieldList& peerFields() {
  static const FieldList fields = fieldsOf(columns);
  return fields;
}

FieldList linkFieldsWith(const FieldList& fields) {
  FieldList all = fieldsNamed(finderOf(peerFields()), {"from", "to"});
  addFields(all, fields);
  return all;
}

Record readLink(int from, int to, const FieldList& fields) {
  Record record;
  const Link link{from, to};
  try {
    for (const Field* field : fields)
      record.cells.push_back({field, static_cast<const Column<Link>*>(field)->read(link)});
  } catch (const Error& error) {
    record.error = error;
  }
  return record;
}

}  // namespace cuquery
