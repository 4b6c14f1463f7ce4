#include "system/cpu_binding.hpp"
#include "system/evidence.hpp"
#include "system/fingerprint.hpp"
#include "system/kernel_driver.hpp"
#include "system/kernel_log.hpp"
#include "system/loader_paths.hpp"
#include "system/pci_neighbours.hpp"
#include "system/pci_path.hpp"
#include "system/private_store.hpp"
#include "system/rdma_ports.hpp"

// What cuquery learns only from Linux's kernel. Each answer here is the one for "not known".
namespace cuquery {
namespace {

Unavailable notOnWindows() { return {"not read on Windows", Cause::notSupported}; }

}  // namespace

SystemEvidence evidenceOfThisSystem() { return {}; }

std::optional<std::string> kernelModuleVersion() { return std::nullopt; }
std::vector<DeviceNode> deviceNodes() { return {}; }
bool usesMps() { return false; }

KernelLog readKernelLog() { return {.absence = Unavailable{"Windows' event log is not read", Cause::notSupported}}; }

Value cpusNear(const std::string& /*pciAddress*/) { return notOnWindows(); }
Value nicsNear(const std::string& /*pciAddress*/) { return notOnWindows(); }
Value countOfRdmaPortsUp() { return notOnWindows(); }
Value rateOfSlowestRdmaPort() { return notOnWindows(); }

std::vector<PciePort> portsAbove(const std::string& /*pciAddress*/) { return {}; }
BusErrors uncorrectableErrorsOf(const std::string& /*pciAddress*/) { return {}; }
std::optional<bool> isExternal(const std::string& /*pciAddress*/) { return std::nullopt; }

// No list of CPUs is ever given, since `cpusNear` has none.
struct CpuBinding::CpuSet {};
CpuBinding::CpuBinding(std::string_view /*cpuList*/) {}
CpuBinding::~CpuBinding() = default;

// Nothing cheap shows that the GPUs are still the same, so no fact is remembered.
std::optional<std::string> machineFingerprint() { return std::nullopt; }
std::optional<std::string> bootId() { return std::nullopt; }
bool wouldStart(const std::string& /*libcudaPath*/) { return false; }
std::optional<std::string> PrivateStore::read(const std::string& /*name*/, std::size_t /*most*/) const {
  return std::nullopt;
}
void PrivateStore::write(const std::string& /*name*/, std::string_view /*contents*/) const {}
void PrivateStore::remove(const std::string& /*name*/) const {}

std::optional<LoaderPaths> loaderPaths() { return std::nullopt; }

}  // namespace cuquery
