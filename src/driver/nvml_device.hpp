#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "cuquery/record.hpp"
#include "driver/xid_log.hpp"
#include "system/pci_path.hpp"

struct nvmlDevice_st;

namespace cuquery {

/// Starts NVML. Throws `Status::unavailable` if it is missing or will not start.
int nvmlGpuCount();

Value nvmlDriverVersion();

/// Where a GPU stands with the NVSwitch fabric.
enum class Fabric { none, notStarted, starting, ready, failed, unhealthy };

/// Whether the machine runs its GPUs in confidential mode, and lets them take work.
enum class Confidential { off, ready, notReady };

/// The bits of `NvmlDevice::clockEvents`, as NVML numbers them.
namespace clockEvent {
inline constexpr int idle = 0x1, applicationClocks = 0x2, powerCap = 0x4, hardwareSlowdown = 0x8, syncBoost = 0x10,
                     softwareThermal = 0x20, hardwareThermal = 0x40, powerBrake = 0x80, displayClocks = 0x100;
}  // namespace clockEvent

/// The values of `NvmlDevice::recoveryAction`, as NVML numbers them.
namespace recovery {
inline constexpr int none = 0, reset = 1, reboot = 2, drainPeers = 3, drainAndReset = 4, imexDomain = 5;
}  // namespace recovery

/// NVML's answers about a GPU or one of its MIG instances. Whatever fails is unavailable.
class NvmlDevice {
 public:
  /// The GPU with nvidia-smi's index, then its MIG instances.
  static std::vector<NvmlDevice> ofGpu(int index, const std::shared_ptr<XidLog>& log = std::make_shared<XidLog>());

  // Identity, sensors and modes, in nvml_device.cpp.
  [[nodiscard]] Value index() const { return index_; }
  [[nodiscard]] Value uuid() const;
  [[nodiscard]] Value model() const;
  [[nodiscard]] Value serialNumber() const;
  [[nodiscard]] Value vbiosVersion() const;
  [[nodiscard]] Value computeCapability() const;
  [[nodiscard]] Value totalMemory() const;
  [[nodiscard]] Value freeMemory() const;
  [[nodiscard]] Value usedMemory() const;
  [[nodiscard]] Value gpuUtilization() const { return utilization(false); }
  [[nodiscard]] Value memoryUtilization() const { return utilization(true); }
  [[nodiscard]] Value temperature() const;
  [[nodiscard]] Value memoryTemperature() const;
  [[nodiscard]] Value fanSpeed() const;
  [[nodiscard]] Value powerDraw() const;
  [[nodiscard]] Value instantPowerDraw() const;
  [[nodiscard]] Value powerLimit() const;
  [[nodiscard]] Value defaultPowerLimit() const;
  [[nodiscard]] Value smClock() const;
  [[nodiscard]] Value memoryClock() const;
  [[nodiscard]] Value performanceState() const;
  [[nodiscard]] Value clockEvents() const;
  [[nodiscard]] Value migMode() const { return migModeOf(false); }
  [[nodiscard]] Value pendingMigMode() const { return migModeOf(true); }
  [[nodiscard]] Value pendingEccMode() const;
  [[nodiscard]] Value persistenceMode() const;
  [[nodiscard]] Value driverModel() const;
  [[nodiscard]] Value virtualizationMode() const;
  [[nodiscard]] Value confidentialMode() const;

  // Signs of damage, in nvml_damage.cpp.
  [[nodiscard]] Value recoveryAction() const;
  [[nodiscard]] Value correctedErrors() const;
  [[nodiscard]] Value uncorrectedErrors() const;
  [[nodiscard]] Value lifetimeCorrectedErrors() const;
  [[nodiscard]] Value lifetimeUncorrectedErrors() const;
  [[nodiscard]] Value rowsRemappedForCorrectable() const;
  [[nodiscard]] Value rowsRemappedForUncorrectable() const;
  [[nodiscard]] Value remapPending() const;
  [[nodiscard]] Value remapFailed() const;
  [[nodiscard]] Value retiredPages() const;
  [[nodiscard]] Value retirementPending() const;
  [[nodiscard]] Value repairPending() const;
  [[nodiscard]] Value unrepairableMemory() const;
  [[nodiscard]] Value sramThresholdExceeded() const;
  [[nodiscard]] Value inforomValid() const;
  [[nodiscard]] Value xids() const { return fromLog(&XidLog::codesOf); }
  [[nodiscard]] Value xidEvents() const { return fromLog(&XidLog::eventsOf); }
  [[nodiscard]] Value xidIncidents() const { return fromLog(&XidLog::incidentsOf); }

