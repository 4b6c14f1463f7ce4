#include "cli/kernel_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "binary/kernel_fields.hpp"
#include "binary/occupancy_curve.hpp"
#include "cli/totals.hpp"

namespace cuquery {
namespace {

namespace column = kernelColumn;

constexpr std::size_t mostNamed = 10;

void printCurve(Session& session, const std::vector<Occupancy>& curve) {
  static constexpr DisplayedField bar{{.name = "occupancy", .type = Type::real, .unit = Unit::fraction},
                                      {.asBar = true}};
  if (curve.empty()) return;
  session.print("\n");
  session.begin({.rowsName = "sizes",
                 .columns = {&column::blockSize, &column::blocksPerMultiProcessor, &bar, &column::limitedBy}});
  for (const Occupancy& occupancy : curve) {
    session.add({{{&column::blockSize, occupancy.blockSize},
                  {&column::blocksPerMultiProcessor, occupancy.blocks},
                  {&bar, occupancy.share()},
                  {&column::limitedBy, *occupancy.limits}}});
  }
  session.finish();
}

}  // namespace

KernelReport::KernelReport(Session& session, KernelBudget budget, Options options)
    : session_(session), budget_(std::move(budget)), options_(std::move(options)), view_(chooseView()) {}

KernelReport::View KernelReport::chooseView() const {
  const std::optional<FieldList> named = session_.chosenFields(kernelField);
  return session_.choose<View>(
      {.people = {.columns = named.value_or(digestColumns()), .isDigest = !named, .listsOnlyBroken = true},
       .programs = {.columns = named.value_or(kernelFields())}});
}

FieldList KernelReport::digestColumns() const {
  FieldList columns{&column::target,    &column::numRegs,   &column::sharedSizeBytes, &column::localSizeBytes,
                    &column::blockSize, &column::occupancy, &column::limitedBy};
  if (options_.isTriton) {
    // Its module holds the warps and stages that tell a kernel's variants apart, and all its shared memory is dynamic.
    columns = {&column::module,         &column::target,    &column::numRegs,  &column::dynamicSharedBytes,
               &column::localSizeBytes, &column::occupancy, &column::limitedBy};
  }
  if (options_.severalFiles) columns.insert(columns.begin(), &column::file);
  // What is required or sorted by is worth seeing, unless it is as wide as a name.
  FieldList ofInterest = fieldsTestedBy(budget_.requirements());
  addFields(ofInterest, options_.sorting.fields());
  std::erase_if(ofInterest, [](const Field* field) { return field->type == Type::text; });
  return unionOf({columns, ofInterest, {&column::shortName}});
}

FieldList KernelReport::fieldsToRead() const {
  FieldList fields =
      unionOf({view_.columns, fieldsTestedBy(budget_.filters()), fieldsTestedBy(budget_.requirements())});
  addFields(fields, options_.sorting.fields());
  if (hasBudget()) addFields(fields, {&column::file, &column::name});
  if (view_.isDigest) addFields(fields, {&column::relocatable});
  if (mayDrawPage()) {
    addFields(fields, occupancyCurveInputs());
    addFields(fields, {&column::name, &column::constSizeBytes, &column::bestBlockSize, &column::blocksPerMultiProcessor,
                       &column::requiredClusterWidth, &column::requiredClusterHeight, &column::requiredClusterDepth});
  }
  return fields;
}

KernelQuery KernelReport::query() const {
  // PTX beside machine code is the same kernels again without figures: noise in a table, and unfair to a budget.
  const bool asksForTargets = contains(fieldsTestedBy(budget_.filters()), column::target);
  const bool withCoveredPtx = options_.withAllPtx || (!hasBudget() && (!view_.isDigest || asksForTargets));
  return {fieldsToRead(), options_.gpu, options_.launch, withCoveredPtx};
}

void KernelReport::add(Record kernel) {
  using enum KernelBudget::Outcome;
  const KernelBudget::Outcome outcome = budget_.judge(kernel);
  if (outcome == unknown) ++unfiltered_;
  if (outcome == leftOut || outcome == unknown) return;
  if (outcome == meets && hasBudget() && kernel.get<double>(column::occupancy) == 0.0) ++unlaunchable_;
  if (outcome == meets && hasBudget() && view_.listsOnlyBroken) return;
  if (outcome == breaks && !view_.listsOnlyBroken && budget_.broken() <= mostNamed) {
    session_.warn(
        fmt::format("{}: {} breaks a requirement", kernel.at(column::file).text(), kernel.at(column::name).text()));
  }
  if (view_.isDigest) countForNotes(kernel);

  if (mayDrawPage() && budget_.judged() == 1) {
    first_ = std::move(kernel);
    return;
  }
  if (first_) sortOrPrint(*std::exchange(first_, std::nullopt));
  sortOrPrint(std::move(kernel));
}

void KernelReport::skip(const std::string& file, const std::string& module, const std::string& reason) {
  if (budget_.leavesOut({{{&column::file, file}, {&column::module, module}}})) return;
  const std::string message = fmt::format("{} ({}): {}", file, module, reason);
  skipped_.add(file, message);
  ++skippedModules_;
  if (!hasBudget()) return;
  session_.setStatus(Status::answerIsNo);
  if (skippedModules_ <= mostNamed) session_.warn(message);
}

void KernelReport::countForNotes(const Record& kernel) {
  if (kernel.at(column::relocatable).as<bool>()) ++provisional_;
  if (!kernel.at(column::numRegs).available()) ++uncompiled_;
}

void KernelReport::begin() {
  if (std::exchange(hasBegun_, true)) return;
  // The name of a file in Triton's cache is a hash.
  const FieldList ofTriton{&column::file, &column::target, &column::localSizeBytes, &column::dynamicSharedBytes};
  FieldList lesser = options_.isTriton ? ofTriton : FieldList{&column::blockSize, &column::localSizeBytes};
  const FieldList ofInterest = unionOf({fieldsTestedBy(budget_.requirements()), options_.sorting.fields()});
  std::erase_if(lesser, [&](const Field* field) { return contains(ofInterest, *field); });
  session_.begin({.rowsName = "kernels", .columns = view_.columns, .lesserColumns = lesser});
}

void KernelReport::print(Record kernel) {
  begin();
  if (++printed_ > options_.sorting.limit.value_or(SIZE_MAX)) return;
  kernel.cells.erase(kernel.cells.begin() + std::ssize(view_.columns), kernel.cells.end());
  session_.add(kernel);
}

void KernelReport::sortOrPrint(Record kernel) {
  if (options_.sorting.keys.empty()) return print(std::move(kernel));
  Record keys = projected(options_.sorting.fields(), kernel);
  sorted_.add(std::move(keys), std::move(kernel));
}

void KernelReport::printLoneKernel(const Record& kernel, const Ending& ending) {
  FieldList page = shownOnPage(kernelFields(), false);
  std::erase_if(page, [&](const Field* field) { return kernel.find(*field) == nullptr; });
  if (kernel.get<int>(column::requiredClusterWidth) > 0) {
    addFields(page, {&column::requiredClusterWidth, &column::requiredClusterHeight, &column::requiredClusterDepth});
  }
  session_.begin({.rowsName = "kernels", .layout = Layout::pages, .columns = page});
  session_.add(projected(page, kernel));
  session_.finish(ending);
  Launch launch = options_.launch;
  launch.optIn = launch.optIn || options_.isTriton;
  printCurve(session_, occupancyCurve(kernel, options_.gpu, launch));
}

void KernelReport::reportNothingFound() {
  Error error(Status::answerIsNo, budget_.filters().empty() ? "no kernel found" : "no kernel meets the conditions");
  if (options_.gpu) {
    error.hint =
        fmt::format("Only code that runs on {} was read; 'cuquery compat' shows the targets.", options_.gpu->text());
  }
  session_.report(error);
}

void KernelReport::tellNotes() const {
  if (unfiltered_ > 0) {
    session_.warn(fmt::format("left out {} without a value for --where", counted(unfiltered_, "row")));
  }
  if (unlaunchable_ > 0) {
    session_.warn(fmt::format("{} cannot be launched, since no block fits", counted(unlaunchable_, "kernel")),
                  "Add --require 'occupancy>0' to fail on that.");
  }
  if (provisional_ > 0) {
    session_.warn(
        fmt::format("{} from before the device link, which can change the figures", counted(provisional_, "row")));
  }
  if (uncompiled_ > 0) {
    session_.warn(fmt::format("{} without figures: PTX needs --load, and the driver needs code to be linked",
                              counted(uncompiled_, "row")));
  }
}

void KernelReport::finish() {
  const std::size_t judged = budget_.judged();
  if (judged == 0 && session_.status() == Status::success) reportNothingFound();
  if (budget_.broken() > 0) session_.setStatus(Status::answerIsNo);

  std::string summary =
      fmt::format("{} of {} met the requirements", judged - budget_.broken(), counted(judged, "kernel"));
  if (skippedModules_ > 0) summary += fmt::format("; {} could not be judged", counted(skippedModules_, "module"));
  Ending ending = hasBudget() ? passOrFail(session_.status(), summary) : Ending{};
  skipped_.appendTo(ending);

  if (first_) {
    printLoneKernel(*first_, ending);
    provisional_ = uncompiled_ = 0;  // The page says so itself.
  } else {
    begin();
    for (Record& kernel : sorted_.take()) print(std::move(kernel));
    session_.finish(ending);
  }
  tellNotes();
}

}  // namespace cuquery
