#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arch/target.hpp"
#include "base/error.hpp"
#include "binary/bytes.hpp"
#include "cuquery/version.hpp"
#include "system/operating_system.hpp"

namespace cuquery {

enum class CodeKind { cubin, ptx, ltoIr, unknown };
enum class Packing { none, lz4, zstd, obfuscated };

/// Code for one target.
struct Image {
  CodeKind kind = CodeKind::unknown;
  Target target = {};
  Version version = {};  ///< Of the PTX language; for a cubin the minor part is the ELF ABI.
  Packing packing = Packing::none;
  Bytes stored{};
  std::uint64_t size = 0;  ///< Unpacked.

  /// `sm_90a`, `compute_80`, `lto_90`.
  [[nodiscard]] std::string targetName() const;

  [[nodiscard]] bool isReadable() const {
    return (kind == CodeKind::cubin || kind == CodeKind::ptx) && packing != Packing::obfuscated;
  }
};

/// What the driver loads as one: a fatbin container, or a bare cubin or PTX file. It picks one image of each.
struct Module {
  Bytes whole{};
  std::string name = {};  ///< Its archive member or source file, or else its place in the file.
  std::vector<Image> images = {};
  bool awaitsLink = false;    ///< Its device functions matter even if it has no kernel.
  bool isLinkResult = false;  ///< The device linker made it, from code that was compiled separately.
  bool endsFile = false;      ///< Nothing follows its last image, so only that shows whether the file is whole.
  std::optional<OperatingSystem> host = {};  ///< The system of the program or library around it, if there is one.

  /// For a link's result: the separate modules, which the driver links again if none of the images fits.
  std::shared_ptr<const std::vector<Module>> sources = {};
};

/// A file that may hold device code.
struct Binary {
  std::string path;  ///< For a member of a wheel: the wheel's path, a slash and the member's.
  Bytes bytes;
};

/// Reads only headers. `path` leads to the members of a thin archive. Nothing if the file is of no known kind.
std::optional<std::vector<Module>> findModules(const Bytes& file, const std::string& path);

/// The modules of a file that a user named. Throws an error that names it.
std::vector<Module> modulesIn(const Binary& file);
std::vector<Module> modulesInFile(const std::string& path);

/// As much as tells what kind of file it is.
std::string startOf(const Bytes& file);

/// Whether a file that starts so is device code or something that can hold it.
bool startsLikeBinary(std::string_view start);

/// Whether its name alone says that a file is source code or data. An environment has tens of thousands of them.
bool isNeverBinary(std::string_view path);

/// Whether a file met in a directory or a wheel is worth reading. `start` has its first 64 bytes.
bool mayHoldDeviceCode(const std::string& path, std::string_view start);

}  // namespace cuquery
