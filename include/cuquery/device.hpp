#pragma once

#include <string_view>

#include "cuquery/capability.hpp"
#include "cuquery/record.hpp"

namespace cuquery {

/// The field with this name: cuquery's own, a `cudaDeviceProp` member, `CU_DEVICE_ATTRIBUTE_*` with or without its
/// prefix, `cudaDevAttr*` or an attribute's number. Letter case, `_` and `-` are ignored. Throws `Error`.
const Field& deviceField(std::string_view name);

/// The field for a `CUdevice_attribute`, also one newer than this release.
const Field& deviceField(int attribute);

/// Every field of a GPU that can be read without creating a context.
FieldList deviceFields();

/// How many GPUs CUDA sees. Throws `Error` with `Status::noGpu` if there is no driver or no GPU.
int deviceCount();

/// A GPU. Each call asks the driver, in the calling thread, and may throw `Error`.
class Device {
 public:
  /// The device that CUDA uses by default: ordinal 0.
  Device() : Device(0) {}
  explicit Device(int ordinal);

  /// By ordinal, UUID, unique UUID prefix, or PCI address as CUDA, nvidia-smi or lspci spells it.
  static Device find(std::string_view spelling);
  static Device atPciLocation(int domain, int bus, int device);

  [[nodiscard]] int ordinal() const { return ordinal_; }

  /// Reads these device fields and nothing else. Only a field of the context creates one.
  /// A driver failure is reported in `Record::error`.
  [[nodiscard]] Record read(const FieldList& fields = deviceFields()) const;

  /// Reads one field; the cell may be unavailable.
  [[nodiscard]] Cell cell(const Field& field) const;

  /// Reads one field by name or by `CUdevice_attribute`, as any type that `Cell::as` offers.
  template <class T, class Key>
  [[nodiscard]] T get(const Key& nameOrAttribute) const {
    return cell(deviceField(nameOrAttribute)).template as<T>();
  }

  [[nodiscard]] ComputeCapability capability() const;

  /// The link to another GPU: `from`, `to`, `access`, `nativeAtomics`, `arrayAccess` and `performanceRank`.
  [[nodiscard]] Record linkTo(const Device& peer) const;
  [[nodiscard]] bool canAccess(const Device& peer) const;

 private:
  int ordinal_;
};

}  // namespace cuquery
