// Compares the runtime's declarations of the CUDA driver's ABI with cuda.h.

#include "Signatures.h"
#include "contracts/Device.h"
#include "cuda/Api.h"

#include <gtest/gtest.h>

using namespace gpurunner;

#if __has_include(<cuda.h>)
#include <cuda.h>

TEST(CudaAbi, EntryPoints) {
#define GPURUNNER_CUDA_ENTRY(member, symbol, ...)                              \
  EXPECT_EQ(describeFunction(cuda::Api().member.function),                     \
            describeFunction(static_cast<decltype(&::symbol)>(nullptr)))       \
      << #symbol;
#include "cuda/EntryPoints.def"
}

#define SPELL(name) #name
// Drivers before CUDA 12.8 have only its first version.
#undef cuEventElapsedTime

/// cuda.h renames a function to its current version with a macro.
TEST(CudaAbi, SymbolsAreCurrent) {
#define GPURUNNER_CUDA_ENTRY(member, symbol, ...)                              \
  EXPECT_STREQ(#symbol, SPELL(symbol));
#include "cuda/EntryPoints.def"
}

TEST(CudaAbi, Constants) {
#define GPURUNNER_CUDA_CONSTANT(name, theirName, value)                        \
  EXPECT_EQ(cuda::name, int(theirName)) << #theirName;
#include "cuda/Constants.def"
}

#define EXPECT_SAME_FIELD(Ours, ours, Theirs, theirs)                          \
  EXPECT_EQ(std::pair(offsetof(cuda::Ours, ours),                              \
                      sizeof(decltype(std::declval<cuda::Ours>().ours))),      \
            std::pair(offsetof(Theirs, theirs),                                \
                      sizeof(decltype(std::declval<Theirs>().theirs))))

TEST(CudaAbi, Memcpy2D) {
  EXPECT_EQ(sizeof(cuda::Memcpy2D), sizeof(CUDA_MEMCPY2D));
#define EXPECT_SAME_SIDE(ours, theirs)                                         \
  EXPECT_SAME_FIELD(Memcpy2D, ours.xBytes, CUDA_MEMCPY2D, theirs##XInBytes);   \
  EXPECT_SAME_FIELD(Memcpy2D, ours.y, CUDA_MEMCPY2D, theirs##Y);               \
  EXPECT_SAME_FIELD(Memcpy2D, ours.memoryType, CUDA_MEMCPY2D,                  \
                    theirs##MemoryType);                                       \
  EXPECT_SAME_FIELD(Memcpy2D, ours.host, CUDA_MEMCPY2D, theirs##Host);         \
  EXPECT_SAME_FIELD(Memcpy2D, ours.device, CUDA_MEMCPY2D, theirs##Device);     \
  EXPECT_SAME_FIELD(Memcpy2D, ours.array, CUDA_MEMCPY2D, theirs##Array);       \
  EXPECT_SAME_FIELD(Memcpy2D, ours.pitch, CUDA_MEMCPY2D, theirs##Pitch)
  EXPECT_SAME_SIDE(from, src);
  EXPECT_SAME_SIDE(to, dst);
  EXPECT_SAME_FIELD(Memcpy2D, widthBytes, CUDA_MEMCPY2D, WidthInBytes);
  EXPECT_SAME_FIELD(Memcpy2D, height, CUDA_MEMCPY2D, Height);
}

TEST(CudaAbi, LaunchAttribute) {
  EXPECT_EQ(sizeof(cuda::LaunchAttribute), sizeof(CUlaunchAttribute));
  EXPECT_SAME_FIELD(LaunchAttribute, id, CUlaunchAttribute, id);
  EXPECT_SAME_FIELD(LaunchAttribute, value, CUlaunchAttribute, value);
  EXPECT_SAME_FIELD(LaunchAttribute, value[2], CUlaunchAttribute,
                    value.clusterDim.z);
}

TEST(CudaAbi, LaunchConfig) {
  EXPECT_EQ(sizeof(cuda::LaunchConfig), sizeof(CUlaunchConfig));
  EXPECT_SAME_FIELD(LaunchConfig, grid[0], CUlaunchConfig, gridDimX);
  EXPECT_SAME_FIELD(LaunchConfig, grid[2], CUlaunchConfig, gridDimZ);
  EXPECT_SAME_FIELD(LaunchConfig, block[0], CUlaunchConfig, blockDimX);
  EXPECT_SAME_FIELD(LaunchConfig, block[2], CUlaunchConfig, blockDimZ);
  EXPECT_SAME_FIELD(LaunchConfig, sharedBytes, CUlaunchConfig, sharedMemBytes);
  EXPECT_SAME_FIELD(LaunchConfig, stream, CUlaunchConfig, hStream);
  EXPECT_SAME_FIELD(LaunchConfig, attributes, CUlaunchConfig, attrs);
  EXPECT_SAME_FIELD(LaunchConfig, numAttributes, CUlaunchConfig, numAttrs);
}

TEST(CudaAbi, KernelNode) {
  using Theirs = CUDA_KERNEL_NODE_PARAMS;
  EXPECT_EQ(sizeof(cuda::KernelNode), sizeof(Theirs));
  EXPECT_SAME_FIELD(KernelNode, function, Theirs, func);
  EXPECT_SAME_FIELD(KernelNode, grid[0], Theirs, gridDimX);
  EXPECT_SAME_FIELD(KernelNode, block[2], Theirs, blockDimZ);
  EXPECT_SAME_FIELD(KernelNode, sharedBytes, Theirs, sharedMemBytes);
  EXPECT_SAME_FIELD(KernelNode, pointers, Theirs, kernelParams);
  EXPECT_SAME_FIELD(KernelNode, extra, Theirs, extra);
}

TEST(CudaAbi, TensorMap) {
  EXPECT_EQ(TensorMapSpec::encodedBytes, sizeof(CUtensorMap));
}

#else

TEST(CudaAbi, MatchesTheToolkit) { GTEST_SKIP() << "there is no cuda.h here"; }

#endif
