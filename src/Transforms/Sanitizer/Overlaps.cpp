// Shows the runtime both ends of each copy that must not overlap. It runs
// before the lowering that makes copies of its own. Those of bufferization are
// checked too, but each is between disjoint buffers or onto itself.

#include "IR/BufferEmitter.h"
#include "IR/Sites.h"
#include "IR/Types.h"
#include "Transforms/Sanitizer/BoundsEmitter.h"
#include "Transforms/Sanitizer/Passes.h"
#include "contracts/SanitizerAbi.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::sanitizer;

namespace {
class OverlapCheck : BufferEmitter {
public:
  using BufferEmitter::BufferEmitter;
  void run(Operation *copy);

private:
  void checkMemRefs(Value to, Value from);
  void checkPointers(Value to, Value from, Value bytes);
  void check(ArrayRef<Value> buffers) {
    call(RuntimeCall::SanitizeUse,
         {storeStruct(buffers), i32(int(Use::Copy)), i32(getSiteId(getLoc()))});
  }
};
} // namespace

void OverlapCheck::checkMemRefs(Value to, Value from) {
  for (Value end : {to, from})
    if (!hasDescriptor(end) || !converter.convertType(end.getType()))
      return;
  SmallVector<Value> buffers;
  appendBuffer(buffers, to, /*isWritten=*/true);
  appendBuffer(buffers, from, /*isWritten=*/false);
  check(buffers);
}

void OverlapCheck::checkPointers(Value to, Value from, Value bytes) {
  SmallVector<Value> buffers;
  for (Value end : {to, from}) {
    Value base = make<LLVM::AddrSpaceCastOp>(getPointerType(), end);
    Value header =
        storeStruct({base, base, i64(0), wrap(bytes).toBits(64), i64(1)});
    appendBuffer(buffers, header, /*rank=*/i64(1), getI8Type(),
                 /*isWritten=*/buffers.empty());
  }
  check(buffers);
}

void OverlapCheck::run(Operation *copy) {
  llvm::TypeSwitch<Operation *>(copy)
      .Case([&](memref::CopyOp op) {
        checkMemRefs(op.getTarget(), op.getSource());
      })
      .Case([&](gpu::MemcpyOp op) { checkMemRefs(op.getDst(), op.getSrc()); })
      .Case([&](linalg::CopyOp op) {
        checkMemRefs(op.getOutputs().front(), op.getInputs().front());
      })
      .Case([&](LLVM::MemcpyOp op) {
        checkPointers(op.getDst(), op.getSrc(), op.getLen());
      })
      .Case([&](LLVM::MemcpyInlineOp op) {
        checkPointers(op.getDst(), op.getSrc(),
                      i64(op.getLen().getSExtValue()));
      });
}

static void checkOverlaps(ModuleOp module) {
  std::unique_ptr<LLVMTypeConverter> converter =
      createTypeConverter(module.getContext());
  for (Operation *copy : collect<memref::CopyOp, gpu::MemcpyOp, linalg::CopyOp,
                                 LLVM::MemcpyOp, LLVM::MemcpyInlineOp>(module))
    OverlapCheck(copy, *converter).run(copy);
}

namespace gpurunner {
#define GEN_PASS_DEF_SANITIZERCHECKOVERLAPS
#include "Transforms/Sanitizer/Passes.h.inc"
GPURUNNER_DEFINE_PASS(SanitizerCheckOverlaps, checkOverlaps(getOperation()))
} // namespace gpurunner
