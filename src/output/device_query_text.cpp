#include "output/device_query_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/printable.hpp"
#include "core/spelling.hpp"

namespace cuquery {
namespace {

/// A place is `{field}` or `{field:style}`; `{:cuda}` is the CUDA version.
constexpr std::string_view page = R"(
Device {index}: "{name}"
  CUDA Driver Version / Runtime Version          {:cuda} / {:cuda}
  CUDA Capability Major/Minor version number:    {computeCapability}
  Total amount of global memory:                 {totalGlobalMem:MiB} MBytes ({totalGlobalMem} bytes)
  ({multiProcessorCount:padded}) Multiprocessors, ({cudaCoresPerMultiProcessor:padded}) CUDA Cores/MP:    {cudaCores} CUDA Cores
  GPU Max Clock rate:                            {clockRate:MHz} MHz ({clockRate:GHz} GHz)
  Memory Clock rate:                             {memoryClockRate:MHz} Mhz
  Memory Bus Width:                              {memoryBusWidth}-bit
  L2 Cache Size:                                 {l2CacheSize} bytes
  Maximum Texture Dimension Size (x,y,z)         1D=({maxTexture1D}), 2D=({maxTexture2D}), 3D=({maxTexture3D})
  Maximum Layered 1D Texture Size, (num) layers  1D=({maxTexture1DLayeredWidth}), {maxTexture1DLayeredLayers} layers
  Maximum Layered 2D Texture Size, (num) layers  2D=({maxTexture2DLayeredWidth}, {maxTexture2DLayeredHeight}), {maxTexture2DLayeredLayers} layers
  Total amount of constant memory:               {totalConstMem} bytes
  Total amount of shared memory per block:       {sharedMemPerBlock} bytes
  Total shared memory per multiprocessor:        {sharedMemPerMultiprocessor} bytes
  Total number of registers available per block: {regsPerBlock}
  Warp size:                                     {warpSize}
  Maximum number of threads per multiprocessor:  {maxThreadsPerMultiProcessor}
  Maximum number of threads per block:           {maxThreadsPerBlock}
  Max dimension size of a thread block (x,y,z): ({maxThreadsDim})
  Max dimension size of a grid size    (x,y,z): ({maxGridSize})
  Maximum memory pitch:                          {memPitch} bytes
  Texture alignment:                             {textureAlignment} bytes
  Concurrent copy and kernel execution:          {deviceOverlap:yes} with {asyncEngineCount} copy engine(s)
  Run time limit on kernels:                     {kernelExecTimeoutEnabled:yes}
  Integrated GPU sharing Host Memory:            {integrated:yes}
  Support host page-locked memory mapping:       {canMapHostMemory:yes}
  Alignment requirement for Surfaces:            {surfaceAlignment:yes}
  Device has ECC support:                        {ECCEnabled:enabled}
  Device supports Unified Addressing (UVA):      {unifiedAddressing:yes}
  Device supports Managed Memory:                {managedMemory:yes}
  Device supports Compute Preemption:            {computePreemptionSupported:yes}
  Supports Cooperative Kernel Launch:            {cooperativeLaunch:yes}
  Device PCI Domain ID / Bus ID / location ID:   {pciDomainID} / {pciBusID} / {pciDeviceID}
  Compute Mode:
     < {computeMode:mode} >
)";

constexpr std::string_view missing = "N/A";

/// Calls `visit` with the text before each place, the field's name and the style; last, with the rest.
template <class Visitor>
void forEachPlace(Visitor visit) {
  for (std::string_view rest = page; !rest.empty();) {
    const std::size_t open = std::min(rest.find('{'), rest.size());
    const std::size_t close = std::min(rest.find('}'), rest.size());
    const std::string_view place = open < close ? rest.substr(open + 1, close - open - 1) : "";
    const std::size_t colon = place.find(':');
    visit(rest.substr(0, open), place.substr(0, colon), colon == std::string_view::npos ? "" : place.substr(colon + 1));
    rest.remove_prefix(std::min(close + 1, rest.size()));
  }
}

std::string_view computeModeText(std::int64_t mode) {
  switch (mode) {
    case 0: return "Default (multiple host threads can use ::cudaSetDevice() with device simultaneously)";
    case 1: return "Exclusive (only one host thread in one process is able to use ::cudaSetDevice() with this device)";
    case 2: return "Prohibited (no host thread can use ::cudaSetDevice() with this device)";
    case 3: return "Exclusive Process (many threads in one process is able to use ::cudaSetDevice() with this device)";
    default: return "Unknown";
  }
}

std::string styled(const Cell* cell, std::string_view style) {
  if (cell == nullptr || !cell->available()) return std::string(missing);
  if (const auto* elements = std::get_if<Integers>(&cell->value)) return fmt::format("{}", fmt::join(*elements, ", "));
  if (style.empty()) return printable(cell->text());
  const auto number = cell->as<std::int64_t>();
  // Single precision, so that halves round as they do in published outputs.
  const auto real = static_cast<float>(number);
  if (style == "yes") return number != 0 ? "Yes" : "No";
  if (style == "enabled") return number != 0 ? "Enabled" : "Disabled";
  if (style == "padded") return fmt::format("{:03}", number);
  if (style == "MiB") return fmt::format("{:.0f}", real / 1048576.0F);
  if (style == "MHz") return fmt::format("{:.0f}", real * 1e-3F);
  if (style == "GHz") return fmt::format("{:.2f}", real * 1e-6F);
  return std::string(computeModeText(number));
}

}  // namespace

std::vector<std::string_view> deviceQueryFieldNames() {
  std::vector<std::string_view> names;
  forEachPlace([&](std::string_view, std::string_view name, std::string_view) {
    if (!name.empty()) names.push_back(name);
  });
  return names;
}

std::string deviceQueryOpening(std::string_view program) {
  return printable(program) + " Starting...\n\n CUDA Device Query (Runtime API) version (CUDART static linking)\n\n";
}

std::string deviceQueryFailure(int runtimeError, std::string_view meaning) {
  return fmt::format("cudaGetDeviceCount returned {}\n-> {}\nResult = FAIL\n", runtimeError, meaning);
}

std::string deviceQueryBody(const Record& host, std::span<const Record> devices, std::span<const Record> peers,
                            bool passed) {
  // No runtime is linked in, so the newest one that the driver can run stands in its place.
  const std::string cuda = styled(host.find("cudaDriverVersion"), "");
  std::string text = fmt::format("Detected {} CUDA Capable device(s)\n", devices.size());
  std::map<std::string, std::string> gpuNames;
  for (const Record& device : devices) {
    const std::string ordinal = device.at("index").text();
    gpuNames[ordinal] = fmt::format("{} (GPU{})", styled(device.find("name"), ""), ordinal);
    if (device.error) {
      text += fmt::format("\nDevice {}: failed: {}\n", ordinal, printable(device.error->what()));
      continue;
    }
    forEachPlace([&](std::string_view before, std::string_view name, std::string_view style) {
      text += before;
      text += !name.empty() ? styled(device.find(name), style) : style.empty() ? "" : cuda;
    });
  }
  for (const Record& link : peers) {
    text += fmt::format("> Peer access from {} -> {} : {}\n", gpuNames[link.at("from").text()],
                        gpuNames[link.at("to").text()], styled(link.find("access"), "yes"));
  }
  return text + fmt::format(
                    "\ndeviceQuery, CUDA Driver = CUDART, CUDA Driver Version = {0}, CUDA Runtime Version = {0}, "
                    "NumDevs = {1}\nResult = {2}\n",
                    cuda, devices.size(), passed ? "PASS" : "FAIL");
}

}  // namespace cuquery
