#pragma once

#include <optional>
#include <vector>

#include "binary/kernel_budget.hpp"
#include "cli/session.hpp"
#include "cli/skipped_input.hpp"
#include "cli/sorting.hpp"
#include "cuquery/kernel.hpp"

namespace cuquery {

/// Sorts and prints kernels as they come, and ends with the budget's verdict.
class KernelReport {
 public:
  struct Options {
    Sorting sorting;
    bool severalFiles;
    bool isTriton;
    bool withAllPtx;
    Launch launch;
    std::optional<ComputeCapability> gpu;
  };

  KernelReport(Session& session, KernelBudget budget, Options options);

  /// What each kernel's record must hold. The printed columns come first.
  [[nodiscard]] KernelQuery query() const;

  void add(Record kernel);

  /// For a module that gives no rows. It fails the budget, unless a filter on its file or its name leaves it out.
  void skip(const std::string& file, const std::string& module, const std::string& reason);
  SkippedInput& skipped() { return skipped_; }

  void finish();

 private:
  /// What an audience gets.
  struct View {
    FieldList columns;
    bool isDigest = false;         ///< It has few columns, so notes must say what they leave out.
    bool listsOnlyBroken = false;  ///< Of the kernels under a budget. Otherwise standard error names those.
  };

  [[nodiscard]] bool hasBudget() const { return !budget_.requirements().empty(); }
  [[nodiscard]] bool mayDrawPage() const { return view_.isDigest && !hasBudget(); }
  [[nodiscard]] View chooseView() const;
  [[nodiscard]] FieldList digestColumns() const;
  [[nodiscard]] FieldList fieldsToRead() const;
  void countForNotes(const Record& kernel);
  void begin();
  void print(Record kernel);
  void sortOrPrint(Record kernel);
  void printLoneKernel(const Record& kernel, const Ending& ending);
  void reportNothingFound();
  void tellNotes() const;

  Session& session_;
  KernelBudget budget_;
  const Options options_;
  const View view_;
  bool hasBegun_ = false;
  std::size_t printed_ = 0;
  std::optional<Record> first_;  ///< Held until a second shows that it is not alone.
  SortedRows sorted_{options_.sorting};
  SkippedInput skipped_;
  std::size_t skippedModules_ = 0;
  std::size_t unfiltered_ = 0;
  std::size_t unlaunchable_ = 0;  ///< Of those that meet the budget.
  std::size_t provisional_ = 0;
  std::size_t uncompiled_ = 0;
};

}  // namespace cuquery
