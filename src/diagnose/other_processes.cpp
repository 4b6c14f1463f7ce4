#include "diagnose/other_processes.hpp"

#include <algorithm>

#include "fields/field_table.hpp"

namespace cuquery {

FieldList processEvidence() {
  return {&field::processIds, &field::processes, &field::desktopProcessIds, &field::kernelExecTimeoutEnabled};
}

std::vector<ListedProcess> computingProcesses(const Record& gpu) {
  const Cell* desktop = gpu.find(field::desktopProcessIds);
  const bool cannotTellApart = desktop != nullptr && !desktop->available() && isLack(desktop->cause());
  if (cannotTellApart && gpu.get<bool>(field::kernelExecTimeoutEnabled) == true) return {};

  const Integers ids = gpu.get<Integers>(field::processIds).value_or(Integers{});
  const Integers ofDesktop = gpu.get<Integers>(field::desktopProcessIds).value_or(Integers{});
  const Texts descriptions = gpu.get<Texts>(field::processes).value_or(Texts{});
  const Texts users = gpu.get<Texts>(field::processUsers).value_or(Texts{});
  const Texts names = gpu.get<Texts>(field::processNames).value_or(Texts{});
  const Integers sizes = gpu.get<Integers>(field::processMemory).value_or(Integers{});
  std::vector<ListedProcess> processes;
  for (std::size_t i = 0; i < std::min(ids.size(), descriptions.size()); ++i) {
    if (std::ranges::count(ofDesktop, ids[i]) > 0) continue;
    processes.push_back({ids[i], descriptions[i], i < users.size() ? users[i] : "", i < names.size() ? names[i] : "",
                         i < sizes.size() ? std::optional(sizes[i]) : std::nullopt});
  }
  return processes;
}

}  // namespace cuquery
