// As in MemorySanitizer, each byte has a byte of shadow, here in a second
// alloca. Accesses check and update it inline, so SROA can promote both to
// registers, and the optimiser deletes the checks that it can prove. Only a
// buffer that escapes is declared to the runtime, which uses the same shadow
// for copies and for the accesses whose buffer is not known here.

#include "LLVMTransforms/PrivateShadows.h"
#include "IR/LLVMCalls.h"
#include "IR/LLVMSites.h"
#include "IR/PrivateMemory.h"
#include "LLVMTransforms/KernelModule.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpurunner;
using namespace gpurunner::sanitizer;

static bool isDerivedPointer(Value *value) {
  return isa<GetElementPtrInst, AddrSpaceCastInst>(value) &&
         value->getType()->isPointerTy();
}

/// Whether `use` of a pointer leads only to accesses that are checked inline.
static bool isVisible(const llvm::Use &use) {
  using namespace Intrinsic;
  User *user = use.getUser();
  if (isDerivedPointer(user))
    return all_of(user->uses(), isVisible);
  if (auto *call = dyn_cast<IntrinsicInst>(user)) {
    if (call->getIntrinsicID() == masked_store)
      return call->getArgOperand(0)->getType()->getScalarSizeInBits() % 8 == 0;
    return isa<MemSetInst>(call) || call->getIntrinsicID() == masked_load ||
           (call->isAssumeLikeIntrinsic() && call->use_empty());
  }
  return isa<LoadInst>(user) ||
         (isa<StoreInst>(user) &&
          use.getOperandNo() == StoreInst::getPointerOperandIndex()) ||
         getCalleeName(user).starts_with(privateMarkerPrefix);
}

static void fill(IRBuilderBase &builder, Value *shadow, Value *bytes,
                 ByteState state) {
  builder.CreateMemSet(shadow, builder.getInt8(uint8_t(state)), bytes,
                       MaybeAlign());
}

/// Moves `builder` into a new block that runs only if `condition` holds.
static void enterIf(IRBuilderBase &builder, Value *condition,
                    MDNode *weights = nullptr) {
  if (!match(condition, m_One()))
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        condition, builder.GetInsertPoint(), /*Unreachable=*/false, weights));
}

/// Returns the descriptor: a `gpurunner::Buffer`, followed by its header. See
/// Storage::Private.
Value *PrivateShadows::declare(IRBuilderBase &builder, const Buffer &buffer) {
  size_t rank = buffer.shape.size();
  Type *word = builder.getInt64Ty();
  BasicBlock &entry = buffer.data->getFunction()->getEntryBlock();
  constexpr size_t bufferWords = sizeof(gpurunner::Buffer) / sizeof(int64_t);
  constexpr size_t headerWords = sizeof(MemRefHeader) / sizeof(int64_t);
  Value *descriptor = IRBuilder<>(&entry, entry.begin())
                          .CreateAlloca(ArrayType::get(
                              word, bufferWords + headerWords + 2 * rank));
  auto getField = [&](size_t i) {
    return builder.CreateConstGEP1_64(word, descriptor, i);
  };

  Value *zero = builder.getInt64(0);
  SmallVector<Value *> fields = {getField(bufferWords), builder.getInt64(rank),
                                 buffer.elementBytes, zero};
  if (buffer.escapes)
    fields.append({buffer.shadow, buffer.data, zero});
  else
    fields.append({zero, descriptor, zero});
  fields.append(buffer.shape);
  Value *stride = builder.getInt64(1);
  size_t strides = fields.size();
  for (Value *size : reverse(buffer.shape)) {
    fields.insert(fields.begin() + strides, stride);
    stride = builder.CreateMul(stride, size);
  }
  for (auto [i, field] : enumerate(fields))
    builder.CreateStore(field, getField(i));
  createRuntimeCall(builder, RuntimeCall::SanitizeDeclare,
                    {descriptor, builder.getInt32(int(Storage::Private)),
                     builder.getInt32(buffer.site)});
  return descriptor;
}

