// Inserts calls that tell the sanitizer's runtime what LLVM IR no longer shows:
// buffers with their shapes, and which atomics have release semantics.

#include "IR/BufferEmitter.h"
#include "IR/Conventions.h"
#include "IR/Sites.h"
#include "IR/Types.h"
#include "Transforms/Sanitizer/BoundsEmitter.h"
#include "Transforms/Sanitizer/Passes.h"
#include "contracts/SanitizerAbi.h"
#include "loader/Symbols.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::sanitizer;

namespace {
class Tracker : BufferEmitter {
public:
  Tracker(Operation *op, const LLVMTypeConverter &converter, CheckContext where)
      : BufferEmitter(op, converter), op(op), where(where) {}
  void run();

private:
  void declare(Value memref, Storage storage);
  void use(Value memref, Use use);
  void track(func::CallOp call);
  void track(memref::DeallocOp dealloc);
  void track(memref::CopyOp copy);
  void fenceIfReleasing(LLVM::AtomicOrdering ordering,
                        std::optional<StringRef> scope);
  Value getSite(Operation *owner) { return i32(getSiteId(owner->getLoc())); }

  Operation *op;
  CheckContext where;
};
} // namespace

static bool isInWorkgroup(Value memref) {
  auto type = dyn_cast<MemRefType>(memref.getType());
  return type && isWorkgroupMemory(type);
}

void Tracker::declare(Value memref, Storage storage) {
  if (!where.isHost() && isInWorkgroup(memref))
    storage = Storage::Workgroup;
  // Private memory is left to sanitizer-mark-private-buffers.
  if (!hasDescriptor(memref) || (!where.isHost() && storage == Storage::Stack))
    return;
  setInsertionPointAfterValue(memref);
  Operation *allocation = findAllocation(memref);
  if (!where.isHost())
    memref = spanDynamicMemory(*this, memref);
  call(RuntimeCall::SanitizeDeclare, {storeBuffer(memref), i32(int(storage)),
                                      getSite(allocation ? allocation : op)});
}

void Tracker::use(Value memref, Use use) {
  if (hasDescriptor(memref))
    call(RuntimeCall::SanitizeUse,
         {storeBuffer(memref), i32(int(use)), getSite(op)});
}

void Tracker::track(func::CallOp call) {
  auto callee = dyn_cast_or_null<FunctionOpInterface>(call.resolveCallable());
  if (!callee || !callee.isExternal())
    return;
  CallFlags flags = getCallFlags(call.getCallee());
  bool reads = flags & ReadsElements, writes = flags & WritesElements;
  if ((flags & UsesDevice) || ((flags & NoCapture) && !reads && !writes))
    return;
  for (Value operand : call.getOperands())
    use(operand, reads == writes ? Use::Unknown
                 : reads         ? Use::Read
                                 : Use::Write);
}

void Tracker::track(memref::DeallocOp dealloc) {
  Value memref = dealloc.getMemref();
  if (!hasDescriptor(memref) || (!where.isHost() && isInWorkgroup(memref)))
    return;
  Value isTakenOver =
      call(RuntimeCall::SanitizeDealloc, {storeBuffer(memref), getSite(op)});
  when(wrap(isTakenOver).eq(0),
       [&] { op->moveBefore(getInsertionBlock(), getInsertionPoint()); });
}

/// The runtime performs the copy, since loads would be reported for reading
/// uninitialized elements.
void Tracker::track(memref::CopyOp copy) {
  if (!llvm::all_of(copy->getOperands(), hasDescriptor))
    return;
  call(RuntimeCall::SanitizeCopyBuffer,
       {storeBuffer(copy.getTarget()), storeBuffer(copy.getSource()),
        getSite(op)});
  copy.erase();
}

/// In LLVM IR even `memref.atomic_rmw` releases, though on a GPU it does not.
void Tracker::fenceIfReleasing(LLVM::AtomicOrdering ordering,
                               std::optional<StringRef> scope) {
  if (ordering >= LLVM::AtomicOrdering::release)
    call(RuntimeCall::SanitizeFence,
         Value(i32(isBlockScope(scope.value_or("")))));
}

void Tracker::run() {
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](memref::AllocOp one) { declare(one, Storage::Heap); })
      .Case([&](memref::AllocaOp one) { declare(one, Storage::Stack); })
      .Case([&](memref::GetGlobalOp one) { declare(one, Storage::Global); })
      .Case([&](gpu::DynamicSharedMemoryOp one) {
        declare(one, Storage::Workgroup);
      })
      .Case([&](gpu::GPUFuncOp kernel) {
        for (Value memref : kernel.getWorkgroupAttributions())
          declare(memref, Storage::Workgroup);
      })
      .Case([&](memref::ViewOp view) {
        setInsertionPointAfter(view);
        call(RuntimeCall::SanitizeView, storeBuffer(view));
      })
      .Case<func::CallOp, memref::DeallocOp, memref::CopyOp>(
          [&](auto one) { track(one); })
      .Case<LLVM::AtomicRMWOp, LLVM::StoreOp>([&](auto one) {
        fenceIfReleasing(one.getOrdering(), one.getSyncscope());
      })
      .Case([&](LLVM::AtomicCmpXchgOp swap) {
        fenceIfReleasing(swap.getSuccessOrdering(), swap.getSyncscope());
      });
}

/// The runtime does not see functions return, so this is checked statically.
static LogicalResult checkReturn(Operation *op) {
  if (!isa<func::ReturnOp>(op))
    return success();
  for (Value result : op->getOperands())
    if (findRoot(result).getDefiningOp<memref::AllocaOp>() &&
        !isInWorkgroup(result))
      return op->emitError("this returns a buffer from memref.alloca, which "
                           "ends with its function; use memref.alloc");
  return success();
}

static LogicalResult trackBuffers(ModuleOp module, CheckContext where) {
  if (failed(checkEach(module, checkReturn)))
    return failure();
  std::unique_ptr<LLVMTypeConverter> converter =
      createTypeConverter(module.getContext());
  for (Operation *op :
       collect<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp,
               gpu::DynamicSharedMemoryOp, gpu::GPUFuncOp, memref::ViewOp,
               func::CallOp, memref::DeallocOp, memref::CopyOp, LLVM::StoreOp,
               LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>(module))
    Tracker(op, *converter, where).run();
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_SANITIZERTRACKBUFFERS
#include "Transforms/Sanitizer/Passes.h.inc"
GPURUNNER_DEFINE_PASS(
    SanitizerTrackBuffers,
    trackBuffers(getOperation(),
                 MessageTable(getOperation()).forChecks(inKernel, hasRuntime)))
} // namespace gpurunner
