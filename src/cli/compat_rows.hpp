#pragma once

#include <string>

#include "cli/platforms.hpp"
#include "cuquery/compatibility.hpp"
#include "environment/packages.hpp"
#include "system/operating_system.hpp"

namespace cuquery {

/// One file on one GPU.
struct CompatRow {
  std::string file;
  std::string relativePath;
  std::optional<Package> package = {};
  Texts targets = {};
  std::optional<OperatingSystem> system = {};  ///< Nothing for device code alone, which any system can load.
  AskedGpu gpu = {};
  Compatibility result = {};
};

/// Rows of `Column<CompatRow>`.
const FieldList& compatFields();

std::string_view nameOf(Verdict verdict);

/// The columns of a table for people.
FieldList compatDigest(bool isCluster);

}  // namespace cuquery
