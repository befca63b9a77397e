// The kernels of this folder in CUDA C++, line for line.

#include <cuda_fp16.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

constexpr int warpsInBlock = 8;

static __device__ float warpSum(float sum) {
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __shfl_xor_sync(~0u, sum, offset);
  return sum;
}

static __device__ float warpMax(float max) {
  for (int offset = 16; offset > 0; offset /= 2)
    max = fmaxf(max, __shfl_xor_sync(~0u, max, offset));
  return max;
}

// The kernels have the names of their MLIR peers, in a profile and in SASS.
extern "C" {

__global__ void elementwise(float a, const float *__restrict__ x,
                            const float *__restrict__ y, float *__restrict__ z,
                            int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    z[i] = a * x[i] + y[i];
}

__global__ void transpose(const float *__restrict__ in, float *__restrict__ out,
                          int rows, int columns) {
  __shared__ float tile[32][33];
  int tx = threadIdx.x, ty = threadIdx.y;
  int top = blockIdx.y * 32, left = blockIdx.x * 32;
  for (int step = 0; step < 32; step += 8) {
    int y = ty + step, i = top + y, j = left + tx;
    if (i < rows && j < columns)
      tile[y][tx] = in[i * columns + j];
  }
  __syncthreads();
  for (int step = 0; step < 32; step += 8) {
    int y = ty + step, i = top + tx, j = left + y;
    if (i < rows && j < columns)
      out[j * rows + i] = tile[tx][y];
  }
}

__global__ void stencil(const float *__restrict__ in, float *__restrict__ out,
                        int rows, int columns) {
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i + 1 < rows && j > 0 && j + 1 < columns) {
    int at = i * columns + j;
    float around =
        in[at - columns] + in[at + columns] + in[at - 1] + in[at + 1];
    out[at] = 0.6f * in[at] + 0.1f * around;
  }
}

__global__ void reduction(const float *__restrict__ x,
                          float *__restrict__ partials, int n) {
  __shared__ float sums[warpsInBlock];
  int stride = gridDim.x * blockDim.x;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
    sum += x[i];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0)
    sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x == 0) {
    float total = 0;
    for (int warp = 0; warp < warpsInBlock; ++warp)
      total += sums[warp];
    partials[blockIdx.x] = total;
  }
}

__global__ void softmax(const float *__restrict__ in, float *__restrict__ out,
                        int columns) {
  __shared__ float maxima[warpsInBlock], sums[warpsInBlock];
  int row = blockIdx.x, threads = blockDim.x;

  float max = -INFINITY;
  for (int j = threadIdx.x; j < columns; j += threads)
    max = fmaxf(max, in[row * columns + j]);
  max = warpMax(max);
  if (threadIdx.x % 32 == 0)
    maxima[threadIdx.x / 32] = max;
  __syncthreads();
  float rowMax = -INFINITY;
  for (int warp = 0; warp < warpsInBlock; ++warp)
    rowMax = fmaxf(rowMax, maxima[warp]);

  float sum = 0;
  for (int j = threadIdx.x; j < columns; j += threads)
    sum += expf(in[row * columns + j] - rowMax);
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0)
    sums[threadIdx.x / 32] = sum;
  __syncthreads();
  float rowSum = 0;
  for (int warp = 0; warp < warpsInBlock; ++warp)
    rowSum += sums[warp];

  for (int j = threadIdx.x; j < columns; j += threads)
    out[row * columns + j] = expf(in[row * columns + j] - rowMax) / rowSum;
}

__global__ void matmul_naive(const float *__restrict__ a,
                             const float *__restrict__ b, float *__restrict__ c,
                             int rows, int columns, int depth) {
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows && j < columns)
    for (int k = 0; k < depth; ++k)
      c[i * columns + j] += a[i * depth + k] * b[k * columns + j];
}

__global__ void matmul_tiled(const float *__restrict__ a,
                             const float *__restrict__ b, float *__restrict__ c,
                             int rows, int columns, int depth) {
  __shared__ float aTile[16][16], bTile[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int i = blockIdx.y * blockDim.y + ty;
  int j = blockIdx.x * blockDim.x + tx;
  float sum = 0;
  for (int start = 0; start < depth; start += 16) {
    int aK = start + tx, bK = start + ty;
    aTile[ty][tx] = i < rows && aK < depth ? a[i * depth + aK] : 0;
    bTile[ty][tx] = bK < depth && j < columns ? b[bK * columns + j] : 0;
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += aTile[ty][k] * bTile[k][tx];
    __syncthreads();
  }
  if (i < rows && j < columns)
    c[i * columns + j] = sum;
}

__global__ void matmul_tensor_core(const half *__restrict__ a,
                                   const half *__restrict__ b,
                                   float *__restrict__ c, int n) {
  int top = (blockIdx.y * blockDim.y + threadIdx.y) * 32;
  int left = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 32;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> as[2];
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> bs[2];
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[2][2];
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j)
      wmma::fill_fragment(sums[i][j], 0.0f);
  for (int k = 0; k < n; k += 16) {
    for (int i = 0; i < 2; ++i)
      wmma::load_matrix_sync(as[i], &a[(top + 16 * i) * n + k], n);
    for (int j = 0; j < 2; ++j)
      wmma::load_matrix_sync(bs[j], &b[k * n + left + 16 * j], n);
    for (int i = 0; i < 2; ++i)
      for (int j = 0; j < 2; ++j)
        wmma::mma_sync(sums[i][j], as[i], bs[j], sums[i][j]);
  }
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j)
      wmma::store_matrix_sync(&c[(top + 16 * i) * n + left + 16 * j],
                              sums[i][j], n, wmma::mem_row_major);
}

