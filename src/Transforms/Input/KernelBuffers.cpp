// Heap-to-stack promotion in kernels, where transform scripts and bufferization
// leave `memref.alloc`s. Workgroup allocations become static buffers.

#include "IR/Emitter.h"
#include "IR/Escapes.h"
#include "IR/PrivateMemory.h"
#include "IR/Types.h"
#include "Transforms/Input/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace gpurunner;

static constexpr int64_t maxStackElements = 4096;

Operation *gpurunner::findLocalFree(Value buffer) {
  for (Operation *user : buffer.getUsers())
    if (isa<memref::DeallocOp>(user) &&
        user->getBlock() == buffer.getParentBlock())
      return user;
  return nullptr;
}

bool gpurunner::fitsOnStack(Operation *op) {
  Value buffer = op->getResult(0);
  auto type = cast<MemRefType>(buffer.getType());
  return op->getNumOperands() == 0 && !isWorkgroupMemory(type) &&
         type.getNumElements() <= maxStackElements &&
         (isa<memref::AllocaOp>(op) || findLocalFree(buffer));
}

/// The body of the launch or the device function that `op` is in, or null.
static Region *findDeviceBody(Operation *op) {
  if (auto launch = op->getParentOfType<gpu::LaunchOp>())
    return &launch.getBody();
  if (op->getParentOfType<gpu::GPUModuleOp>())
    return &op->getParentOfType<FunctionOpInterface>().getFunctionBody();
  return nullptr;
}

static LogicalResult placeKernelBuffers(ModuleOp module) {
  SymbolTableCollection symbols;
  for (Operation *op : collect<memref::AllocOp, memref::AllocaOp>(module)) {
    Region *body = findDeviceBody(op);
    Value buffer = op->getResult(0);
    auto type = cast<MemRefType>(buffer.getType());
    bool isShared = isWorkgroupMemory(type) && op->getNumOperands() == 0;
    if (!body || !(isShared || (isa<memref::AllocOp>(op) && fitsOnStack(op))))
      continue;
    if (failed(checkWorkgroupReuse(op, *body, symbols)))
      return failure();
    for (Operation *user : llvm::to_vector(buffer.getUsers()))
      if (isa<memref::DeallocOp>(user))
        user->erase();

    // In a loop, the stack would grow with each iteration.
    Emitter emit(op);
    emit.setInsertionPointToStart(&body->front());
    auto alignment = op->getAttrOfType<IntegerAttr>("alignment");
    if (isShared) {
      replace(op, emit.workgroupBuffer(type, alignment));
      continue;
    }
    auto promoted = memref::AllocaOp::create(emit, type, alignment);
    promoted->setAttr(promotedAttrName, emit.getUnitAttr());
    replace(op, promoted.getResult());
  }
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_PLACEKERNELBUFFERS
#include "Transforms/Input/Passes.h.inc"
GPURUNNER_DEFINE_PASS(PlaceKernelBuffers, placeKernelBuffers(getOperation()))
} // namespace gpurunner
