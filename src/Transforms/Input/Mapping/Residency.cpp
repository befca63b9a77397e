// Keeps data on the device between kernels. The runtime copies a host buffer
// back only when the host may observe it, so this removes such observers:
// buffers that only kernels use become device memory, and frees are deferred.

#include "IR/Conventions.h"
#include "Transforms/Input/Mapping/Mapping.h"
#include "Transforms/Input/Passes.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace gpurunner;

/// Copies each iteration's new buffer into the loop-carried one. A copy on the
/// device is cheaper than mirroring a new host buffer there.
static void reuseBuffers(scf::ForOp loop) {
  Operation *yield = loop.getBody()->getTerminator();
  auto isFresh = [&](Value value) {
    return value.getDefiningOp<memref::AllocOp>() &&
           value.getParentBlock() == loop.getBody() &&
           llvm::count(yield->getOperands(), value) == 1;
  };
  // Any other yielded buffer may alias the ones that would be reused.
  for (auto [argument, next] :
       llvm::zip(loop.getRegionIterArgs(), yield->getOperands()))
    if (isa<BaseMemRefType>(next.getType()) && next != argument &&
        !isFresh(next))
      return;

  for (auto [argument, next] :
       llvm::zip(loop.getRegionIterArgs(), yield->getOpOperands())) {
    Operation *free = findLocalFree(argument);
    if (!free || !isFresh(next.get()) ||
        !cast<MemRefType>(argument.getType()).hasStaticShape())
      continue;
    Emitter emit(yield);
    emit.setLoc(next.get().getLoc());
    memref::CopyOp::create(emit, next.get(), argument);
    memref::DeallocOp::create(emit, next.get());
    next.set(argument);
    free->erase();
  }
}

void mapping::reuseCarriedBuffers(Operation *function) {
  for (auto loop : collect<scf::ForOp>(function))
    if (!loop->getParentOfType<gpu::LaunchOp>())
      reuseBuffers(loop);
}

/// Whether the host does nothing with `buffer` but take views of it, and pass
/// it to `last`.
static bool isOnlyForKernels(Value buffer, Operation *last) {
  return llvm::all_of(buffer.getUsers(), [&](Operation *user) {
    if (user == last || isa<memref::DimOp>(user) ||
        user->getParentOfType<gpu::LaunchOp>())
      return true;
    return isa<memref::CastOp, memref::CollapseShapeOp, memref::ExpandShapeOp,
               memref::SubViewOp>(user) &&
           isOnlyForKernels(user->getResult(0), last);
  });
}

static bool canBeOnDevice(memref::AllocOp alloc, Operation *last) {
  MemRefType type = alloc.getType();
  return !alloc->hasOneUse() && type.getLayout().isIdentity() &&
         !type.getMemorySpace() && isOnlyForKernels(alloc, last);
}

/// Replaces `alloc` with a `gpu.alloc` before `place`.
static Value allocateOnDevice(memref::AllocOp alloc, Operation *place) {
  Emitter emit(alloc);
  emit.setInsertionPoint(place);
  Value buffer = gpu::AllocOp::create(emit, alloc.getType(), Type(),
                                      ValueRange(), alloc.getDynamicSizes(),
                                      ValueRange(), /*hostShared=*/false)
                     .getMemref();
  replace(alloc, buffer);
  return buffer;
}

/// Device allocation is slow, so this also hoists it out of loops if it can.
static void moveToDevice(memref::AllocOp alloc, Operation *free) {
  Operation *first = alloc, *last = free;
  while (auto loop = dyn_cast<scf::ForOp>(first->getParentOp())) {
    if (!llvm::all_of(alloc->getOperands(), [&](Value size) {
          return loop.isDefinedOutsideOfLoop(size);
        }))
      break;
    first = last = loop;
  }
  Emitter emit(free);
  emit.setInsertionPointAfter(last);
  gpu::DeallocOp::create(emit, Type(), ValueRange(),
                         allocateOnDevice(alloc, first));
  free->erase();
}

void mapping::keepOnDevice(Operation *function, bool defersFrees) {
  auto isOnHost = [](Operation *op) {
    return !op->getParentOfType<gpu::LaunchOp>();
  };
  for (auto alloc : collect<memref::AllocOp>(function)) {
    Operation *free = findLocalFree(alloc);
    if (isOnHost(alloc) && free && canBeOnDevice(alloc, free))
      moveToDevice(alloc, free);
  }
  for (Operation *op : collect<memref::DeallocOp>(function))
    if (defersFrees && isOnHost(op))
      op->setAttr(deferredAttrName, UnitAttr::get(op->getContext()));
}

void mapping::returnOnDevice(func::FuncOp function) {
  if (!function.getBody().hasOneBlock())
    return;
  Block &body = function.front();
  for (auto alloc : llvm::to_vector(body.getOps<memref::AllocOp>()))
    if (canBeOnDevice(alloc, body.getTerminator()))
      allocateOnDevice(alloc, alloc);
}
