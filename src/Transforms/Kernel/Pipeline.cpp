// The passes that every backend starts with.

#include "Transforms/Common/Passes.h"
#include "Transforms/Emulation/Passes.h"
#include "Transforms/Kernel/Passes.h"

#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace gpurunner;

void gpurunner::populateKernelExpansions(OpPassManager &passes,
                                         const Target &target) {
  passes.addPass(memref::createExpandReallocPass());
  passes.addPass(createCheckAllocations({/*inKernel=*/true}));
  passes.addPass(createCheckArrivals());
  passes.addPass(createLowerKernelFunctions());
  passes.addPass(createExpandMessages());
  passes.addPass(createExpandWarpRegions({target}));
  passes.addPass(createExpandSubgroupOps({target}));
}
