#include "binary/kernel_info.hpp"

#include "binary/cubin.hpp"
#include "binary/ptx.hpp"
#include "binary/unpack.hpp"

namespace cuquery {

std::vector<KernelInfo> kernelsIn(const Image& image) {
  std::vector<KernelInfo> kernels;
  if (!image.isReadable()) return kernels;
  withUnpacked(image, [&](const Bytes& code) {
    std::string buffer;
    kernels = image.kind == CodeKind::cubin ? kernelsInCubin(code) : kernelsInPtx(code.view(buffer), image.target);
  });
  return kernels;
}

}  // namespace cuquery
