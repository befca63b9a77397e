// Occupancy against the vendors' figures, and against CUDA's own calculator
// where a toolkit has it.

#include "Target/Occupancy.h"
#include "Target/Targets.h"

#include <gmock/gmock.h>

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

using namespace gpurunner;
using testing::ElementsAre;
using Limit = Occupancy::Limit;

static Occupancy occupy(const char *arch, int64_t threads, int64_t registers,
                        int64_t bytes = 0) {
  return findOccupancy(*findTarget(arch), {.registers = registers}, threads,
                       bytes)
      .value_or(Occupancy{.blocks = -1});
}

TEST(Occupancy, NamesWhatLimitsIt) {
  EXPECT_EQ(occupy("sm_90a", 256, 24).share, 1);
  EXPECT_THAT(occupy("sm_90a", 256, 24).limits, ElementsAre(Limit::Subgroups));
  EXPECT_EQ(occupy("sm_90a", 32, 24).share, 0.5);
  EXPECT_THAT(occupy("sm_90a", 32, 24).limits, ElementsAre(Limit::Blocks));
  EXPECT_EQ(occupy("sm_90a", 256, 33).share, 0.75);
  EXPECT_THAT(occupy("sm_90a", 256, 33).limits, ElementsAre(Limit::Registers));
  EXPECT_EQ(occupy("sm_90a", 1024, 65).blocks, 0);
  // The system's KiB leaves no room for a third block of 76.
  EXPECT_EQ(occupy("sm_90a", 128, 32, 75 << 10).blocks, 3);
  EXPECT_EQ(occupy("sm_90a", 128, 32, 76 << 10).blocks, 2);
  EXPECT_THAT(occupy("sm_90a", 128, 32, 76 << 10).limits,
              ElementsAre(Limit::WorkgroupMemory));
}

TEST(Occupancy, KnowsAMDsCores) {
  EXPECT_EQ(occupy("gfx942", 256, 64).share, 1);
  EXPECT_EQ(occupy("gfx942", 256, 65).blocks, 7);
  EXPECT_EQ(occupy("gfx942", 256, 512).blocks, 1);
  EXPECT_EQ(occupy("gfx942", 64, 32).blocks, 32);
  EXPECT_EQ(occupy("gfx942", 256, 32, 32 << 10).blocks, 2);
  EXPECT_EQ(occupy("gfx908", 256, 84).blocks, 3);
  EXPECT_EQ(occupy("gfx1100", 128, 96).share, 1);
  EXPECT_EQ(occupy("gfx1100", 128, 97).share, 0.75);
}

TEST(Occupancy, IsNotKnownOfOtherTargets) {
  EXPECT_EQ(occupy("cpu", 32, 32).blocks, -1);
  EXPECT_EQ(occupy("vulkan1.2", 32, 32).blocks, -1);
}

TEST(Occupancy, AgreesWithCudasCalculator) {
#if !__has_include(<cuda_occupancy.h>)
  GTEST_SKIP() << "needs the CUDA toolkit's headers";
#else
  for (int version : {75, 80, 86, 89, 90, 100, 120}) {
    std::string arch = concat("sm_", version);
    Target target = *findTarget(arch);
    CoreCapacity core = findCoreCapacity(target).value_or(CoreCapacity());
    cudaOccDeviceProp device;
    device.computeMajor = version / 10;
    device.computeMinor = version % 10;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = int(core.subgroups) * 32;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.warpSize = 32;
    device.numSms = 1;
    device.sharedMemPerBlock = 48 << 10;
    device.sharedMemPerBlockOptin = target.limits.workgroupBytes;
    device.sharedMemPerMultiprocessor = core.workgroupBytes;
    device.reservedSharedMemPerBlock = core.reservedBytes;

    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = target.limits.workgroupBytes;
    cudaOccDeviceState state;
    for (int threads : {1, 32, 33, 96, 128, 200, 384, 1024})
      for (int bytes : {0, 100, 4097, 20000, 48 << 10, 64 << 10})
        for (kernel.numRegs = 10; kernel.numRegs < 256; kernel.numRegs += 7) {
          cudaOccResult result;
          cudaOccError error = cudaOccMaxActiveBlocksPerMultiprocessor(
              &result, &device, &kernel, &state, threads, bytes);
          if (error == CUDA_OCC_ERROR_UNKNOWN_DEVICE)
            continue;
          ASSERT_EQ(error, CUDA_OCC_SUCCESS);
          ASSERT_EQ(occupy(arch.c_str(), threads, kernel.numRegs, bytes).blocks,
                    result.activeBlocksPerMultiprocessor)
              << arch << ", " << threads << " threads, " << kernel.numRegs
              << " registers, " << bytes << " bytes";
        }
  }
#endif
}
