// Describes the default GPU, and the kernels of a file as they would run on it.
#include <cuquery/cuquery.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  const cuquery::Device gpu;
  std::cout << gpu.get<std::string>("name") << ", one of " << cuquery::deviceCount() << '\n';
  std::cout << toLine(gpu.read({&cuquery::deviceField("sms"), &cuquery::deviceField("memory")})) << '\n';
  if (gpu.capability() >= cuquery::ComputeCapability{8, 0} && gpu.get<bool>("ECCEnabled")) {
    std::cout << "fit for training\n";
  }

  if (argc > 1) {
    const cuquery::KernelQuery query{.fields = {&cuquery::kernelField("name"), &cuquery::kernelField("occupancy")},
                                     .gpu = gpu.capability()};
    cuquery::forEachKernel(argv[1], query, [](const cuquery::Record& kernel) { std::cout << toLine(kernel) << '\n'; });
  }
  return 0;
} catch (const cuquery::Error& error) {
  std::cerr << error.what() << '\n';
  return static_cast<int>(error.status);
}
