#include "cli/device_query_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "base/printable.hpp"
#include "diagnose/system_advice.hpp"
#include "driver/cuda_errors.hpp"
#include "fields/field_table.hpp"
#include "fields/peer_fields.hpp"
#include "record/table.hpp"

namespace cuquery {
namespace {

using Styling = std::string (*)(std::int64_t);

std::string yesOrNo(std::int64_t flag) { return flag != 0 ? "Yes" : "No"; }
std::string enabledOrNot(std::int64_t flag) { return flag != 0 ? "Enabled" : "Disabled"; }
std::string driverModeText(std::int64_t isTcc) {
  return isTcc != 0 ? "TCC (Tesla Compute Cluster Driver)" : "WDDM (Windows Display Driver Model)";
}

std::string threeDigits(std::int64_t number) { return fmt::format("{:03}", number); }

// In single precision, so that halves round as they do in published outputs.
std::string mebibytes(std::int64_t bytes) { return fmt::format("{:.0f}", static_cast<float>(bytes) / 1048576.0F); }
std::string megahertz(std::int64_t kilohertz) { return fmt::format("{:.0f}", static_cast<float>(kilohertz) * 1e-3F); }
std::string gigahertz(std::int64_t kilohertz) { return fmt::format("{:.2f}", static_cast<float>(kilohertz) * 1e-6F); }

std::string computeModeText(std::int64_t mode) {
  switch (mode) {
    case 0: return "Default (multiple host threads can use ::cudaSetDevice() with device simultaneously)";
    case 1: return "Exclusive (only one host thread in one process is able to use ::cudaSetDevice() with this device)";
    case 2: return "Prohibited (no host thread can use ::cudaSetDevice() with this device)";
    case 3: return "Exclusive Process (many threads in one process is able to use ::cudaSetDevice() with this device)";
    default: return "Unknown";
  }
}

/// What stands in place of one `{}`.
struct Blank {
  const Field* field;
  Styling spelling = nullptr;
};

struct Line {
  std::string_view text;
  std::vector<Blank> blanks;
  bool isOfWindows = false;
};

/// No runtime is linked in, so the newest one that the driver can run stands in its place.
const std::vector<Line>& page() {
  static const std::vector<Line> lines{
      {"Device {}: \"{}\"", {{&field::index}, {&field::name}}},
      {"  CUDA Driver Version / Runtime Version          {} / {}",
       {{&field::cudaDriverVersion}, {&field::cudaDriverVersion}}},
      {"  CUDA Capability Major/Minor version number:    {}", {{&field::computeCapability}}},
      {"  Total amount of global memory:                 {} MBytes ({} bytes)",
       {{&field::totalGlobalMem, mebibytes}, {&field::totalGlobalMem}}},
      {"  ({}) Multiprocessors, ({}) CUDA Cores/MP:    {} CUDA Cores",
       {{&field::multiProcessorCount, threeDigits},
        {&field::cudaCoresPerMultiProcessor, threeDigits},
        {&field::cudaCores}}},
      {"  GPU Max Clock rate:                            {} MHz ({} GHz)",
       {{&field::clockRate, megahertz}, {&field::clockRate, gigahertz}}},
      {"  Memory Clock rate:                             {} Mhz", {{&field::memoryClockRate, megahertz}}},
      {"  Memory Bus Width:                              {}-bit", {{&field::memoryBusWidth}}},
      {"  L2 Cache Size:                                 {} bytes", {{&field::l2CacheSize}}},
      {"  Maximum Texture Dimension Size (x,y,z)         1D=({}), 2D=({}), 3D=({})",
       {{&field::maxTexture1D}, {&field::maxTexture2D}, {&field::maxTexture3D}}},
      {"  Maximum Layered 1D Texture Size, (num) layers  1D=({}), {} layers",
       {{&field::maxTexture1DLayeredWidth}, {&field::maxTexture1DLayeredLayers}}},
      {"  Maximum Layered 2D Texture Size, (num) layers  2D=({}, {}), {} layers",
       {{&field::maxTexture2DLayeredWidth}, {&field::maxTexture2DLayeredHeight}, {&field::maxTexture2DLayeredLayers}}},
      {"  Total amount of constant memory:               {} bytes", {{&field::totalConstMem}}},
      {"  Total amount of shared memory per block:       {} bytes", {{&field::sharedMemPerBlock}}},
      {"  Total shared memory per multiprocessor:        {} bytes", {{&field::sharedMemPerMultiprocessor}}},
      {"  Total number of registers available per block: {}", {{&field::regsPerBlock}}},
      {"  Warp size:                                     {}", {{&field::warpSize}}},
      {"  Maximum number of threads per multiprocessor:  {}", {{&field::maxThreadsPerMultiProcessor}}},
      {"  Maximum number of threads per block:           {}", {{&field::maxThreadsPerBlock}}},
      {"  Max dimension size of a thread block (x,y,z): ({})", {{&field::maxThreadsDim}}},
      {"  Max dimension size of a grid size    (x,y,z): ({})", {{&field::maxGridSize}}},
      {"  Maximum memory pitch:                          {} bytes", {{&field::memPitch}}},
      {"  Texture alignment:                             {} bytes", {{&field::textureAlignment}}},
      {"  Concurrent copy and kernel execution:          {} with {} copy engine(s)",
       {{&field::deviceOverlap, yesOrNo}, {&field::asyncEngineCount}}},
      {"  Run time limit on kernels:                     {}", {{&field::kernelExecTimeoutEnabled, yesOrNo}}},
      {"  Integrated GPU sharing Host Memory:            {}", {{&field::integrated, yesOrNo}}},
      {"  Support host page-locked memory mapping:       {}", {{&field::canMapHostMemory, yesOrNo}}},
      {"  Alignment requirement for Surfaces:            {}", {{&field::surfaceAlignment, yesOrNo}}},
      {"  Device has ECC support:                        {}", {{&field::ECCEnabled, enabledOrNot}}},
      {"  CUDA Device Driver Mode (TCC or WDDM):         {}", {{&field::tccDriver, driverModeText}}, true},
      {"  Device supports Unified Addressing (UVA):      {}", {{&field::unifiedAddressing, yesOrNo}}},
      {"  Device supports Managed Memory:                {}", {{&field::managedMemory, yesOrNo}}},
      {"  Device supports Compute Preemption:            {}", {{&field::computePreemptionSupported, yesOrNo}}},
      {"  Supports Cooperative Kernel Launch:            {}", {{&field::cooperativeLaunch, yesOrNo}}},
      {"  Device PCI Domain ID / Bus ID / location ID:   {} / {} / {}",
       {{&field::pciDomainID}, {&field::pciBusID}, {&field::pciDeviceID}}},
      {"  Compute Mode:", {}},
      {"     < {} >", {{&field::computeMode, computeModeText}}},
  };
  return lines;
}

std::string spelled(const Cell* cell, Styling spelling = nullptr) {
  if (cell == nullptr || !cell->available()) return "N/A";
  if (spelling != nullptr) return spelling(cell->as<std::int64_t>());
  if (const auto* elements = std::get_if<Integers>(&cell->value)) return fmt::format("{}", fmt::join(*elements, ", "));
  return printable(cell->text());
}

std::string pageOf(const Record& device, const Machine& machine) {
  if (device.error) {
    return fmt::format("\nDevice {}: failed: {}\n", device.at(field::index).text(), printable(device.error->what()));
  }
  std::string text = "\n";
  for (const Line& line : page()) {
    if (line.isOfWindows && osOf(machine) != OperatingSystem::windows) continue;
    std::string_view rest = line.text;
    for (const Blank& blank : line.blanks) {
      const Record& owner = comesFrom<FromHost>(blank.field) ? machine.host : device;
      const std::size_t place = rest.find("{}");
      text.append(rest.substr(0, place)).append(spelled(owner.find(*blank.field), blank.spelling));
      rest.remove_prefix(place + 2);
    }
    text.append(rest).append("\n");
  }
  return text;
}

std::string peerLines(const Machine& machine) {
  std::map<std::string, std::string> gpuNames;
  for (const Record& device : machine.devices) {
    // On Windows the original asks only about GPUs under TCC.
    if (osOf(machine) == OperatingSystem::windows && device.get<bool>(field::tccDriver) != true) continue;
    const std::string ordinal = device.at(field::index).text();
    gpuNames[ordinal] = fmt::format("{} (GPU{})", spelled(device.find(field::name)), ordinal);
  }
  std::string text;
  for (const Record& link : machine.peers) {
    const auto from = gpuNames.find(link.at(peerField::from).text());
    const auto to = gpuNames.find(link.at(peerField::to).text());
    if (from == gpuNames.end() || to == gpuNames.end()) continue;
    text += fmt::format("> Peer access from {} -> {} : {}\n", from->second, to->second,
                        spelled(link.find(peerField::access), yesOrNo));
  }
  return text;
}

/// The number that the runtime would have given, which is what scripts look for.
int runtimeErrorFor(const Error& error) {
  if (error.driverError != 0) return error.driverError;
  return error.status == Status::noGpu ? cudaError::insufficientDriver : cudaError::unknown;
}

}  // namespace

FieldList deviceQueryFields() {
  FieldList fields{&field::os};
  for (const Line& line : page()) {
    for (const Blank& blank : line.blanks) addFields(fields, {blank.field});
  }
  return fields;
}

std::string deviceQueryText(std::string_view program, const Machine& machine) {
  std::string text =
      printable(program) + " Starting...\n\n CUDA Device Query (Runtime API) version (CUDART static linking)\n\n";
  if (machine.error) {
    const int code = runtimeErrorFor(*machine.error);
    return text + fmt::format("cudaGetDeviceCount returned {}\n-> {}\nResult = FAIL\n", code,
                              cudaErrorText(code).value_or(cudaErrorName(code)));
  }
  text += fmt::format("Detected {} CUDA Capable device(s)\n", machine.devices.size());
  for (const Record& device : machine.devices) text += pageOf(device, machine);
  text += peerLines(machine);
  text += fmt::format(
      "\ndeviceQuery, CUDA Driver = CUDART, CUDA Driver Version = {0}, CUDA Runtime Version = {0}, NumDevs = {1}\n",
      spelled(machine.host.find(field::cudaDriverVersion)), machine.devices.size());
  return text + (failuresOf(machine).empty() ? "Result = PASS\n" : "Result = FAIL\n");
}

}  // namespace cuquery