/// Has the runtime forget the buffer wherever its stack memory is given back.
void PrivateShadows::release(const Buffer &buffer, Value *descriptor) {
  Function &function = *buffer.data->getFunction();
  DominatorTree dominators(function);
  for (Instruction *end : collectAll<ReturnInst, CallInst>(function)) {
    Instruction *save = nullptr;
    if (!isa<ReturnInst>(end) &&
        !(match(end,
                m_Intrinsic<Intrinsic::stackrestore>(m_Instruction(save))) &&
          dominators.dominates(save, buffer.data)))
      continue;
    IRBuilder<> builder(end);
    createRuntimeCall(builder, RuntimeCall::SanitizeUse,
                      {descriptor, builder.getInt32(int(sanitizer::Use::End)),
                       builder.getInt32(0)});
  }
}

void PrivateShadows::add(CallInst *marker) {
  auto *data =
      dyn_cast<AllocaInst>(marker->getArgOperand(0)->stripPointerCasts());
  if (!data || data->getAllocatedType()->isScalableTy())
    return;
  IRBuilder<> builder(data->getNextNode());
  Value *bytes = builder.CreateMul(
      builder.CreateZExtOrTrunc(data->getArraySize(), builder.getInt64Ty()),
      builder.getInt64(
          data->getDataLayout().getTypeAllocSize(data->getAllocatedType())));
  Buffer &buffer = buffers[data] = {
      .data = data,
      .shadow = builder.CreateAlloca(builder.getInt8Ty(), bytes),
      .bytes = bytes,
      .elementBytes = marker->getArgOperand(1),
      .shape = SmallVector<Value *>(drop_begin(marker->args(), 2)),
      .site = getSiteId(*marker),
      .escapes = !all_of(data->uses(), isVisible)};

  builder.SetInsertPoint(marker);
  fill(builder, buffer.shadow, bytes, ByteState::Unwritten);
  if (buffer.escapes)
    release(buffer, declare(builder, buffer));

  // Without these, no other buffer shares its address while it is declared.
  for (User *user : make_early_inc_range(data->users())) {
    auto *lifetime = dyn_cast<LifetimeIntrinsic>(user);
    if (!lifetime)
      continue;
    builder.SetInsertPoint(lifetime);
    fill(builder, buffer.shadow, bytes, ByteState::Unwritten);
    lifetime->eraseFromParent();
  }
}

PrivateShadows::PrivateShadows(Function &function) {
  SmallVector<CallInst *> markers = collectAll<CallInst>(function);
  erase_if(markers, [](CallInst *call) {
    return !getCalleeName(call).starts_with(privateMarkerPrefix);
  });
  if (markers.empty())
    return;
  // The checks split blocks, and these must stay in the first.
  for (AllocaInst *slot : collectAll<AllocaInst>(function))
    if (slot->isStaticAlloca())
      slot->moveBefore(function.getEntryBlock().begin());
  for (CallInst *marker : markers) {
    add(marker);
    marker->eraseFromParent();
  }
}

BasicBlock *PrivateShadows::getReport(Buffer &buffer, DebugLoc location) {
  if (buffer.report)
    return buffer.report;
  buffer.report = BasicBlock::Create(buffer.data->getContext(), "unwritten",
                                     buffer.data->getFunction());
  IRBuilder<> builder(buffer.report);
  builder.SetCurrentDebugLocation(std::move(location));
  Value *offset = builder.CreatePHI(builder.getInt64Ty(), 0);
  Value *kind = builder.CreatePHI(builder.getInt32Ty(), 0);
  Value *site = builder.CreatePHI(builder.getInt32Ty(), 0);
  Value *address = builder.CreatePtrAdd(declare(builder, buffer), offset);
  createRuntimeCall(builder, RuntimeCall::SanitizeAccess,
                    {address, builder.getInt64(1), kind,
                     ConstantPointerNull::get(builder.getPtrTy()), site});
  builder.CreateUnreachable();
  return buffer.report;
}

