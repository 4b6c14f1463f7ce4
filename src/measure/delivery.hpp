#pragma once

#include <map>
#include <optional>
#include <span>

#include "fields/field_table.hpp"

namespace cuquery {

// The pure rules of `bench`: whom to leave alone, what to expect, and the verdict.

/// The fields that these rules read of a GPU, as it was before any test.
FieldList deliveryInputFields();

/// The reason for the missing results of a GPU with a tenant. What `tenantOf` says follows.
inline constexpr std::string_view leftAlone = "the GPU was left alone, since it is in use: ";

/// Why a GPU must be left alone, if it must. The caller's own process is no tenant.
std::optional<std::string> tenantOf(const Record& gpu, std::int64_t ownProcessId);

/// One measured rate.
struct Rate {
  const Field* measured;
  BenchTest test;
  const Field* peak;  ///< Null where the GPU's own figures give none.
  double threshold;   ///< The share of the peak that it must reach.
};

const std::vector<Rate>& rates();

/// The peak, if it is certain for this kind of GPU.
std::optional<double> peakOf(const Rate& rate, const Record& gpu);

/// The cells that a test adds to its GPU's record.
std::vector<Cell> cellsOf(BenchTest test, const Record& result, const Record& gpu);

/// A line for each of this test's rates that is too low, which starts with the rate's label and names any cause.
Texts shortfallsOf(BenchTest test, const Record& result, const Record& gpu);

/// What the tests found on one GPU. A test that could not run has its reason as the record's error.
struct Findings {
  std::map<BenchTest, Record> results = {};
  std::optional<std::string> tenant = {};
  bool hasSlowLink = false;  ///< By health's rule, under load.
};

/// The cells of `delivers`, `deliveryIssues` and `loadedClockEvents`.
std::vector<Cell> judgeDelivery(const Findings& findings, const Record& gpu);

}  // namespace cuquery