  // PCIe, NVLink and the fabric, in nvml_links.cpp.
  [[nodiscard]] Value pciAddress() const;
  [[nodiscard]] Value pcieGeneration() const;
  [[nodiscard]] Value maxPcieGeneration() const;
  [[nodiscard]] Value pcieWidth() const;
  [[nodiscard]] Value maxPcieWidth() const;
  [[nodiscard]] Value pcieReplays() const;
  [[nodiscard]] Value correctedPcieErrors() const;
  [[nodiscard]] Value uncorrectedPcieErrors() const;
  [[nodiscard]] Value slotPcieGeneration() const { return ofSlot(&PciePort::maxGeneration); }
  [[nodiscard]] Value slotPcieWidth() const { return ofSlot(&PciePort::maxWidth); }
  [[nodiscard]] Value isExternal() const;
  [[nodiscard]] Value activeNvLinks() const;
  [[nodiscard]] Value inactiveNvLinks() const;
  [[nodiscard]] Value nvLinkPartners() const;
  [[nodiscard]] Value fabricState() const;

  /// As `nvidia-smi topo -m` spells it: NV18, PIX, SYS.
  [[nodiscard]] Value linkTo(const NvmlDevice& peer) const;

  // Compute processes, in nvml_processes.cpp. NVML is asked once, so these agree with each other.
  [[nodiscard]] Value processCount() const;
  [[nodiscard]] Value processIds() const;
  [[nodiscard]] Value desktopProcessIds() const;
  [[nodiscard]] Value processNames() const;
  [[nodiscard]] Value processUsers() const;
  [[nodiscard]] Value users() const;
  [[nodiscard]] Value processMemory() const;
  [[nodiscard]] Value processDescriptions() const;

 private:
  struct Process {
    std::int64_t id;
    std::optional<std::int64_t> bytes;
  };
  struct Processes {
    std::vector<Process> list = {};
    std::optional<Unavailable> absence = {};
  };

  /// How many NVLinks that are up lead to each PCI address, and to any switch.
  struct NvLinkEnds {
    std::map<std::string, int> toGpu = {};
    int toSwitches = 0;
  };

  /// Every pair of GPUs needs them, so copies of a device share them, whichever thread each is in.
  struct KnownEnds {
    std::mutex mutex;
    std::optional<NvLinkEnds> ends;
  };

  struct NvLinkStates {
    std::vector<unsigned> up = {};
    int down = 0;
  };

  NvmlDevice(int index, nvmlDevice_st* gpu, nvmlDevice_st* self, std::shared_ptr<XidLog> log)
      : index_(index), gpu_(gpu), self_(self), log_(std::move(log)) {}
  [[nodiscard]] Value utilization(bool ofMemory) const;
  [[nodiscard]] Value ofSlot(int PciePort::*figure) const;
  [[nodiscard]] Value migModeOf(bool pending) const;
  [[nodiscard]] Value fieldValue(unsigned id) const;
  [[nodiscard]] Value sumOfFields(unsigned first, unsigned second) const;
  [[nodiscard]] const Processes& processes() const;
  [[nodiscard]] Value ofEachProcess(std::optional<std::string> (*ask)(std::int64_t id)) const;
  [[nodiscard]] Value fromLog(Value (XidLog::*question)(const std::string&)) const;
  [[nodiscard]] const NvLinkStates& nvLinkStates() const;
  [[nodiscard]] NvLinkEnds nvLinkEnds() const;
  [[nodiscard]] int nvLinksTo(const NvmlDevice& peer) const;

  int index_;
  nvmlDevice_st* gpu_;   ///< The board, which has the sensors and the links.
  nvmlDevice_st* self_;  ///< The board or a MIG instance, which has the memory and the processes.
  std::shared_ptr<XidLog> log_;

  // Several fields come from each of these, and NVML is asked once.
  mutable std::optional<Value> pciAddress_;
  mutable std::optional<std::pair<Value, Value>> utilization_;
  mutable std::optional<NvLinkStates> nvLinkStates_;
  mutable std::optional<Processes> processes_;

  std::shared_ptr<KnownEnds> knownEnds_ = std::make_shared<KnownEnds>();
};

}  // namespace cuquery
