#include <cstdio>

__global__ void hello() {
#ifdef __CUDA_ARCH__
  printf("Hello from code for %d\n", __CUDA_ARCH__ / 10);
#endif
}

int main() {
  hello<<<1, 1>>>();
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
