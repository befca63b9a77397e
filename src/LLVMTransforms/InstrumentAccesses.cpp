// Instruments memory accesses and fences for the sanitizer, as ThreadSanitizer
// does. It works on LLVM IR, where MLIR's many memory ops are few instructions.

#include "IR/Conventions.h"
#include "IR/LLVMCalls.h"
#include "LLVMTransforms/KernelModule.h"
#include "LLVMTransforms/Passes.h"
#include "LLVMTransforms/PrivateShadows.h"
#include "contracts/SanitizerAbi.h"
#include "loader/Symbols.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstVisitor.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::sanitizer;

namespace {
class Instrumenter : public InstVisitor<Instrumenter> {
public:
  Instrumenter(Instruction &instruction, PrivateShadows &shadows)
      : builder(&instruction), instruction(instruction), shadows(shadows) {}

  void visitLoadInst(LoadInst &load);
  void visitStoreInst(StoreInst &store);
  void visitAtomicRMWInst(AtomicRMWInst &update);
  void visitAtomicCmpXchgInst(AtomicCmpXchgInst &swap) {
    instrument(swap.getPointerOperand(), swap.getCompareOperand()->getType(),
               AccessKind::AtomicUpdate);
  }
  void visitFenceInst(FenceInst &fence);
  void visitMemSetInst(MemSetInst &fill) {
    instrument(fill.getDest(), fill.getLength(), AccessKind::Write, nullptr);
  }
  void visitMemTransferInst(MemTransferInst &copy);
  void visitIntrinsicInst(IntrinsicInst &intrinsic);
  void visitCallInst(CallInst &call);

private:
  void instrument(Value *address, Value *bytes, AccessKind kind, Value *stored);
  void instrument(Value *address, Type *type, AccessKind kind,
                  Value *stored = nullptr) {
    instrument(address, getSize(type), kind, stored);
  }
  void instrumentRead(Value *address, Type *type, AccessKind kind);
  void escapeWrittenArguments(IntrinsicInst &intrinsic);
  Value *getSize(Type *type) {
    return builder.CreateTypeSize(
        builder.getInt64Ty(),
        instruction.getDataLayout().getTypeStoreSize(type));
  }
  Value *toGeneric(Value *address) {
    return builder.CreateAddrSpaceCast(address, builder.getPtrTy());
  }
  Value *getSite() { return builder.getInt32(getSiteId(instruction)); }

  IRBuilder<> builder;
  Instruction &instruction;
  PrivateShadows &shadows;
};
} // namespace

/// `stored` is the value of a plain write, if it is known.
void Instrumenter::instrument(Value *address, Value *bytes, AccessKind kind,
                              Value *stored) {
  if (shadows.isTemporary(getUnderlyingObject(address)) ||
      shadows.instrument(builder, address, bytes, kind))
    return;
  Value *copy = ConstantPointerNull::get(builder.getPtrTy());
  if (stored) {
    BasicBlock &entry = instruction.getFunction()->getEntryBlock();
    copy = IRBuilder<>(&entry, entry.begin()).CreateAlloca(stored->getType());
    builder.CreateStore(stored, copy);
  }
  address = toGeneric(address);
  createRuntimeCall(builder, RuntimeCall::SanitizeAccess,
                    {address, builder.CreateZExt(bytes, builder.getInt64Ty()),
                     builder.getInt32(unsigned(kind)), copy, getSite()});
  if (kind == AccessKind::AtomicRead || kind == AccessKind::AtomicUpdate) {
    builder.SetInsertPoint(instruction.getNextNode());
    createRuntimeCall(builder, RuntimeCall::SanitizeAcquire, address);
  }
}

/// The size of `type` without the padding in and between its members.
static uint64_t countDataBytes(Type *type, const DataLayout &layout) {
  if (auto *array = dyn_cast<ArrayType>(type))
    return array->getNumElements() *
           countDataBytes(array->getElementType(), layout);
  if (!type->isStructTy())
    return layout.getTypeStoreSize(type).getKnownMinValue();
  uint64_t bytes = 0;
  for (Type *member : type->subtypes())
    bytes += countDataBytes(member, layout);
  return bytes;
}

/// Leaves out padding, which stays unwritten if the members are stored singly.
void Instrumenter::instrumentRead(Value *address, Type *type, AccessKind kind) {
  const DataLayout &layout = instruction.getDataLayout();
  if (kind != AccessKind::Read ||
      countDataBytes(type, layout) ==
          layout.getTypeStoreSize(type).getKnownMinValue())
    return instrument(address, type, kind);
  for (unsigned i = 0; Type *member = ExtractValueInst::getIndexedType(type, i);
       ++i)
    instrumentRead(builder.CreateConstGEP2_32(type, address, 0, i), member,
                   kind);
}

