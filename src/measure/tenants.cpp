#include "measure/tenants.hpp"

#include <fmt/format.h>

#include "diagnose/health.hpp"
#include "diagnose/other_processes.hpp"
#include "fields/field_table.hpp"
#include "record/spelling.hpp"
#include "record/table.hpp"

namespace cuquery {
namespace {

constexpr std::int64_t smallestContext = 64 << 20;

bool drivesDisplays(const Record& gpu) {
  return gpu.get<bool>(field::kernelExecTimeoutEnabled) == true || gpu.get<std::string>(field::driverModel) == "wddm";
}

std::optional<std::string> signOfUnlistedTenant(const Record& gpu) {
  const std::int64_t used = gpu.get<std::int64_t>(field::usedMem).value_or(0);
  if (used < smallestContext) return std::nullopt;  // The load alone lags, and may be that of an earlier run.

  const std::string held = readableText(gpu.at(field::usedMem));
  if (isBusy(gpu) == true) {
    return fmt::format("its load is {}, with {} in use", readableText(gpu.at(field::gpuUtilization)), held);
  }
  const bool isMuch = used >= gpu.get<std::int64_t>(field::totalGlobalMem).value_or(INT64_MAX) / 4;
  const bool hasList = gpu.at(field::processIds).available();
  if (hasOtherUsersOfMemory(gpu) || (hasList && !isMuch)) return std::nullopt;
  return fmt::format("processes that NVML does not list hold {}", held);
}

}  // namespace

bool hasOtherUsersOfMemory(const Record& gpu) {
  return drivesDisplays(gpu) || gpu.get<bool>(field::integrated) == true ||
         gpu.get<bool>(field::pageableMemoryAccessUsesHostPageTables) == true;
}

FieldList tenantEvidence() {
  return unionOf({processEvidence(),
                  {&field::gpuUtilization, &field::usedMem, &field::totalGlobalMem, &field::driverModel,
                   &field::integrated, &field::mpsEnabled, &field::pageableMemoryAccessUsesHostPageTables}});
}

std::optional<std::string> tenantOf(const Record& gpu, std::int64_t ownProcessId) {
  const std::vector<ListedProcess> listed = computingProcesses(gpu);
  Texts others;
  for (const ListedProcess& process : listed) {
    if (process.id != ownProcessId) others.push_back(process.description);
  }
  // For a client of MPS one of them is its own server, which is listed before the other clients.
  const bool hasServer = gpu.get<bool>(field::mpsEnabled) == true;
  if (hasServer && others.size() > 1) return others.back();
  if (!hasServer && !others.empty()) return others.front();
  // A container does not see the processes outside it.
  return listed.empty() ? signOfUnlistedTenant(gpu) : std::nullopt;
}

std::optional<Unavailable> doubtAboutTenants(const Record& gpu) {
  const auto used = gpu.get<std::int64_t>(field::usedMem);
  if (used && *used < smallestContext) return std::nullopt;
  return firstUnread(gpu, {&field::usedMem, &field::processIds, &field::desktopProcessIds, &field::gpuUtilization,
                           &field::totalGlobalMem});
}

Unavailable measuredBeside(const std::string& tenant) {
  return {"its speed is not judged, since it is in use: " + tenant, Cause::measuredInUse};
}

Error leftAloneFor(const std::string& tenant) {
  return {Status::unavailable, Cause::inUse, "the GPU was left alone, since it is in use: " + tenant};
}

}  // namespace cuquery