void PrivateShadows::checkRead(IRBuilderBase &builder, Buffer &buffer,
                               Value *offset, uint64_t bytes, AccessKind kind) {
  LLVMContext &context = builder.getContext();
  Value *site = builder.getInt32(getSiteId(*builder.GetInsertPoint()));
  LoadInst *states = builder.CreateAlignedLoad(
      builder.getIntNTy(bytes * 8), builder.CreatePtrAdd(buffer.shadow, offset),
      Align(1));
  states->setNoSanitizeMetadata();
  enterIf(builder, builder.CreateIsNotNull(states),
          MDBuilder(context).createUnlikelyBranchWeights());
  if (buffer.escapes) {
    Value *base = builder.CreateAddrSpaceCast(buffer.data, builder.getPtrTy());
    createRuntimeCall(builder, RuntimeCall::SanitizeAccess,
                      {builder.CreatePtrAdd(base, offset),
                       builder.getInt64(bytes), builder.getInt32(int(kind)),
                       ConstantPointerNull::get(builder.getPtrTy()), site});
    return;
  }

  Value *bit =
      builder.CreateBinaryIntrinsic(Intrinsic::cttz, states, builder.getTrue());
  Value *first = builder.CreateAdd(
      offset, builder.CreateZExtOrTrunc(builder.CreateLShr(bit, 3),
                                        builder.getInt64Ty()));
  BasicBlock *failed = builder.GetInsertBlock();
  BasicBlock *report = getReport(buffer, builder.getCurrentDebugLocation());
  Value *arguments[] = {first, builder.getInt32(int(kind)), site};
  for (auto [phi, argument] : zip(report->phis(), arguments))
    phi.addIncoming(argument, failed);
  failed->getTerminator()->setSuccessor(0, report);
}

bool PrivateShadows::instrument(IRBuilderBase &builder, Value *address,
                                Value *bytes, AccessKind kind) {
  SmallVector<User *> steps;
  for (; isDerivedPointer(address); address = steps.back()->getOperand(0))
    steps.push_back(cast<User>(address));
  auto found = buffers.find(address);
  if (found == buffers.end())
    return false;
  Buffer &buffer = found->second;
  if (match(bytes, m_Zero()))
    return true;

  Instruction *access = &*builder.GetInsertPoint();
  const DataLayout &layout = access->getDataLayout();
  Value *offset = builder.getInt64(0);
  for (User *step : steps)
    if (isa<GetElementPtrInst>(step))
      offset = builder.CreateAdd(offset, emitGEPOffset(&builder, layout, step,
                                                       /*NoAssumptions=*/true));

  // This is how a lane of a masked access has its size.
  if (auto *lane = dyn_cast<SelectInst>(bytes);
      lane && match(lane->getFalseValue(), m_Zero())) {
    enterIf(builder, lane->getCondition());
    bytes = lane->getTrueValue();
  }
  bytes = builder.CreateZExt(bytes, builder.getInt64Ty());
  // An LLVM pointer has had no bounds check.
  enterIf(builder,
          builder.CreateAnd(builder.CreateICmpULE(
                                offset, builder.CreateSub(buffer.bytes, bytes)),
                            builder.CreateICmpULE(bytes, buffer.bytes)));

  Instruction *next = &*builder.GetInsertPoint();
  if (auto *size = dyn_cast<ConstantInt>(bytes);
      size && kind != AccessKind::Write && kind != AccessKind::AtomicWrite)
    checkRead(builder, buffer, offset, size->getZExtValue(), kind);
  builder.SetInsertPoint(next);
  if (kind != AccessKind::Read && kind != AccessKind::AtomicRead) {
    // A vector access reads the padding of such elements as i24 too.
    Type *element = buffer.data->getAllocatedType();
    if (element->isIntegerTy() &&
        match(bytes, m_SpecificInt(layout.getTypeStoreSize(element))))
      bytes = builder.getInt64(layout.getTypeAllocSize(element));
    fill(builder, builder.CreatePtrAdd(buffer.shadow, offset), bytes,
         ByteState::Written);
  }
  builder.SetInsertPoint(access);
  return true;
}
