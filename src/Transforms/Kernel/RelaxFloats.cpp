// Sets fast-math flags for `--fp-contract` and `--fast-math`. As in nvcc,
// `ninf` and `nnan` are never set: a softmax, for one, starts from -infinity.

#include "Transforms/Kernel/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

template <typename Attr, typename Flags, typename Interface>
static void addFlags(Interface op, Attr own, StringRef name, bool isFast) {
  Flags flags = own ? own.getValue() | Flags::contract : Flags::contract;
  if (isFast)
    flags = flags | Flags::reassoc | Flags::nsz | Flags::arcp | Flags::afn;
  op->setAttr(name, Attr::get(op->getContext(), flags));
}

static void relaxFloats(ModuleOp module, bool isFast) {
  module.walk([&](Operation *op) {
    if (auto one = dyn_cast<arith::ArithFastMathInterface>(op))
      addFlags<arith::FastMathFlagsAttr, arith::FastMathFlags>(
          one, one.getFastMathFlagsAttr(), one.getFastMathAttrName(), isFast);
    else if (isa<LLVM::FAddOp, LLVM::FSubOp, LLVM::FMulOp, LLVM::FDivOp>(op))
      if (auto one = dyn_cast<LLVM::FastmathFlagsInterface>(op))
        addFlags<LLVM::FastmathFlagsAttr, LLVM::FastmathFlags>(
            one, one.getFastmathAttr(), one.getFastmathAttrName(), isFast);
  });
}

namespace gpurunner {
#define GEN_PASS_DEF_RELAXFLOATS
#include "Transforms/Kernel/Passes.h.inc"
GPURUNNER_DEFINE_PASS(RelaxFloats, relaxFloats(getOperation(), isFast))
} // namespace gpurunner
