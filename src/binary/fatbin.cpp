#include "binary/fatbin.hpp"

#include <fmt/format.h>

#include "system/parallel.hpp"
#include "system/per_thread.hpp"

// docs/binary-formats.md describes the layout.
namespace cuquery {
namespace {

constexpr std::string_view signature{"\x50\xED\x55\xBA\x01\x00\x10\x00", 8};  // The magic, version 1, header size 16.
constexpr std::string_view magic = signature.substr(0, 4);

struct ContainerHeader {
  char signature[8];
  std::uint64_t entriesSize;
};

struct EntryHeader {
  std::uint16_t kind, unused;
  std::uint32_t headerSize;
  std::uint64_t paddedSize;
  std::uint32_t compressedSize, optionsOffset;
  std::uint16_t minorVersion, majorVersion;
  std::uint32_t target, nameOffset, nameSize;
  std::uint64_t flags, reserved, uncompressedSize;
};
static_assert(sizeof(ContainerHeader) == 16 && sizeof(EntryHeader) == 64);

enum Flag : std::uint64_t { lz4 = 0x2000, zstd = 0x8000, obfuscated = 0x10000, specific = 0x100000, family = 0x200000 };

Image imageOf(const EntryHeader& header, const Bytes& payload) {
  const auto has = [&](Flag flag) { return (header.flags & flag) != 0; };
  Image image{.kind = header.kind == 1   ? CodeKind::ptx
                      : header.kind == 2 ? CodeKind::cubin
                      : header.kind == 8 ? CodeKind::ltoIr
                                         : CodeKind::unknown,
              .target = {ComputeCapability::fromNumber(static_cast<int>(header.target % 1000)),
                         has(specific) ? FeatureSet::specific
                         : has(family) ? FeatureSet::family
                                       : FeatureSet::baseline},
              .version = {header.majorVersion, header.minorVersion},
              .packing = has(obfuscated) ? Packing::obfuscated
                         : has(zstd)     ? Packing::zstd
                         : has(lz4)      ? Packing::lz4
                                         : Packing::none,
              .stored = payload,
              .size = payload.size()};
  if (image.isReadable() && (header.target < 10 || header.target >= 1000)) {
    throw corrupt(fmt::format("a fatbin entry has the target {}", header.target));
  }
  if (image.packing == Packing::lz4 || image.packing == Packing::zstd) {
    image.stored = payload.slice(0, header.compressedSize, "a compressed fatbin entry");
    image.size = header.uncompressedSize;
  }
  return image;
}

Module readContainer(const Bytes& start) {
  const auto container = start.read<ContainerHeader>(0, "a fatbin's header");
  if (std::string_view(container.signature, signature.size()) != signature) {
    throw corrupt("expected a fatbin of version 1");
  }
  const Bytes entries = start.slice(sizeof container, container.entriesSize, "a fatbin");
  Module module{.whole = start.clipped(0, sizeof container + entries.size())};
  for (std::uint64_t offset = 0; offset < entries.size();) {
    const auto header = entries.read<EntryHeader>(offset, "a fatbin entry's header");
    if (header.headerSize < sizeof header) throw corrupt("a fatbin entry's header is too short");
    const Bytes payload = entries.slice(offset + header.headerSize, header.paddedSize, "a fatbin entry");
    module.images.push_back(imageOf(header, payload));
    if (module.name.empty() && header.nameOffset != 0) {
      constexpr std::uint32_t longestName = 256;
      const std::string name = entries.clipped(offset, header.headerSize)
                                   .clipped(header.nameOffset, std::min(header.nameSize, longestName))
                                   .text();
      module.name = name.substr(0, name.find('\0'));
    }
    offset += header.headerSize + payload.size();
  }
  return module;
}

/// A fixed count and no early exit let the compiler test many places at once.
constexpr std::size_t stride = 256;
bool mayHoldMagic(const char* bytes) {
  unsigned char any = 0;
  for (std::size_t i = 0; i < stride; ++i) {
    const auto difference =
        static_cast<unsigned char>((bytes[i] ^ magic[0]) | (bytes[i + 1] ^ magic[1]) | (bytes[i + 3] ^ magic[3]));
    any |= static_cast<unsigned char>(difference == 0);
  }
  return any != 0;
}

/// The offsets of the signatures that start in a chunk of a region.
std::vector<std::uint64_t> signaturesIn(const Bytes& region, std::uint64_t start, std::uint64_t size) {
  constexpr std::uint64_t pieceSize = 128 << 10;  // Stays in the cache between the read and the search.
  static const PerThread<std::string> buffers;
  std::string& buffer = buffers.own();
  std::vector<std::uint64_t> offsets;
  for (std::uint64_t piece = start; piece < std::min(start + size, region.size()); piece += pieceSize) {
    const std::string_view bytes = region.clipped(piece, pieceSize + signature.size() - 1).view(buffer);
    for (std::size_t block = 0; block < bytes.size(); block += stride) {
      if (block + stride + magic.size() <= bytes.size() && !mayHoldMagic(&bytes[block])) continue;
      const std::string_view near = bytes.substr(block, stride + signature.size() - 1);
      for (std::size_t place = near.find(signature); place != std::string_view::npos;
           place = near.find(signature, place + 1)) {
        offsets.push_back(piece + block + place);
      }
    }
  }
  return offsets;
}

}  // namespace

bool isFatbin(std::string_view start) { return start.starts_with(magic); }

std::vector<Module> readFatbins(const Bytes& region) {
  constexpr std::uint64_t paddingPiece = 256;
  std::vector<Module> modules;
  for (std::uint64_t offset = 0; offset < region.size();) {
    const std::string ahead = region.clipped(offset, paddingPiece).text();
    const std::size_t zeros = std::min(ahead.find_first_not_of('\0'), ahead.size());
    offset += zeros;
    if (zeros < ahead.size()) offset += modules.emplace_back(readContainer(region.clipped(offset))).whole.size();
  }
  return modules;
}

std::vector<Module> searchForFatbins(const std::vector<Bytes>& regions) {
  constexpr std::uint64_t chunkSize = 2 << 20;
  constexpr int mostFalseStarts = 100;  // Each can cost a walk over the whole region.
  std::vector<std::pair<const Bytes*, std::uint64_t>> chunks;
  std::uint64_t total = 0;
  for (const Bytes& region : regions) {
    total += region.size();
    for (std::uint64_t start = 0; start < region.size(); start += chunkSize) chunks.emplace_back(&region, start);
  }
  std::vector<Module> modules;
  std::uint64_t covered = 0;
  int falseStarts = 0;
  inParallel(
      chunks.size(), total > chunkSize,
      [&](std::size_t i) { return signaturesIn(*chunks[i].first, chunks[i].second, chunkSize); },
      [&](std::size_t i, const std::vector<std::uint64_t>& offsets) {
        if (chunks[i].second == 0) covered = 0;
        for (const std::uint64_t offset : offsets) {
          if (offset < covered) continue;
          try {
            covered = offset + modules.emplace_back(readContainer(chunks[i].first->clipped(offset))).whole.size();
          } catch (const Error&) {
            // Programs that read or write fatbins hold the signature as a constant.
            if (++falseStarts > mostFalseStarts) {
              throw corrupt(fmt::format("more than {} fatbins in it are malformed", mostFalseStarts));
            }
          }
        }
      });
  return modules;
}

}  // namespace cuquery
