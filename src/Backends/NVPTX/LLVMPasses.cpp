// The LLVM IR passes that annotate kernels for ptxas.

#include "Backends/NVPTX/LLVMPasses.h"
#include "Backends/NVPTX/Addresses.h"
#include "Backends/NVPTX/Dequantize.h"
#include "Backends/NVPTX/Prefetch.h"
#include "LLVMTransforms/KernelModule.h"
#include "LLVMTransforms/LoadLoops.h"
#include "cuda/PtxLog.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace gpurunner;

/// Appends its site to inline PTX, so that ptxas errors can be located.
static void markInlinePtx(llvm::Module &module) {
  for (Function &function : module) {
    for (CallInst *call : collectAll<CallInst>(function)) {
      if (!call->isInlineAsm())
        continue;
      auto *ptx = cast<InlineAsm>(call->getCalledOperand());
      call->setCalledOperand(
          InlineAsm::get(ptx->getFunctionType(),
                         concat(ptx->getAsmString().str(), " ",
                                cuda::ptxSiteMarker, getSiteId(*call)),
                         ptx->getConstraintString(), ptx->hasSideEffects()));
    }
  }
}

static Status boundBlocks(llvm::Module &module, PassContext &context) {
  const KernelOptions &options = context.options;
  for (auto [function, kernel] :
       zip_equal(context.getKernels(module), context.image.kernels)) {
    const Dim3 &block = kernel.requiredBlock;
    if (block == Dim3{} || function->hasFnAttribute("nvvm.reqntid"))
      continue;
    // ptxas then limits registers so that the whole block fits.
    function->addFnAttr("nvvm.maxntid",
                        concat(block[0], ",", block[1], ",", block[2]));
    // Otherwise ptxas delays loads, to save registers for higher occupancy.
    if (options.optLevel && !options.sanitize &&
        !function->hasFnAttribute("nvvm.minctasm") &&
        unrollStreamingLoops(*function, context.getGrid(kernel), block))
      function->addFnAttr("nvvm.minctasm", "1");
  }
  return {};
}

/// Drops `maxntid` where the block fits even at the maximum registers per
/// thread. PTX without it can go through the driver's linker, and so into our
/// cubin cache.
static Status dropNeedlessBounds(llvm::Module &module, PassContext &context) {
  constexpr int64_t registersPerBlock = 65536, registersPerThread = 256;
  for (const KernelInfo &kernel : context.image.kernels) {
    Function &function = *module.getFunction(kernel.symbol);
    if (kernel.requiredBlock != Dim3{} &&
        volume(kernel.requiredBlock) <=
            registersPerBlock / registersPerThread &&
        !function.hasFnAttribute("nvvm.minctasm"))
      function.removeFnAttr("nvvm.maxntid");
  }
  return {};
}

/// Only for Hopper, where the distance and the gain have been measured.
static Status addPrefetches(llvm::Module &module, PassContext &context) {
  if (!context.target.arch.starts_with("sm_90"))
    return {};
  for (const KernelInfo &kernel : context.image.kernels)
    if (auto facts = context.facts.find(kernel.name);
        facts != context.facts.end() && kernel.requiredBlock != Dim3{})
      prefetchForLaterBlocks(*module.getFunction(kernel.symbol),
                             facts->second.grid, kernel.requiredBlock);
  return {};
}

ArrayRef<LLVMPass> gpurunner::getNVPTXPasses() {
  static constexpr LLVMPass passes[] = {
      {"nvptx-mark-inline-ptx", "Add its site to each piece of inline PTX",
       onModule<markInlinePtx>},
      {"nvptx-bound-blocks",
       "Tell the assembler the block size, and unroll streaming loops",
       boundBlocks},
      {"nvptx-drop-needless-bounds",
       "Drop the bounds that do not limit registers", dropNeedlessBounds},
      {"nvptx-prefetch", "Prefetch what later blocks of a large grid will load",
       addPrefetches},
      {"nvptx-factor-addresses", "Multiply by dynamic strides in one step",
       onKernels<factorAddresses>},
      {"nvptx-dequantize", "Convert packed integers to floats without cvt",
       onFunctions<convertPackedIntegers>},
  };
  return passes;
}
