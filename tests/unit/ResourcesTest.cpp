// Registers, spills and occupancy, from LLVM's backend and from ptxas.

#include "Tools/Analyze/Resources.h"
#include "Cache/Cache.h"
#include "Target/Targets.h"

#include <gmock/gmock.h>

using namespace gpurunner;
using namespace gpurunner::analysis;
using namespace testing;

/// With 1024 threads, `spills` has too few registers for what it holds.
static constexpr const char *program = R"(gpu.module @kernels {
  gpu.func @spills(%a: memref<?x160xf32>) kernel
      attributes {known_block_size = array<i32: 1024, 1, 1>} {
    %c0 = arith.constant 0 : index
    %i = gpu.thread_id x
    %row = vector.load %a[%i, %c0] : memref<?x160xf32>, vector<160xf32>
    gpu.barrier
    vector.store %row, %a[%c0, %i] : memref<?x160xf32>, vector<160xf32>
    gpu.return
  }
  gpu.func @"an array"(%a: memref<?xindex>)
      workgroup(%tile: memref<5000xindex, #gpu.address_space<workgroup>>)
      private(%own: memref<300xindex, #gpu.address_space<private>>) kernel {
    %i = gpu.thread_id x
    %j = memref.load %a[%i] : memref<?xindex>
    memref.store %i, %own[%j] : memref<300xindex, #gpu.address_space<private>>
    memref.store %i, %tile[%j] : memref<5000xindex, #gpu.address_space<workgroup>>
    gpu.barrier
    %k = memref.load %tile[%i] : memref<5000xindex, #gpu.address_space<workgroup>>
    %l = memref.load %own[%k] : memref<300xindex, #gpu.address_space<private>>
    memref.store %l, %a[%i] : memref<?xindex>
    gpu.return
  }
})";

static ResourceTable measure(const char *arch, std::string cudaPath = "") {
  Cache noCache("");
  CompileOptions options{.entry = ""};
  options.kernels.nvptx.cudaPath = std::move(cudaPath);
  return {Source::fromText(program, "test.mlir"), options, *findTarget(arch),
          noCache};
}

static Resources find(const ResourceTable &table, const char *kernel,
                      int64_t threads) {
  return table
      .find("kernels", kernel, /*isFast=*/false, {.block = {threads, 1, 1}})
      .value_or(Resources());
}

static void check(const ResourceTable &table, int64_t registers,
                  int64_t tiles) {
  Resources spills = find(table, "spills", 1024);
  EXPECT_EQ(spills.usage.registers, registers);
  EXPECT_GE(spills.usage.spillBytes, (160 - registers) * 4);
  EXPECT_EQ(spills.usage.arrayBytes, 0);
  EXPECT_THAT(spills.usage.spillLines, Each(AllOf(Ge(6u), Le(8u))));
  EXPECT_THAT(spills.usage.spillLines, Not(IsEmpty()));
  EXPECT_THAT(
      spills.describe(),
      ElementsAre(EndsWith("50%, 1 block a core, limited by registers."),
                  StartsWith("It spills")));

  Resources array = find(table, "an array", 128);
  EXPECT_EQ(array.usage.spillBytes, 0);
  EXPECT_THAT(array.usage.arrayBytes, AllOf(Ge(2400), Le(2416)));
  EXPECT_EQ(array.usage.staticWorkgroupBytes, 40000);
  EXPECT_EQ(array.toJson().getInteger("blocks_per_core"), tiles);
  EXPECT_THAT(array.describe(),
              ElementsAre(EndsWith("limited by workgroup memory."),
                          HasSubstr("bytes of arrays")));
}

TEST(Resources, ComeFromLLVMForAMD) {
  check(measure("gfx942"), /*registers=*/128, /*tiles=*/1);
}

TEST(Resources, ComeFromTheAssemblerForNVIDIA) {
  ResourceTable table = measure("sm_90a");
  if (Value(table.getProblem(), Optional(HasSubstr("needs ptxas"))))
    GTEST_SKIP() << "needs ptxas";
  check(table, /*registers=*/64, /*tiles=*/5);
}

TEST(Resources, AreNotKnownWithoutTheAssembler) {
  ResourceTable table = measure("sm_90a", "/absent");
  EXPECT_THAT(table.getProblem(), Optional(HasSubstr("needs ptxas")));
  EXPECT_FALSE(table.find("kernels", "spills", /*isFast=*/false, {}));
}