__global__ void gelu(const float *__restrict__ in, float *__restrict__ out,
                     int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float x = in[i];
    out[i] = 0.5f * x * (1 + tanhf(x * (0.7978846f + 0.0356774f * (x * x))));
  }
}

__global__ void convolution(const float *__restrict__ in,
                            const float *__restrict__ filter,
                            float *__restrict__ out, int rows, int columns) {
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows && j < columns) {
    float sum = 0;
    for (int u = 0; u < 3; ++u)
      for (int v = 0; v < 3; ++v)
        sum += in[(i + u) * (columns + 2) + j + v] * filter[u * 3 + v];
    out[i * columns + j] = sum;
  }
}

__global__ void rms_norm(const float *__restrict__ in,
                         const float *__restrict__ gains,
                         float *__restrict__ out, int rows, int columns) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows) {
    float sum = 0;
    for (int j = threadIdx.x; j < columns; j += 32)
      sum += in[row * columns + j] * in[row * columns + j];
    float scale = rsqrtf(warpSum(sum) / columns);
    for (int j = threadIdx.x; j < columns; j += 32)
      out[row * columns + j] = in[row * columns + j] * scale * gains[j];
  }
}

__global__ void int4_matvec(const char *__restrict__ w,
                            const half *__restrict__ x, float *__restrict__ y,
                            int rows, int bytes) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows) {
    float sum = 0;
    for (int byte = threadIdx.x * 16; byte < bytes; byte += 512) {
      int4 packed = *reinterpret_cast<const int4 *>(&w[row * bytes + byte]);
      int words[] = {packed.x, packed.y, packed.z, packed.w};
      for (int word = 0; word < 4; ++word) {
        int4 bits = *reinterpret_cast<const int4 *>(&x[2 * byte + 8 * word]);
        const half *values = reinterpret_cast<const half *>(&bits);
        for (int k = 0; k < 8; ++k)
          sum += float(words[word] << (28 - 4 * k) >> 28) * float(values[k]);
      }
    }
    sum = warpSum(sum);
    if (threadIdx.x == 0)
      y[row] = sum;
  }
}

__global__ void max_pool(const float *__restrict__ in, float *__restrict__ out,
                         int rows, int columns) {
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows && j < columns) {
    int width = 2 * columns, at = 2 * i * width + 2 * j;
    out[i * columns + j] = fmaxf(fmaxf(in[at], in[at + 1]),
                                 fmaxf(in[at + width], in[at + width + 1]));
  }
}

__global__ void scale_and_shift(const half *__restrict__ in,
                                const float *__restrict__ scales,
                                const float *__restrict__ shifts,
                                float *__restrict__ out, int pixels) {
  int channel = blockIdx.y, pixel = blockIdx.x * blockDim.x + threadIdx.x;
  if (pixel < pixels) {
    int at = channel * pixels + pixel;
    out[at] = fmaxf(float(in[at]) * scales[channel] + shifts[channel], 0);
  }
}

__global__ void scan(const float *__restrict__ in, float *__restrict__ out) {
  __shared__ float totals[warpsInBlock];
  int at = blockIdx.x * 256 + threadIdx.x;
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  float sum = in[at];
  for (int distance = 1; distance < 32; distance *= 2) {
    float other = __shfl_up_sync(~0u, sum, distance);
    sum = lane >= distance ? sum + other : sum;
  }
  if (lane == 31)
    totals[warp] = sum;
  __syncthreads();
  for (int w = 0; w < warpsInBlock; ++w) {
    float total = totals[w];
    sum = w < warp ? sum + total : sum;
  }
  out[at] = sum;
}

__global__ void n_body(const float *__restrict__ bodies,
                       float *__restrict__ potentials, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float sum = 0;
    for (int j = 0; j < n; ++j) {
      float squares = 0.25f;
      for (int axis = 0; axis < 3; ++axis) {
        float difference = bodies[4 * j + axis] - bodies[4 * i + axis];
        squares += difference * difference;
      }
      sum += bodies[4 * j + 3] * rsqrtf(squares);
    }
    potentials[i] = sum;
  }
}

__global__ void swiglu(const float *__restrict__ in, float *__restrict__ out,
                       int columns) {
  int row = blockIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < columns) {
    float gate = in[2 * row * columns + j];
    float value = in[(2 * row + 1) * columns + j];
    out[row * columns + j] = gate / (1 + expf(-gate)) * value;
  }
}

__global__ void upsample(const float *__restrict__ small,
                         const float *__restrict__ skip,
                         float *__restrict__ out, int rows, int columns) {
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows && j < columns)
    out[i * columns + j] =
        small[(i >> 1) * (columns >> 1) + (j >> 1)] + skip[i * columns + j];
}

__global__ void column_sums(const float *__restrict__ in,
                            float *__restrict__ sums, int rows, int columns) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < columns) {
    float sum = 0;
    for (int i = 0; i < rows; ++i)
      sum += in[i * columns + j];
    sums[j] = sum;
  }
}

__global__ void lookup(const unsigned char *__restrict__ tokens,
                       const float *__restrict__ table, float *__restrict__ out,
                       int columns) {
  int row = blockIdx.x, token = tokens[row];
  for (int j = threadIdx.x; j < columns; j += blockDim.x)
    out[row * columns + j] = table[token * columns + j];
}

__global__ void matvec(const float *__restrict__ a, const float *__restrict__ x,
                       float *__restrict__ y, int rows, int columns) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows) {
    float sum = 0;
    for (int j = threadIdx.x; j < columns; j += 32)
      sum += a[row * columns + j] * x[j];
    sum = warpSum(sum);
    if (threadIdx.x == 0)
      y[row] = sum;
  }
}

} // extern "C"
