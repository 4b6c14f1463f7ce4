#include "diagnose/health.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/product_kinds.hpp"
#include "cuquery/device.hpp"
#include "diagnose/link_health.hpp"
#include "diagnose/nvlink_health.hpp"
#include "driver/nvml_device.hpp"
#include "driver/xid_log.hpp"
#include "fields/field_table.hpp"
#include "record/table.hpp"

namespace cuquery {
namespace {

using enum Judgement::Kind;

Judgement verdict(Health health) { return {.health = health}; }

Judgement notJudged(const Record& gpu, const Field& field) {
  const Unavailable absence = absenceOf(gpu, field).value();
  // Were this one held against a GPU, none could be healthy for an ordinary user.
  const bool isForRoot = &field == &field::sramThresholdExceeded && absence.cause == Cause::denied;
  return isForRoot ? Judgement{.kind = lacking, .whyNot = absence} : Judgement::withheldFor(absence);
}

bool anyCallSaid(const Record& gpu, Cause cause) {
  return std::ranges::any_of(gpu.cells, [&](const Cell& cell) {
    return !cell.available() && cell.cause() == cause && contains(healthEvidence(), *cell.field);
  });
}

std::optional<std::int64_t> numberOf(const Record& gpu, const Field& field) { return gpu.get<std::int64_t>(field); }

/// For a rule that reads one number.
template <Health (*JudgeNumber)(std::int64_t)>
Judgement byNumber(const HealthRule& rule, const HealthEvidence& evidence) {
  const Field& field = *rule.fields.front();
  const auto number = numberOf(evidence.gpu, field);
  return number ? verdict(JudgeNumber(*number)) : notJudged(evidence.gpu, field);
}

Health failedIfAny(std::int64_t count) { return count != 0 ? Health::failed : Health::ok; }
Health degradedIfAny(std::int64_t count) { return count != 0 ? Health::degraded : Health::ok; }

/// An action that this release does not know must not pass.
Health byRecoveryAction(std::int64_t action) {
  return action == recovery::drainPeers ? Health::degraded : failedIfAny(action);
}

Health byFabricState(std::int64_t state) {
  if (state == int(Fabric::none) || state == int(Fabric::ready)) return Health::ok;
  return state == int(Fabric::starting) ? Health::degraded : Health::failed;
}

Health byPowerBrake(std::int64_t events) { return degradedIfAny(events & clockEvent::powerBrake); }

/// Heat and the brake set this bit too, and have rules of their own.
Health byOtherSlowdown(std::int64_t events) {
  const bool isExplained = (events & (clockEvent::hardwareThermal | clockEvent::powerBrake)) != 0;
  return isExplained ? Health::ok : degradedIfAny(events & clockEvent::hardwareSlowdown);
}

/// Any call can say that the GPU is lost, and any answer shows that it is not.
Judgement byPresence(const HealthRule& /*rule*/, const HealthEvidence& evidence) {
  if (anyCallSaid(evidence.gpu, Cause::gpuLost)) return verdict(Health::failed);
  const auto isAnswered = [&](const Field* field) { return numberOf(evidence.gpu, *field).has_value(); };
  for (const HealthRule& other : healthRules()) {
    if (other.needsOnlyGpu && std::ranges::any_of(other.fields, isAnswered)) return verdict(Health::ok);
  }
  return notJudged(evidence.gpu, field::recoveryAction);
}

Judgement byRecovery(const HealthRule& rule, const HealthEvidence& evidence) {
  if (anyCallSaid(evidence.gpu, Cause::needsReset)) return verdict(Health::failed);
  return byNumber<byRecoveryAction>(rule, evidence);
}

Judgement byLink(const HealthRule& /*rule*/, const HealthEvidence& evidence) { return judgeLink(evidence); }

Judgement byNvLinks(const HealthRule& /*rule*/, const HealthEvidence& evidence) { return judgeNvLinks(evidence); }

/// A reset cures most events, so an old one counts only if it keeps coming back.
Judgement byXids(const HealthRule& /*rule*/, const HealthEvidence& evidence) {
  constexpr std::size_t repeatedIncidents = 3;
  if (const auto absence = absenceOf(evidence.gpu, field::xidIncidents)) {
    const bool logIsClosed = absence->cause == Cause::notSupported ||
                             (absence->cause == Cause::denied && evidence.gpu.at(field::nvmlIndex).available());
    if (!logIsClosed) return Judgement::withheldFor(*absence);
    return {.kind = lacking, .whyNot = *absence, .uncheckedAs = healthSignal::kernelLog};
  }
  const auto ages = evidence.gpu.at(field::xidIncidents).as<Integers>();
  const bool isRecent = !ages.empty() && ages.back() < secondsThatXidCounts;
  return verdict(isRecent || ages.size() >= repeatedIncidents ? Health::degraded : Health::ok);
}

/// The driver's own slowdown is also named by GPUs that are idle and cool, so it counts only under load.
Judgement byHeat(const HealthRule& /*rule*/, const HealthEvidence& evidence) {
  const Record& gpu = evidence.gpu;
  const auto named = numberOf(gpu, field::clockEvents);
  if (!named) return notJudged(gpu, field::clockEvents);
  const std::int64_t events = meaningfulClockEvents(*named, gpu);
  if ((events & clockEvent::hardwareThermal) != 0) return verdict(Health::degraded);
  if ((events & clockEvent::softwareThermal) == 0) return verdict(Health::ok);
  if (const auto unread = firstUnread(gpu, {&field::gpuUtilization})) return Judgement::withheldFor(*unread);
  // MIG hides the load.
  const bool isLoaded = isBusy(gpu).value_or((*named & clockEvent::idle) == 0);
  return verdict(isLoaded ? Health::degraded : Health::ok);
}

/// A GPU either remaps rows or retires pages, and lacks nothing for not doing the other.
std::int64_t signalsReplacedOn(const Record& gpu) {
  if (numberOf(gpu, field::remapPending)) return healthSignal::retirementPending.value;
  // MIG hides the remapped rows, which are still there.
  if (numberOf(gpu, field::retirementPending) && gpu.get<bool>(field::migMode) != true) {
    return healthSignal::remapPending.value | healthSignal::remapFailed.value;
  }
  return 0;
}

const HealthRule& ruleOf(Choice signal) {
  return *std::ranges::find(healthRules(), signal.value, [](const HealthRule& rule) { return rule.signal.value; });
}

Error lossBy(const HealthRule& rule, const Record& gpu, Cause cause, std::string_view detail) {
  return {Status::driverFailed, cause, fmt::format("the driver says that it {}{}", rule.problem, detail),
          remedyOf(rule, gpu, thisSystem.kind)};
}

}  // namespace

// The remedies follow NVIDIA's documents on memory error management and Xid errors, and DCGM's advice.
const std::vector<HealthRule>& healthRules() {
  // clang-format off
  static const std::vector<HealthRule> rules{
      {healthSignal::lost, {}, byPresence, "has fallen off the bus",
       "power-cycle the machine. If it happens again, check the card's power, cooling and seating.", true,
       LogEntries{.onLinux = "Xid 79"}},
      {healthSignal::recovery, {&field::recoveryAction}, byRecovery, "needs recovery",
       "Stop its jobs, and do what the driver asks. A reset is nvidia-smi -r -i with its nvidia-smi index; reboot if "
       "that fails. For drain-peers, stop the jobs that use peer access and look again."},
      {healthSignal::remapFailed, {&field::remapFailed}, byNumber<failedIfAny>, "could not replace a bad memory row",
       "Take it out of service, and ask the vendor for NVIDIA's field diagnostic and a replacement."},
      {healthSignal::uncorrectedEcc, {&field::uncorrectedEccErrors}, byNumber<failedIfAny>,
       "has had uncorrected memory errors since the driver loaded",
       "Stop its jobs, and reset it with nvidia-smi -r or reboot. Have it replaced if the errors return."},
      {healthSignal::unrepairableMemory, {&field::unrepairableMemory}, byNumber<failedIfAny>,
       "has memory that it cannot repair",
       "Take it out of service, and ask the vendor for NVIDIA's field diagnostic and a replacement."},
      {healthSignal::fabric, {&field::fabricState}, byNumber<byFabricState>, "has no working NVLink fabric",
       "Check that nvidia-fabricmanager of the driver's version runs, and read its log. If the fabric is only "
       "starting, wait. Otherwise reset the GPUs and restart that service."},
      {healthSignal::hardwareSlowdown, {&field::clockEvents}, byNumber<byOtherSlowdown>,
       "has its clocks cut by the hardware", "Check its power supply, its cables and its cooling."},
      {healthSignal::thermalSlowdown, {&field::clockEvents, &field::gpuUtilization}, byHeat,
       "is too hot, and has slowed down", "Check the fans, the airflow and the temperature of the room."},
      {healthSignal::powerBrake, {&field::clockEvents}, byNumber<byPowerBrake>, "is slowed by the machine's power brake",
       "Check the power supplies and their cables, and the management controller's log."},
      {healthSignal::remapPending, {&field::remapPending}, byNumber<degradedIfAny>, "is waiting to replace a memory row",
       "Reset it with nvidia-smi -r, or reboot, when its jobs have ended."},
      {healthSignal::retirementPending, {&field::retirementPending}, byNumber<degradedIfAny>,
       "is waiting to retire a memory page", "Reset it with nvidia-smi -r, or reboot, when its jobs have ended."},
      {healthSignal::repairPending, {&field::repairPending}, byNumber<degradedIfAny>,
       "is waiting to replace a memory channel or a pair of SMs",
       "Reset it with nvidia-smi -r, or reboot, when its jobs have ended."},
      {healthSignal::sramThreshold, {&field::sramThresholdExceeded}, byNumber<degradedIfAny>,
       "has passed NVIDIA's limit for errors in on-chip memory",
       "Ask the vendor for NVIDIA's field diagnostic and a replacement."},
      {healthSignal::pcieLink,
       {&field::pcieGeneration, &field::maxPcieGeneration, &field::pcieWidth, &field::maxPcieWidth,
        &field::slotPcieWidth, &field::performanceState},
       byLink, "has a slower PCIe link than it was built for",
       "Reboot, so that the link trains again. If it stays slow, reseat the card or its riser."},
      {healthSignal::nvlink, {&field::nvlinkCount, &field::nvlinksDown}, byNvLinks,
       "has fewer NVLinks than another GPU of its model",
       "See which are down with nvidia-smi nvlink -s. Reset the GPUs and restart nvidia-fabricmanager, or reboot. If "
       "they stay down, have the GPU or its bridge reseated.", false},
      {healthSignal::xid, {&field::xidEvents, &field::xidIncidents}, byXids,
       "has a hardware event in the kernel's log",
       "Read the Xid lines in dmesg, and reset the GPU or reboot. Have it examined if the event returns. After a "
       "reset, one or two incidents count for two hours.", false},
      {healthSignal::pcieErrors, {&field::uncorrectedPcieErrors}, byNumber<degradedIfAny>,
       "has had uncorrectable errors on its PCIe path",
       "see which port they name. Reseat the card, its riser or its cable, and reboot.", false,
       LogEntries{"AER lines", "events of WHEA-Logger"}},
  };
  // clang-format on
  return rules;
}

bool isIssue(Choice signal, const Record& gpu) {
  return (gpu.get<std::int64_t>(field::healthIssues).value_or(0) & signal.value) != 0;
}

Health gravityOf(const HealthRule& rule, const Record& gpu) {
  if (!rule.needsOnlyGpu || rule.signal.value == healthSignal::pcieLink.value) return Health::degraded;
  // A snapshot of a lost GPU has no values left to judge.
  const Judgement judgement = rule.judge(rule, {gpu});
  return judgement.health == Health::degraded ? Health::degraded : Health::failed;
}

FieldList healthSignalFields() {
  FieldList fields;
  for (const HealthRule& rule : healthRules()) addFields(fields, rule.fields);
  return fields;
}

const FieldList& healthEvidence() {
  static const FieldList fields = [] {
    FieldList ofNvml = fieldsFrom<FromNvml>(deviceFields());
    // These make no call of their own, and a directory of users can be slow to answer.
    for (const Field* field : {&field::processNames, &field::processUsers, &field::users}) std::erase(ofNvml, field);
    return ofNvml;
  }();
  return fields;
}

FieldList healthEvidenceFromCuda() { return {&field::name, &field::integrated}; }

std::string remedyOf(const HealthRule& rule, const Record& gpu, OperatingSystem system) {
  if (rule.inLog) return fmt::format("{}, and {}", lookInLog(system, *rule.inLog), rule.remedy);
  const bool isOfImex =
      rule.signal.value == healthSignal::recovery.value && numberOf(gpu, field::recoveryAction) == recovery::imexDomain;
  if (!isOfImex) return std::string(rule.remedy);
  return "Recover the IMEX domain that this node belongs to: stop its jobs, read nvidia-imex-ctl -N, and restart "
         "nvidia-imex on its nodes.";
}

std::optional<bool> isBusy(const Record& gpu) {
  constexpr std::int64_t busyPercent = 30;
  const auto load = numberOf(gpu, field::gpuUtilization);
  return load ? std::optional(*load >= busyPercent) : std::nullopt;
}

std::int64_t meaningfulClockEvents(std::int64_t events, const Record& gpu) {
  const bool isCappedLaptop =
      (events & clockEvent::powerCap) != 0 && isLaptop(gpu.get<std::string>(field::name).value_or(""));
  return events & ~(clockEvent::idle | (isCappedLaptop ? clockEvent::softwareThermal : 0));
}

bool hasLoweredPowerLimit(const Record& gpu) {
  const auto limit = gpu.get<std::int64_t>(field::powerLimit);
  return limit && limit < gpu.get<std::int64_t>(field::defaultPowerLimit);
}

std::vector<Cell> judgeHealth(const HealthEvidence& given) {
  // The rules cannot see whatever else happens to have been read.
  const Record declared = projected(unionOf({healthEvidence(), healthEvidenceFromCuda()}), given.gpu);
  const HealthEvidence evidence{declared, given.sameModel};
  Health worst = Health::ok;
  std::int64_t issues = 0;
  std::int64_t unchecked = 0;
  bool anyJudged = false;
  std::optional<Unavailable> doubt;
  for (const HealthRule& rule : healthRules()) {
    const Judgement judgement = rule.judge(rule, evidence);
    worst = std::max(worst, judgement.health);
    anyJudged = anyJudged || (judgement.kind == judged && rule.needsOnlyGpu);
    if (judgement.health != Health::ok) issues |= rule.signal.value;
    if (judgement.kind != judged) unchecked |= judgement.uncheckedAs.value_or(rule.signal).value;
    if (judgement.kind == unread && !doubt) doubt = judgement.whyNot;
  }
  // A Jetson has no signal by design.
  const bool isIntegrated = declared.get<bool>(field::integrated) == true;
  if (!anyJudged && !doubt && !isIntegrated) {
    doubt = Unavailable{"NVML gives no health signal for this GPU", Cause::notSupported};
  }
  if (!doubt) unchecked &= ~signalsReplacedOn(evidence.gpu);

  // What could not be read might be worse than all that was.
  const auto unlessInDoubt = [&](bool isCertain, Value value) {
    return doubt && !isCertain ? *doubt : std::move(value);
  };
  return {{&field::health, unlessInDoubt(worst == Health::failed, int(worst))},
          {&field::healthy, unlessInDoubt(issues != 0, issues == 0)},
          {&field::healthIssues, unlessInDoubt(issues != 0, issues)},
          {&field::healthUnchecked, unchecked}};
}

std::optional<Error> lossOf(const Record& gpu) {
  const HealthRule& presence = ruleOf(healthSignal::lost);
  if (byPresence(presence, {gpu}).health == Health::failed) return lossBy(presence, gpu, Cause::gpuLost, "");
  const HealthRule& recovery = ruleOf(healthSignal::recovery);
  if (byRecovery(recovery, {gpu}).health == Health::failed) {
    const bool namesAction = numberOf(gpu, field::recoveryAction) > recovery::none;
    return lossBy(recovery, gpu, Cause::needsReset,
                  fmt::format(" ({})", namesAction ? gpu.at(field::recoveryAction).text() : "reset"));
  }
  return std::nullopt;
}

}  // namespace cuquery
