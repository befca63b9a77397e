// The passes on LLVM IR that steer NVIDIA's assembler.

#include "Backends/NVPTX/LLVMPasses.h"
#include "LLVMTransforms/LoadLoops.h"
#include "cuda/PtxLog.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace gpurunner;

/// Lets an error of ptxas be traced to the op that wrote the line.
static void markInlinePtx(llvm::Module &module) {
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      if (!call || !call->isInlineAsm())
        continue;
      auto *ptx = cast<InlineAsm>(call->getCalledOperand());
      call->setCalledOperand(
          InlineAsm::get(ptx->getFunctionType(),
                         concat(ptx->getAsmString().str(), " ",
                                cuda::ptxSiteMarker, getSiteId(instruction)),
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
    // The assembler then leaves registers for all of the block's threads.
    function->addFnAttr("nvvm.maxntid",
                        concat(block[0], ",", block[1], ",", block[2]));
    // Without this, it holds loads back to save registers for more blocks.
    if (options.optLevel && !options.sanitize &&
        !function->hasFnAttribute("nvvm.minctasm") &&
        unrollStreamingLoops(*function))
      function->addFnAttr("nvvm.minctasm", "1");
  }
  return {};
}

/// A small block has room for the most registers that a thread can have, so the
/// assembler need not know its size. PTX that has no such bound is fit for the
/// driver's linker, and so for our cache of cubins.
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

ArrayRef<LLVMPass> gpurunner::getNVPTXPasses() {
  static constexpr LLVMPass passes[] = {
      {"nvptx-mark-inline-ptx", "Add its site to each piece of inline PTX",
       onModule<markInlinePtx>},
      {"nvptx-bound-blocks",
       "Tell the assembler the block size, and unroll streaming loops",
       boundBlocks},
      {"nvptx-drop-needless-bounds",
       "Drop the bounds that do not limit registers", dropNeedlessBounds},
  };
  return passes;
}