void Instrumenter::visitLoadInst(LoadInst &load) {
  Value *address = load.getPointerOperand();
  // The initial load of a cmpxchg loop may be stale, so it is not a race.
  auto isSwap = [&](User *user) {
    auto *swap = dyn_cast<AtomicCmpXchgInst>(user);
    return swap && swap->getPointerOperand() == address;
  };
  bool seedsCmpXchgLoop = any_of(load.users(), [&](User *user) {
    return isa<PHINode>(user) && any_of(user->users(), isSwap);
  });
  instrumentRead(address, load.getType(),
                 load.isSimple() && !seedsCmpXchgLoop ? AccessKind::Read
                                                      : AccessKind::AtomicRead);
}

/// As in PTX, a volatile access is a relaxed atomic one.
void Instrumenter::visitStoreInst(StoreInst &store) {
  Value *value = store.getValueOperand();
  if (store.isSimple())
    instrument(store.getPointerOperand(), value->getType(), AccessKind::Write,
               value);
  else
    instrument(store.getPointerOperand(), value->getType(),
               AccessKind::AtomicWrite);
}

void Instrumenter::visitAtomicRMWInst(AtomicRMWInst &update) {
  bool isStore =
      update.getOperation() == AtomicRMWInst::Xchg && update.use_empty();
  instrument(update.getPointerOperand(), update.getType(),
             isStore ? AccessKind::AtomicWrite : AccessKind::AtomicUpdate);
}

void Instrumenter::visitFenceInst(FenceInst &fence) {
  std::optional<StringRef> scope =
      fence.getContext().getSyncScopeName(fence.getSyncScopeID());
  if (isReleaseOrStronger(fence.getOrdering()))
    createRuntimeCall(builder, RuntimeCall::SanitizeFence,
                      builder.getInt32(isBlockScope(scope.value_or(""))));
}

void Instrumenter::visitMemTransferInst(MemTransferInst &copy) {
  createRuntimeCall(
      builder, RuntimeCall::SanitizeCopy,
      {toGeneric(copy.getRawDest()), toGeneric(copy.getRawSource()),
       builder.CreateZExt(copy.getLength(), builder.getInt64Ty()), getSite()});
}

/// For an intrinsic whose accesses are not modelled, such as a matrix store.
void Instrumenter::escapeWrittenArguments(IntrinsicInst &intrinsic) {
  if (!intrinsic.onlyAccessesArgMemory() || intrinsic.onlyReadsMemory() ||
      intrinsic.isAssumeLikeIntrinsic())
    return;
  for (Value *argument : intrinsic.args())
    if (argument->getType()->isPointerTy() &&
        !shadows.isTemporary(getUnderlyingObject(argument)))
      createRuntimeCall(builder, RuntimeCall::SanitizeEscape,
                        toGeneric(argument));
}

void Instrumenter::visitIntrinsicInst(IntrinsicInst &intrinsic) {
  using namespace Intrinsic;
  ID id = intrinsic.getIntrinsicID();
  bool isWrite =
      is_contained({masked_store, masked_scatter, masked_compressstore}, id);
  if (!isWrite &&
      !is_contained({masked_load, masked_gather, masked_expandload}, id))
    return escapeWrittenArguments(intrinsic);
  Value *data = isWrite ? intrinsic.getArgOperand(0) : &intrinsic;
  Value *address = intrinsic.getArgOperand(isWrite);
  Value *mask =
      intrinsic.getArgOperand(intrinsic.arg_size() - (isWrite ? 1 : 2));
  auto *type = cast<FixedVectorType>(data->getType());
  if (type->getScalarSizeInBits() % 8)
    return escapeWrittenArguments(intrinsic);

  Value *size = getSize(type->getElementType());
  for (uint64_t lane = 0; lane < type->getNumElements(); ++lane) {
    bool isScattered = address->getType()->isVectorTy();
    Value *bytes = builder.CreateSelect(
        builder.CreateExtractElement(mask, lane), size, builder.getInt64(0));
    instrument(isScattered ? builder.CreateExtractElement(address, lane)
                           : address,
               bytes, isWrite ? AccessKind::Write : AccessKind::Read,
               isWrite ? builder.CreateExtractElement(data, lane) : nullptr);
    bool isPacked = id == masked_compressstore || id == masked_expandload;
    if (!isScattered)
      address = builder.CreatePtrAdd(address, isPacked ? bytes : size);
  }
}

void Instrumenter::visitCallInst(CallInst &call) {
  Function *callee = call.getCalledFunction();
  if (!callee || !callee->isDeclaration())
    return;
  StringRef name = callee->getName();
  if (name.starts_with(keepPrefix))
    return (void)call.eraseFromParent();
  // External code may write through any pointer that came from an `inttoptr`.
  for (Value *argument : call.args())
    if (isa<IntToPtrInst>(getUnderlyingObject(argument)) &&
        !isRuntimeCall(name) &&
        !(getCallFlags(name) & (UsesDevice | ForKernels)))
      createRuntimeCall(builder, RuntimeCall::SanitizeEscape,
                        toGeneric(argument));
}

void gpurunner::instrumentAccesses(llvm::Module &module) {
  for (Function &function : module) {
    PrivateShadows shadows(function);
    for (Instruction *instruction : collectAll(function))
      Instrumenter(*instruction, shadows).visit(instruction);
  }
}
