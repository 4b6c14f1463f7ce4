#include "measure/test_bed.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "fields/nvml_reader.hpp"

namespace cuquery {
namespace {

const std::string wrongResultHint =
    "Do not trust what this GPU computes. Run 'cuquery doctor', and look for Xid lines in dmesg.";

std::optional<NvmlDevice> openNvml(std::optional<int> index) try {
  if (!index || *index >= nvmlGpuCount()) return std::nullopt;
  return NvmlDevice::ofGpu(*index).front();
} catch (const Error&) {
  return std::nullopt;  // The rates can be measured without it.
}

}  // namespace

TestBed::TestBed(int ordinal, std::optional<int> nvmlIndex)
    : gpu_(ordinal), nvml_(openNvml(nvmlIndex)), context_(gpu_.cuda()), current_(context_) {}

CudaFunction TestBed::kernel(const char* ptx, const std::string& name) {
  return modules_.try_emplace(ptx, ptx).first->second.ownFunction(name);
}

Pace TestBed::time(const Work& work, double leastSeconds, const FieldList& sampled, Record& samples) {
  return paceOf(work, leastSeconds, [&] {
    if (nvml_) append(samples.cells, readFromNvml(*nvml_, sampled).cells);
  });
}

Error wrongResult(const std::string& message) { return {Status::driverFailed, message, wrongResultHint}; }

bool isWrongResult(const Error& error) { return error.hint == wrongResultHint; }

}  // namespace cuquery
