#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "cuquery/capability.hpp"
#include "cuquery/record.hpp"

namespace cuquery {

/// Every field of a kernel.
const FieldList& kernelFields();

/// By cuquery's name, which is that of `cudaFuncAttributes`, or by `CU_FUNC_ATTRIBUTE_*` name or number. Throws
/// `Error`.
const Field& kernelField(std::string_view name);

/// The launch that occupancy is worked out for.
struct Launch {
  std::optional<int> blockSize = {};  ///< The best one if empty.
  int dynamicSharedBytes = 0;
  bool optIn = false;                 ///< The program raises the kernel's limit on dynamic shared memory.
  bool replacesStoredShared = false;  ///< Even a `dynamicSharedBytes` of 0 replaces what Triton stored.
};

struct KernelQuery {
  FieldList fields = kernelFields();
  std::optional<ComputeCapability> gpu = {};  ///< Keep only the code that this GPU would pick.
  Launch launch = {};
  bool withCoveredPtx =
      true;  ///< Without `gpu`, also read PTX whose module has machine code for its target or a later one.
  std::function<void(double share)> onProgress = {};

  /// Told of each module that may hold kernels but gives no row, such as one without code for `gpu`.
  std::function<void(const std::string& module, const std::string& reason)> onSkipped = {};
};

/// Reads a cubin, fatbin, PTX file, object, library or executable, with no driver, and visits each kernel and target in
/// the file's order. It works on several threads, but calls back on this one.
/// Returns false if the file holds no device code. Throws `Error` if it is cut, corrupt or of an unknown kind.
bool forEachKernel(const std::string& path, const KernelQuery& query, const std::function<void(Record)>& visit);

}  // namespace cuquery
