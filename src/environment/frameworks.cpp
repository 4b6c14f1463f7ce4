#include "environment/frameworks.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "system/paths.hpp"

namespace cuquery {

const std::vector<Framework>& frameworks() {
  static const std::vector<Framework> all{
      {.name = "PyTorch",
       .packages = {"torch", "pytorch", "libtorch"},
       .signs = {"torch/version.py", "torch/lib/libtorch_cuda.so", "torch/lib/libtorch_cpu.so"},
       .entries = {"torch/lib/libtorch_global_deps.so", "torch/_C.*so"},
       .gpuLibraries = {"torch/lib/libtorch_cuda.so", "torch/lib/libtorch_cuda_linalg.so", "torch/lib/torch_cuda.dll"},
       .buildFile = {"torch/version.py", "cuda*=None", "cuda*=['\"]*"},
       .preloading = {"torch/__init__.py", "/proc/self/maps"},
       .gpuBuild = "a build of PyTorch for CUDA, which pytorch.org names for your driver"},
      {.name = "JAX",
       .packages = {"jax", "jaxlib", "jax-cuda*"},
       .signs = {"jaxlib", "jax/__init__.py"},
       .gpuLibraries = {"jax_plugins/xla_cuda*/*.so", "jaxlib/cuda/_versions*.so"},
       .opensPinnedLibraries = true,
       .hasPluginsInAnySite = true,
       .platformVariable = "JAX_PLATFORMS",
       .gpuBuild = "its CUDA plugin, which pip install 'jax[cuda12]' or 'jax[cuda13]' adds",
       .hasGpuBuildForWindows = false},
      {.name = "TensorFlow",
       .packages = {"tensorflow", "tensorflow-*pu", "tensorflow-base", "tensorflow-intel", "tf-nightly"},
       .signs = {"tensorflow/python/platform/build_info.py"},
       .gpuLibraries = {"tensorflow/libtensorflow_cc.so.2", "tensorflow/python/_pywrap_tensorflow_internal.so",
                        "tensorflow/python/_pywrap_tensorflow_internal.pyd"},
       .buildFile = {"tensorflow/python/platform/build_info.py", "*is_cuda_build?[,:]False*",
                     "*is_cuda_build?[,:]True*"},
       .opensPinnedLibraries = true,
       .gpuBuild = "the build that pip install 'tensorflow[and-cuda]' gives",
       .hasGpuBuildForWindows = false},
      {.name = "onnxruntime",
       .packages = {"onnxruntime", "onnxruntime-gpu"},
       .signs = {"onnxruntime/capi"},
       .entries = {"onnxruntime/capi/onnxruntime_pybind11_state*.so",
                   "onnxruntime/capi/libonnxruntime_providers_shared.so"},
       .gpuLibraries = {"onnxruntime/capi/*onnxruntime_providers_cuda.*"},
       .opensPinnedLibraries = true,
       .optionalPart = "tensorrt",
       .gpuBuild = "onnxruntime-gpu in place of onnxruntime"},
      {.name = "CuPy",
       .packages = {"cupy", "cupy-cuda*", "cupy-core"},
       .signs = {"cupy/__init__.py"},
       .gpuLibraries = {"cupy/cuda/jitify*", "cupy_backends/cuda/libs/cublas.*so", "cupy/_core/core.*"},
       .preloading = {"cupy/_environment.py", "pathfinder"},
       .gpuBuild = "a build of CuPy for CUDA, such as cupy-cuda12x"}};
  return all;
}

bool isPartOf(const Framework& framework, std::string_view packageName) {
  std::string name = lowered(trimmed(packageName));
  std::ranges::replace(name, '_', '-');
  return std::ranges::any_of(framework.packages,
                             [&](const std::string& pattern) { return matchesPattern(pattern, name); });
}

std::vector<Path> filesMatching(const Texts& patterns, const PythonEnvironment& environment) {
  std::vector<Path> files;
  for (const Path& site : environment.sites) {
    for (const std::string& pattern : patterns) append(files, pathsMatching(site, pattern));
    if (!files.empty()) break;
  }
  return files;
}

}  // namespace cuquery
