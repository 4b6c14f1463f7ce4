#include "measure/test_bed.hpp"

#include <algorithm>

#include "base/activity.hpp"
#include "base/lists.hpp"
#include "diagnose/system_advice.hpp"
#include "fields/nvml_reader.hpp"
#include "record/table.hpp"

namespace cuquery {
namespace {

std::variant<NvmlDevice, Error> openNvml(std::optional<int> index) try {
  if (index && *index < nvmlGpuCount()) return NvmlDevice::ofGpu(*index).front();
  return Error(Status::unavailable, Cause::notRead, "NVML was not there to ask");
} catch (const Error& error) {
  return error;  // The rates can be measured without it.
}

}  // namespace

TestBed::TestBed(int ordinal, std::optional<int> nvmlIndex)
    : gpu_(ordinal),
      nvml_(std::async(std::launch::async | std::launch::deferred, openNvml, nvmlIndex)),
      context_(gpu_.cuda()) {
  announceActivity("the start of NVML");
  nvml_.wait();
}

TestBed::~TestBed() {
  try {
    const OwnContext::Current current(context_);
    smallBuffer_.reset();
    peerBuffer_.reset();
    modules_.clear();
  } catch (const Error&) {
    return;  // They end with their context in any case.
  }
}

CudaFunction TestBed::kernel(const char* ptx, const std::string& name) {
  if (!smallBuffer_) smallBuffer_.emplace(1);
  return modules_.try_emplace(ptx, ptx).first->second.ownFunction(name);
}

const DeviceMemory& TestBed::peerBuffer() {
  if (peerBuffer_) return *peerBuffer_;
  const OwnContext::Current current(context_);
  const std::size_t quarterOfFree = std::max(freeDeviceMemory() / 4 / mebibyte, std::size_t{1}) * mebibyte;
  return peerBuffer_.emplace(std::min(largestPeerBuffer, quarterOfFree));
}

Pace TestBed::time(const Work& work, Timing timing, const FieldList& sampled, Record& samples) {
  return paceOf(work, timing, [&] {
    const auto* nvml = std::get_if<NvmlDevice>(&nvml_.get());
    Record sample = nvml != nullptr ? readFromNvml(NvmlDevice(*nvml), sampled)
                                    : withoutValues(sampled, std::get<Error>(nvml_.get()));
    append(samples.cells, std::move(sample.cells));
  });
}

Error wrongResult(const std::string& message) {
  return {Status::driverFailed, Cause::wrongResult, message,
          "Do not trust what this GPU computes. " + lookInLog(thisSystem.kind) + ", and run 'cuquery doctor'."};
}

}  // namespace cuquery
