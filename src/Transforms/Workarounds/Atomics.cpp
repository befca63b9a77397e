// Expands atomics to loops of relaxed compare-and-swap. Upstream does not lower
// products, emits invalid IR for 8-bit floats, and its own loop for
// generic_atomic_rmw supports neither floats nor control flow.
// Test: upstream/atomic-{product-not-converted,on-8-bit-float}.mlir
// Test: upstream/generic-atomic-{on-float,with-control-flow}.mlir

#include "IR/Emitter.h"
#include "Transforms/Workarounds/Passes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace gpurunner;

/// Applies `update` to one element, and returns the value that it replaced.
static Value buildCasLoop(Emitter &builder, Value memref, ValueRange indices,
                          function_ref<Value(Value)> update) {
  Value address = builder.elementAddress(memref, indices);
  Type element = cast<MemRefType>(memref.getType()).getElementType();
  Type bits = builder.getIntegerType(element.getIntOrFloatBitWidth());
  auto fromBits = [&](Value value) {
    return builder.make<arith::BitcastOp>(element, value);
  };
  // The guess may be stale or torn. Only the swap has to be atomic.
  Value guess = LLVM::LoadOp::create(builder, bits, address);
  auto loop = scf::WhileOp::create(builder, bits, guess);
  {
    OpBuilder::InsertionGuard guard(builder);
    Value expected =
        builder.createBlock(&loop.getBefore(), {}, bits, builder.getLoc())
            ->getArgument(0);
    Value desired = builder.bitsOf(update(fromBits(expected)));
    Value outcome = LLVM::AtomicCmpXchgOp::create(
        builder, address, expected, desired, LLVM::AtomicOrdering::monotonic,
        LLVM::AtomicOrdering::monotonic);
    Value seen = LLVM::ExtractValueOp::create(builder, outcome, 0);
    Value swapped = LLVM::ExtractValueOp::create(builder, outcome, 1);
    scf::ConditionOp::create(builder, Value(builder.wrap(swapped) ^ 1), seen);
    Block *again =
        builder.createBlock(&loop.getAfter(), {}, bits, builder.getLoc());
    scf::YieldOp::create(builder, again->getArguments());
  }
  return fromBits(loop.getResult(0));
}

static LogicalResult expandAtomics(ModuleOp module) {
  for (Operation *op :
       collect<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(module)) {
    Type type = op->getResult(0).getType();
    unsigned width = type.getIntOrFloatBitWidth();
    if (width < 8 || width > 64 || !llvm::isPowerOf2_32(width))
      return op->emitError() << "there are no atomics on " << type;
    Emitter builder(op);

    if (auto generic = dyn_cast<memref::GenericAtomicRMWOp>(op)) {
      auto update = [&](Value current) {
        Block &body = generic.getRegion().front();
        IRMapping mapping;
        mapping.map(generic.getCurrentValue(), current);
        for (Operation &inner : body.without_terminator())
          builder.clone(inner, mapping);
        return mapping.lookupOrDefault(body.getTerminator()->getOperand(0));
      };
      replace(op, buildCasLoop(builder, generic.getMemref(),
                               generic.getIndices(), update));
      continue;
    }

    auto atomic = cast<memref::AtomicRMWOp>(op);
    arith::AtomicRMWKind kind = atomic.getKind();
    bool isProduct = kind == arith::AtomicRMWKind::mulf ||
                     kind == arith::AtomicRMWKind::muli;
    bool isOnSmallFloat = isa<FloatType>(type) && width == 8 &&
                          kind != arith::AtomicRMWKind::assign;
    if (!isProduct && !isOnSmallFloat)
      continue;
    replace(op, buildCasLoop(builder, atomic.getMemref(), atomic.getIndices(),
                             [&](Value current) {
                               return arith::getReductionOp(
                                   kind, builder, builder.getLoc(), current,
                                   atomic.getValue());
                             }));
  }
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_EXPANDATOMICS
#include "Transforms/Workarounds/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ExpandAtomics, expandAtomics(getOperation()))
} // namespace gpurunner
