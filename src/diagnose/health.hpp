#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cuquery/record.hpp"
#include "diagnose/system_advice.hpp"
#include "fields/health_choices.hpp"

namespace cuquery {

/// What a rule may look at: a GPU's fields from NVML, and the links of the host's other GPUs of the same model.
struct HealthEvidence {
  const Record& gpu;
  std::span<const Record> sameModel = {};
};

/// What one rule makes of a GPU.
struct Judgement {
  enum class Kind { judged, lacking, unread };
  Kind kind = Kind::judged;
  Health health = Health::ok;
  Unavailable whyNot = {};                 ///< Unless it was judged.
  std::optional<Choice> uncheckedAs = {};  ///< In place of the rule's own signal.

  static Judgement withheldFor(const Unavailable& absence) {
    return {.kind = isLack(absence.cause) ? Kind::lacking : Kind::unread, .whyNot = absence};
  }
};

struct HealthRule {
  Choice signal;
  FieldList fields;  ///< Those that it reads.
  Judgement (*judge)(const HealthRule&, const HealthEvidence&);
  std::string_view problem;  ///< It follows the GPU's name in a sentence.
  std::string_view remedy;
  bool needsOnlyGpu = true;  ///< Otherwise it also goes by the system or other GPUs, and can answer for a silent one.
  std::optional<LogEntries> inLog = {};  ///< The remedy starts with looking for these.
};

/// The gravest come first.
const std::vector<HealthRule>& healthRules();

/// Whether the signal is among the GPU's `healthIssues`.
bool isIssue(Choice signal, const Record& gpu);

/// How grave it is that this rule's signal is among a GPU's issues.
Health gravityOf(const HealthRule& rule, const Record& gpu);

/// What to do about this rule's signal.
std::string remedyOf(const HealthRule& rule, const Record& gpu, OperatingSystem system);

/// All that the verdict on a GPU's health or its loss rests on. Any call can say that the GPU is lost or needs a reset,
/// so this is every field of NVML that a snapshot holds.
const FieldList& healthEvidence();
/// And what the rules need to know of the product.
FieldList healthEvidenceFromCuda();

/// Those of them whose values the rules look at.
FieldList healthSignalFields();

/// Whether it has work that keeps it from sleeping. Nothing if its load is unknown.
std::optional<bool> isBusy(const Record& gpu);

/// What held the clocks down, without what says nothing: a pause, and the heat that a laptop names beside its cap.
std::int64_t meaningfulClockEvents(std::int64_t events, const Record& gpu);

bool hasLoweredPowerLimit(const Record& gpu);

/// The cells of `health`, `healthy`, `healthIssues` and `healthUnchecked`.
std::vector<Cell> judgeHealth(const HealthEvidence& given);

/// The failure of a GPU that the driver calls lost or in need of recovery, with the remedy as its hint.
std::optional<Error> lossOf(const Record& gpu);

}  // namespace cuquery
