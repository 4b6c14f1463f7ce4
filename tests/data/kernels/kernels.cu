// Each kernel is here for one thing that a reader of cubins can get wrong.
__constant__ int palette[77];

extern "C" __global__ void scale(float* values, float factor) { values[threadIdx.x] *= factor; }

extern "C" __global__ void recolor(int* pixels) { pixels[threadIdx.x] = palette[pixels[threadIdx.x]]; }

// Static shared memory: the section is 1 KiB larger from sm_90 on.
extern "C" __global__ void transpose(int* matrix) {
  __shared__ int block[64][65];
  block[threadIdx.y][threadIdx.x] = matrix[threadIdx.y * 64 + threadIdx.x];
  __syncthreads();
  matrix[threadIdx.y * 64 + threadIdx.x] = block[threadIdx.x][threadIdx.y];
}

// Only dynamic shared memory: the section holds nothing but the reserve.
extern "C" __global__ void rotate(int* values) {
  extern __shared__ int ring[];
  ring[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = ring[(threadIdx.x + 1) % blockDim.x];
}

extern "C" __global__ void histogram(const unsigned char* bytes, int count, int* result) {
  int bins[96] = {};
#pragma unroll 1
  for (int i = 0; i < count; ++i) ++bins[bytes[i] % 96];
  *result = bins[count % 96];
}

__device__ __noinline__ int treeSum(const int* nodes, int node) {
  return nodes[node] == 0 ? 0 : nodes[node] + treeSum(nodes, 2 * node) * treeSum(nodes, 2 * node + 1);
}

extern "C" __global__ void recursive(int* nodes) { *nodes = treeSum(nodes, 1); }

extern "C" __global__ void __launch_bounds__(320) capped(int* values) { ++values[threadIdx.x]; }

extern "C" __global__ void manyBarriers(int* values) {
  asm volatile("bar.sync 11;");
  --values[threadIdx.x];
}

namespace filters {

template <int Taps>
__global__ void convolve(double* signal, int steps) {
  double window[Taps];
#pragma unroll
  for (int i = 0; i < Taps; ++i) window[i] = signal[threadIdx.x + 32 * i];
#pragma unroll 1
  while (steps-- > 0) {
#pragma unroll
    for (int i = 0; i < Taps; ++i) window[i] += window[(i + 7) % Taps];
  }
#pragma unroll
  for (int i = 0; i < Taps; ++i) signal[threadIdx.x + 32 * i] = window[i];
}

template __global__ void convolve<40>(double*, int);

}  // namespace filters

#if __CUDA_ARCH__ >= 900
extern "C" __global__ void __cluster_dims__(4, 1, 2) inCluster(int* values) { values[blockIdx.x] = 0; }
#endif
