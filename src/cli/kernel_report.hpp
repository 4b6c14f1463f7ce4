#pragma once

#include <optional>
#include <vector>

#include "cli/session.hpp"
#include "core/condition.hpp"
#include "cuquery/kernel.hpp"

namespace cuquery {

/// Filters, judges, sorts and prints kernels as they come.
class KernelReport {
 public:
  struct Wishes {
    Conditions filters;
    Conditions requirements;
    const Field* sortBy;
    bool descending;
    bool severalFiles;
    bool everything;
    Launch launch;
    std::optional<ComputeCapability> gpu;
  };

  KernelReport(Session& session, Wishes wishes);

  /// What each kernel's record must hold. The printed columns come first.
  [[nodiscard]] KernelQuery query() const;

  void add(Record kernel);
  void finish();

 private:
  void print(Record kernel);
  void begin();
  void printLoneKernel(const Record& kernel);
  [[nodiscard]] Ending verdict() const;

  Session& session_;
  Wishes wishes_;
  FieldList columns_;
  FieldList fields_;
  bool isDigest_ = false;
  bool mayDrawPage_ = false;
  bool begun_ = false;
  std::vector<Record> held_;  ///< All of them if sorting; otherwise the first, until a second shows it is not alone.
  std::size_t matched_ = 0;

  std::size_t overBudget_ = 0;
  std::size_t provisional_ = 0;
  std::size_t uncompiled_ = 0;
};

}  // namespace cuquery
