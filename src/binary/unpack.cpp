#include "binary/unpack.hpp"

#include <fmt/format.h>
#include <lz4.h>
#include <zstd.h>

#include <optional>

#include "binary/large_buffer.hpp"
#include "binary/limits.hpp"
#include "system/per_thread.hpp"

namespace cuquery {
namespace {

constexpr std::uint64_t largestReusedBuffer = 4 << 20;

/// What a thread keeps from one image to the next.
struct Workspace {
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> zstd{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string input;
  std::string output;
};

Workspace& workspace() {
  static const PerThread<Workspace> workspaces;
  return workspaces.own();
}

void decompress(Packing packing, std::string_view packed, char* out, std::uint64_t size) {
  if (packing == Packing::lz4) {
    if (LZ4_decompress_safe(packed.data(), out, static_cast<int>(packed.size()), static_cast<int>(size)) ==
        static_cast<int>(size)) {
      return;
    }
    throw corrupt("an LZ4 entry does not decompress to its stated size");
  }
  const auto& context = workspace().zstd;
  if (!context) throw std::bad_alloc();
  if (ZSTD_decompressDCtx(context.get(), out, size, packed.data(), packed.size()) == size) return;
  throw corrupt("a zstd entry does not decompress to its stated size");
}

}  // namespace

void withUnpacked(const Image& image, const std::function<void(const Bytes&)>& use) {
  if (std::max(image.size, image.stored.size()) > largestImage) {
    throw Error(Status::badInput, fmt::format("its code for {} is larger than the limit of {} MiB", image.targetName(),
                                              largestImage >> 20));
  }
  if (image.packing == Packing::none) return use(image.stored);

  std::string& reusedInput = workspace().input;
  std::string& reusedOutput = workspace().output;
  std::string ownInput;
  std::optional<LargeBuffer> ownOutput;
  if (image.size > largestReusedBuffer) {
    ownOutput.emplace(image.size);
  } else if (reusedOutput.size() < image.size) {
    reusedOutput.resize(image.size);
  }
  char* out = ownOutput ? ownOutput->data() : reusedOutput.data();
  decompress(image.packing, image.stored.view(image.stored.size() > largestReusedBuffer ? ownInput : reusedInput), out,
             image.size);
  use(Bytes({out, image.size}));
}

}  // namespace cuquery
