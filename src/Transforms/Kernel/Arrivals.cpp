// Checks at run time that all threads of a block reach each `gpu.all_reduce`,
// which would otherwise read uninitialized partial results.

#include "IR/FindingEmitter.h"
#include "Transforms/Kernel/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace gpurunner;

/// Whether `value` is sure to be the same in all the threads of a block.
static bool isUniform(Value value, gpu::GPUFuncOp kernel, unsigned depth = 8) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return value.getParentBlock() == &kernel.front();
  if (isa<gpu::BlockIdOp, gpu::BlockDimOp, gpu::GridDimOp>(op))
    return true;
  return depth &&
         (isa<arith::ArithDialect>(op->getDialect()) ||
          isa<memref::DimOp>(op)) &&
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return isUniform(operand, kernel, depth - 1);
         });
}

/// Whether the threads of a block are sure to reach `op` all together.
static bool isReachedByAll(Operation *op) {
  auto kernel = op->getParentOfType<gpu::GPUFuncOp>();
  if (!kernel || !kernel.isKernel())
    return false;
  auto areUniform = [&](ValueRange values) {
    return llvm::all_of(values,
                        [&](Value one) { return isUniform(one, kernel); });
  };
  for (; op->getParentOp() != kernel; op = op->getParentOp()) {
    Operation *parent = op->getParentOp();
    auto loop = dyn_cast<scf::ForOp>(parent);
    if (loop ? !areUniform(
                   loop->getOperands().take_front(loop.getNumControlOperands()))
             : !isa<scf::IfOp>(parent) || !areUniform(parent->getOperands()))
      return false;
  }
  return op->getBlock()->isEntryBlock();
}

/// The reduction's own barriers order the next reset after this count is read.
static void countArrivals(gpu::AllReduceOp reduction, CheckContext where) {
  sanitizer::FindingEmitter emit(reduction, where);
  Value counter = emit.workgroupBuffer(ArrayRef<int64_t>(), emit.getI32Type());
  memref::StoreOp::create(emit, emit.i32(0), counter);
  gpu::BarrierOp::create(emit);
  memref::AtomicRMWOp::create(emit, arith::AtomicRMWKind::addi, emit.i32(1),
                              counter, ValueRange());
  gpu::BarrierOp::create(emit);

  Int present = emit.wrap(memref::LoadOp::create(emit, counter)).toIndex();
  Int wanted = emit.index(1);
  for (uint32_t axis = 0; axis < 3; ++axis)
    wanted = wanted * emit.make<gpu::BlockDimOp>(gpu::Dimension(axis));
  emit.failIf(present.ne(wanted),
              emit.begin("divergence") << "is reached by only " << present
                                       << " of the " << wanted << " threads",
              {});
}

static void checkArrivals(ModuleOp module, CheckContext where,
                          bool doubtsUniform) {
  for (auto reduction : collect<gpu::AllReduceOp>(module)) {
    if ((doubtsUniform || !reduction.getUniform()) &&
        !isReachedByAll(reduction))
      countArrivals(reduction, where);
    reduction.setUniform(true);
  }
}

namespace gpurunner {
#define GEN_PASS_DEF_CHECKARRIVALS
#include "Transforms/Kernel/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CheckArrivals,
                      checkArrivals(getOperation(),
                                    MessageTable(getOperation()).forChecks(),
                                    doubtsUniform))
} // namespace gpurunner
