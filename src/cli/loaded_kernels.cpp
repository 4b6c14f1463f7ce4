#include "cli/loaded_kernels.hpp"

#include <fmt/format.h>

#include "binary/fit.hpp"
#include "binary/kernel_fields.hpp"
#include "cli/live_machine.hpp"
#include "cli/supervisor.hpp"
#include "core/text.hpp"
#include "cuquery/device.hpp"
#include "driver/cuda_module.hpp"
#include "query/device_reader.hpp"

namespace cuquery {
namespace {

void askAttributes(const CudaFunction& function, KernelInfo& kernel) {
  for (int attribute = 0; attribute < functionAttribute::count; ++attribute) {
    const Value value = function.attribute(attribute);
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
      kernel.attributes.at(static_cast<std::size_t>(attribute)) = *number;
    }
  }
}

/// Lives in the worker, which opens the files itself since it inherits no descriptor.
class Loader {
 public:
  Loader(const std::string& device, const std::vector<std::string>& files, const KernelQuery& query)
      : gpu_(Device::find(device).ordinal()), capability_(gpu_.capability()), query_(query) {
    gpu_.context();
    for (const std::string& file : files) {
      for (Module& module : modulesInFile(file)) {
        if (pickImage(module, {capability_}).image != nullptr) modules_.emplace_back(&file, std::move(module));
      }
    }
  }

  [[nodiscard]] int count() const { return static_cast<int>(modules_.size()); }

  std::vector<Record> read(int item) {
    const std::string& file = *modules_.at(static_cast<std::size_t>(item)).first;
    const Module& module = modules_.at(static_cast<std::size_t>(item)).second;
    return aboutFile(fmt::format("{} ({})", file, module.name), [&] {
      const Image& image = *pickImage(module, {capability_}).image;
      std::vector<KernelInfo> kernels = kernelsIn(image);
      std::vector<Record> rows;
      if (kernels.empty()) return rows;
      std::string code = module.whole.text();
      if (code.starts_with(byteOrderMark)) code.erase(0, byteOrderMark.size());
      const CudaModule loaded(gpu_.context(), code.c_str());
      for (KernelInfo& kernel : kernels) {
        KernelRow row{file, module, image, kernel, capability_, query_.launch};
        kernel.attributes = {};
        if (const auto function = loaded.function(kernel.name)) {
          askAttributes(*function, kernel);
          row.occupancy = askOccupancy(*function, kernel);
        } else {
          row.whyNoFigures = "the driver cannot load it until it is linked";
        }
        rows.push_back(recordOf(row, query_.fields));
      }
      return rows;
    });
  }

 private:
  Occupancy askOccupancy(const CudaFunction& function, const KernelInfo& kernel) {
    const Launch& launch = query_.launch;
    const auto dynamicShared = static_cast<std::size_t>(launch.dynamicSharedBytes);
    if (launch.optIn) function.allowDynamicShared(launch.dynamicSharedBytes);
    Occupancy occupancy{
        .bestBlockSize = kernel.requiredThreads != 0 ? kernel.requiredThreads : function.bestBlockSize(dynamicShared),
        .threadsPerMultiprocessor = static_cast<int>(gpu_.integer("maxThreadsPerMultiProcessor"))};
    occupancy.blockSize = launch.blockSize.value_or(occupancy.bestBlockSize);
    if (canLaunchWith(kernel, occupancy.blockSize)) {
      occupancy.blocks = function.blocksPerMultiprocessor(occupancy.blockSize, dynamicShared);
    }
    // The driver does not say what limits a kernel. The calculator's word counts if it arrives at the same figure.
    const auto calculated =
        occupancyOf(kernel, capability_, {occupancy.blockSize, launch.dynamicSharedBytes, launch.optIn});
    const auto* expected = std::get_if<Occupancy>(&calculated);
    if (expected != nullptr && expected->blocks == occupancy.blocks) occupancy.limits = expected->limits;
    return occupancy;
  }

  DeviceReader gpu_;
  ComputeCapability capability_;
  const KernelQuery& query_;
  std::vector<std::pair<const std::string*, Module>> modules_;
};

}  // namespace

void forEachLoadedKernel(Session& session, const std::vector<std::string>& files, const KernelQuery& query,
                         const std::function<void(Record)>& visit) {
  const std::string device = session.arguments.value(option::device).value_or("0");
  std::optional<Loader> loader;
  const Job job{.vocabulary = query.fields,
                .countItems = [&] { return loader.emplace(device, files, query).count(); },
                .read = [&](int item) { return loader->read(item); },
                .isLong = true};
  JobResult result = std::move(supervise({&job, 1}, session.timeout()).front());
  if (result.error) throw result.error->status == Status::badInput ? *result.error : explained(*result.error);
  for (ItemResult& item : result.items) {
    if (item.error) session.report(*item.error);
    for (Record& row : item.records) visit(std::move(row));
  }
}

}  // namespace cuquery
