#include "cli/kernel_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "binary/occupancy.hpp"
#include "cli/totals.hpp"
#include "core/architecture_table.hpp"
#include "core/text.hpp"

namespace cuquery {
namespace {

/// What `drawOccupancy` needs of a kernel.
FieldList chartFields() {
  return fieldsNamed(kernelField, {"numRegs", "sharedSizeBytes", "maxThreadsPerBlock", "maxDynamicSharedSizeBytes",
                                   "barriers", "virtualResources", "requiredBlockSize", "binaryVersion"});
}

void drawOccupancy(Session& session, const Record& record, const KernelReport::Wishes& wishes) {
  static constexpr Field bar{.name = "occupancy", .type = Type::real, .unit = Unit::gauge};
  const auto numberOf = [&](std::string_view name) {
    return static_cast<int>(record.get<std::int64_t>(name).value_or(0));
  };
  KernelInfo kernel{.requiredThreads = numberOf("requiredBlockSize"),
                    .barriers = numberOf("barriers"),
                    .virtualResources = numberOf("virtualResources")};
  for (const Field* field : chartFields()) {
    if (field->attribute >= 0) {
      kernel.attributes.at(static_cast<std::size_t>(field->attribute)) = record.get<std::int64_t>(field->name);
    }
  }

  const FieldList columns{&kernelField("blockSize"), &kernelField("blocksPerMultiProcessor"), &bar,
                          &kernelField("limitedBy")};
  std::vector<Record> rows;
  constexpr int step = 2 * warpSize;
  for (int size = warpSize; canLaunchWith(kernel, size); size = (size / step + 1) * step) {
    const Launch launch{size, wishes.launch.dynamicSharedBytes, wishes.launch.optIn};
    const auto result =
        occupancyOf(kernel, wishes.gpu.value_or(ComputeCapability::fromNumber(numberOf("binaryVersion"))), launch);
    const auto* occupancy = std::get_if<Occupancy>(&result);
    if (occupancy == nullptr) return;
    rows.push_back({{{columns[0], occupancy->blockSize},
                     {columns[1], occupancy->blocks},
                     {&bar, occupancy->share()},
                     {columns[3], *occupancy->limits}}});
  }
  if (rows.empty()) return;
  session.print("\n");
  session.begin({.rowsName = "sizes", .columns = columns});
  for (const Record& row : rows) session.add(row);
  session.finish();
}

/// Unavailable values go last in either direction.
bool comesBefore(const Cell& left, const Cell& right, bool descending) {
  if (!left.available() || !right.available()) return left.available() && !right.available();
  const Value& first = descending ? right.value : left.value;
  const Value& second = descending ? left.value : right.value;
  if (const auto* number = std::get_if<std::int64_t>(&first)) return *number < std::get<std::int64_t>(second);
  if (const auto* real = std::get_if<double>(&first)) return *real < std::get<double>(second);
  // So that sm_90 comes before sm_100.
  return strverscmp(std::get<std::string>(first).c_str(), std::get<std::string>(second).c_str()) < 0;
}

}  // namespace

KernelReport::KernelReport(Session& session, Wishes wishes) : session_(session), wishes_(std::move(wishes)) {
  const auto chosen = session.chosenFields(kernelField);
  isDigest_ = !chosen && session.format().forPeople;
  columns_ = chosen.value_or(kernelFields());
  if (isDigest_) {
    columns_ = fieldsNamed(
        kernelField, {"target", "numRegs", "sharedSizeBytes", "localSizeBytes", "blockSize", "occupancy", "limitedBy"});
    if (wishes_.severalFiles) columns_.insert(columns_.begin(), &kernelField("file"));
    FieldList ofInterest = fieldsTestedBy(wishes_.requirements);
    if (wishes_.sortBy != nullptr) ofInterest.push_back(wishes_.sortBy);
    std::erase_if(ofInterest, [](const Field* field) { return field->type == Type::text; });
    addFields(columns_, ofInterest);
    columns_.push_back(&kernelField("shortName"));
  }
  mayDrawPage_ = isDigest_ && wishes_.requirements.empty();
  fields_ = columns_;
  addFields(fields_, fieldsTestedBy(wishes_.filters));
  addFields(fields_, fieldsTestedBy(wishes_.requirements));
  if (wishes_.sortBy != nullptr) addFields(fields_, {wishes_.sortBy});
  if (!wishes_.requirements.empty()) addFields(fields_, {&kernelField("name")});
  if (isDigest_) addFields(fields_, {&kernelField("relocatable")});
  if (mayDrawPage_) {
    addFields(fields_, chartFields());
    addFields(fields_,
              fieldsNamed(kernelField, {"name", "constSizeBytes", "bestBlockSize", "blocksPerMultiProcessor"}));
  }
}

KernelQuery KernelReport::query() const {
  // PTX beside machine code is the same kernels again without figures: noise in a table, and unfair to a budget.
  const bool asksForTargets = std::ranges::count(fieldsTestedBy(wishes_.filters), &kernelField("target")) > 0;
  const bool withCoveredPtx = wishes_.everything || (wishes_.requirements.empty() && (!isDigest_ || asksForTargets));
  return {fields_, wishes_.gpu, wishes_.launch, withCoveredPtx};
}

void KernelReport::add(Record kernel) {
  const auto keeps = [&](const Condition& filter) {
    const Cell& cell = kernel.at(filter.field().name);
    // A kernel must not slip past a budget because its name could not be demangled.
    const bool inDoubt = !wishes_.requirements.empty() && cell.field->type == Type::text && !cell.available();
    return inDoubt || filter.isMetBy(cell);
  };
  if (!std::ranges::all_of(wishes_.filters, keeps)) return;
  ++matched_;

  if (!wishes_.requirements.empty()) {
    const bool breaks = !meetsAll(wishes_.requirements, kernel);
    overBudget_ += breaks ? 1 : 0;
    constexpr std::size_t mostNamed = 10;
    if (breaks && overBudget_ <= mostNamed && !session_.format().forPeople) {
      session_.warn(fmt::format("{} breaks a requirement", kernel.at("name").text()));
    }
    if (!breaks && session_.format().forPeople) return;
  }
  if (isDigest_) {
    provisional_ += kernel.at("relocatable").as<bool>() ? 1U : 0U;
    uncompiled_ += kernel.get<std::int64_t>("numRegs") ? 0U : 1U;
  }
  if (wishes_.sortBy != nullptr || (mayDrawPage_ && matched_ == 1)) return held_.push_back(std::move(kernel));
  for (Record& first : std::exchange(held_, {})) print(std::move(first));
  print(std::move(kernel));
}

void KernelReport::begin() {
  if (!std::exchange(begun_, true)) session_.begin({.rowsName = "kernels", .columns = columns_});
}

void KernelReport::print(Record kernel) {
  begin();
  kernel.cells.erase(kernel.cells.begin() + std::ssize(columns_), kernel.cells.end());
  session_.add(kernel);
}

void KernelReport::printLoneKernel(const Record& kernel) {
  FieldList page = shownOnPage(kernelFields(), false);
  std::erase_if(page, [&](const Field* field) { return kernel.find(field->name) == nullptr; });
  session_.begin({.rowsName = "kernels", .layout = Layout::pages, .columns = page});
  session_.add(projected(page, kernel));
  session_.finish();
  drawOccupancy(session_, kernel, wishes_);
}

Ending KernelReport::verdict() const {
  const bool passed = session_.status() == Status::success;
  return {.totals = {{{&total::passed, passed}}},
          .summary = fmt::format("{}: {} of {} met the requirements", passed ? "PASS" : "FAIL", matched_ - overBudget_,
                                 counted(matched_, "kernel")),
          .tone = passed ? Tone::good : Tone::bad};
}

void KernelReport::finish() {
  if (matched_ == 0 && session_.status() == Status::success) {
    session_.report({Status::answerIsNo, wishes_.filters.empty() ? "no kernel found" : "no kernel meets the conditions",
                     wishes_.gpu
                         ? fmt::format("Only code that runs on {} was read; 'cuquery compat' shows the targets.",
                                       wishes_.gpu->text())
                         : ""});
  }
  if (mayDrawPage_ && matched_ == 1) return printLoneKernel(held_.front());
  if (wishes_.sortBy != nullptr) {
    const auto place = static_cast<std::size_t>(std::ranges::find(fields_, wishes_.sortBy) - fields_.begin());
    std::ranges::stable_sort(held_, [&](const Record& left, const Record& right) {
      return comesBefore(left.cells[place], right.cells[place], wishes_.descending);
    });
  }
  for (Record& kernel : held_) print(std::move(kernel));
  begin();
  const bool hasBudget = !wishes_.requirements.empty();
  if (hasBudget && overBudget_ > 0) session_.setStatus(Status::answerIsNo);
  session_.finish(hasBudget ? verdict() : Ending{});
  if (provisional_ > 0) {
    session_.warn(
        fmt::format("{} from before the device link, which can change the figures", counted(provisional_, "row")));
  }
  if (uncompiled_ > 0) {
    session_.warn(fmt::format("{} without figures: PTX needs --load, and the driver needs code to be linked",
                              counted(uncompiled_, "row")));
  }
}

}  // namespace cuquery
