#include "measure/tenant_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.hpp"
#include "diagnose/other_processes.hpp"
#include "fields/field_table.hpp"
#include "measure/tenants.hpp"
#include "record/table.hpp"
#include "record/units.hpp"

namespace cuquery {
namespace {

Integers idsIn(const Record& gpu) {
  Integers ids;
  for (const ListedProcess& process : computingProcesses(gpu)) ids.push_back(process.id);
  return ids;
}

}  // namespace

FieldList TenantWatch::fields() {
  return {&field::processIds, &field::processes, &field::desktopProcessIds, &field::usedMem};
}

TenantWatch::TenantWatch(const Record& before)
    : awaitsMpsServer_(before.get<bool>(field::mpsEnabled) == true && idsIn(before).empty()),
      memoryTells_(!hasOtherUsersOfMemory(before)),
      fromCuda_(projected({&field::kernelExecTimeoutEnabled}, before)) {
  for (const std::int64_t id : idsIn(before)) ownIds_.insert(id);
}

/// In a container NVML may know the worker by the host's number, which is then the one that is new.
void TenantWatch::meetWorker(const Record& now, std::int64_t workerId) {
  Integers newIds = idsIn(now);
  const bool isRenumbered = std::ranges::count(newIds, workerId) == 0;
  ownIds_.insert(workerId);
  std::erase_if(newIds, [&](std::int64_t id) { return ownIds_.contains(id); });
  const int expected = (isRenumbered ? 1 : 0) + (std::exchange(awaitsMpsServer_, false) ? 1 : 0);
  if (std::ssize(newIds) <= expected) ownIds_.insert(newIds.begin(), newIds.end());
  workerId_ = workerId;
  usualMemory_ = now.get<std::int64_t>(field::usedMem);
}

std::optional<std::string> TenantWatch::look(Record now, std::int64_t workerId, std::int64_t ownBytes) {
  append(now.cells, fromCuda_.cells);
  if (workerId != workerId_) meetWorker(now, workerId);
  for (const ListedProcess& process : computingProcesses(now)) {
    if (!ownIds_.contains(process.id)) return process.description;
  }
  // More than the tests' own kernels take, and less than a context.
  constexpr std::int64_t leastGrowth = 96 << 20;
  const auto used = now.get<std::int64_t>(field::usedMem);
  if (!memoryTells_ || !used || !usualMemory_ || *used - *usualMemory_ - ownBytes < leastGrowth) return std::nullopt;
  return fmt::format("processes that NVML does not list have taken {}", scaled(*used - *usualMemory_, Unit::bytes));
}

}  // namespace cuquery
