// A conservative side-effect analysis for kernels. A kernel owns its memref
// arguments, its stack and its workgroup memory. Any other ("foreign") address
// comes from another argument, a global, a load or an integer, and all its uses
// must be known reads. Ops with unknown effects can then reach only owned
// memory.

#include "Compiler/SelfContained.h"
#include "IR/Primitives.h"
#include "IR/Search.h"
#include "IR/Types.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/ModRef.h"

using namespace mlir;
using namespace gpurunner;

/// Whether a value of `type` may lead to memory that outlasts a launch.
static bool isAddress(Type type) {
  if (auto memref = dyn_cast<MemRefType>(type))
    return !isWorkgroupMemory(memref);
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    return pointer.getAddressSpace() != workgroupAddressSpace;
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return llvm::any_of(record.getBody(), isAddress);
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return isAddress(array.getElementType());
  if (auto vector = dyn_cast<VectorType>(type))
    return isAddress(vector.getElementType());
  return isa<PtrLikeTypeInterface, nvgpu::TensorMapDescriptorType>(type);
}

/// Whether `op` only computes its results from its operands.
static bool isPureOp(Operation *op) {
  return isMemoryEffectFree(op) && !op->getNumRegions() &&
         !op->hasTrait<OpTrait::IsTerminator>();
}

static bool isOnlyRead(Value address) {
  return llvm::all_of(address.getUsers(), [&](Operation *user) {
    if (isPureOp(user))
      return llvm::all_of(user->getResults(), [](Value result) {
        return !isAddress(result.getType()) || isOnlyRead(result);
      });
    // Upstream states no effect on their descriptors.
    return isa<nvgpu::TmaAsyncLoadOp, nvgpu::TmaFenceOp, nvgpu::TmaPrefetchOp,
               nvgpu::WarpgroupGenerateDescriptorOp>(user) ||
           (hasEffect<MemoryEffects::Read>(user, address) &&
            !hasEffect<MemoryEffects::Write, MemoryEffects::Free>(user,
                                                                  address));
  });
}

static bool isConstantGlobal(Operation *op) {
  if (auto buffer = dyn_cast<memref::GetGlobalOp>(op)) {
    auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
        op, buffer.getNameAttr());
    return global && global.getConstant();
  }
  auto address = dyn_cast<LLVM::AddressOfOp>(op);
  auto global = address ? SymbolTable::lookupNearestSymbolFrom<LLVM::GlobalOp>(
                              op, address.getGlobalNameAttr())
                        : nullptr;
  return global && global.getConstant();
}

/// Whether the addresses among the results of `op` are harmless, or else
/// derived from others that are checked where they arise.
static bool addsNoAddress(Operation *op) {
  return isa<memref::AllocaOp, LLVM::AllocaOp, RegionBranchOpInterface,
             CallOpInterface>(op) ||
         isConstantGlobal(op) ||
         (isPureOp(op) && llvm::any_of(op->getOperandTypes(), isAddress));
}

/// Whether `op` runs code that the IR does not show, which may keep state or
/// cast an integer to a pointer.
static bool isOpaque(Operation *op) {
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op)) {
    llvm::LLVMContext context;
    llvm::Intrinsic::ID id =
        llvm::Intrinsic::lookupIntrinsicID(call.getIntrin());
    return !id || !llvm::Intrinsic::getFnAttributes(context, id)
                       .getMemoryEffects()
                       .doesNotAccessMemory();
  }
  return isa<LLVM::InlineAsmOp, NVVM::InlinePtxOp>(op) &&
         !isMemoryEffectFree(op);
}

/// The vendors' math functions take and return numbers alone.
static bool isMathFunction(FunctionOpInterface function) {
  StringRef name = function.getName();
  return name.starts_with("__nv_") || name.starts_with("__ocml_");
}

static bool isHarmless(Value foreign) {
  return !isAddress(foreign.getType()) || isOnlyRead(foreign);
}

bool gpurunner::isSelfContained(gpu::GPUFuncOp kernel) {
  for (Value argument :
       kernel.getArguments().take_front(kernel.getNumArguments()))
    if (!isa<MemRefType>(argument.getType()) && !isHarmless(argument))
      return false;

  SetVector<Operation *> functions;
  functions.insert(kernel);
  auto mayEscape = [&](Operation *op) {
    if (auto call = dyn_cast<CallOpInterface>(op)) {
      auto callee =
          dyn_cast_or_null<FunctionOpInterface>(call.resolveCallable());
      if (!callee || callee.isExternal())
        return !callee || !isMathFunction(callee);
      functions.insert(callee);
    }
    return isOpaque(op) ||
           (!addsNoAddress(op) && !llvm::all_of(op->getResults(), isHarmless));
  };
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < functions.size(); ++i)
    if (findOp(functions[i], mayEscape))
      return false;
  return true;
}
