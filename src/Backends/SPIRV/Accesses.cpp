// Legalizes loads, stores and atomics. Vulkan can access only whole elements of
// an Array, and aligned integers or vectors of them in buffers. Wider accesses
// are split into pieces; narrower ones become masked accesses to a whole word.

#include "Backends/SPIRV/Kernel.h"
#include "Backends/SPIRV/Objects.h"
#include "IR/Conventions.h"
#include "LLVMTransforms/Passes.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

static constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;

namespace {
/// The legal unit of memory that contains one piece of an Access.
struct Cell {
  Value *pointer;
  Type *type;
  /// The piece's bit offset, or null if it fills the cell.
  Value *shift = nullptr;
};

/// Emits an access for one of the address spaces that it can reach.
class AccessBuilder : IRBuilder<> {
public:
  AccessBuilder(Kernel &kernel, Objects &objects, const Access &access,
                unsigned space, Instruction *before);

  bool isSupported() const;
  /// Null for a store.
  Value *build();

private:
  unsigned chooseCellBytes() const;
  Cell findCell(uint64_t offset);
  Value *extract(const Cell &cell, Value *contents);
  Value *widen(const Cell &cell, Value *bits);
  Value *maskOut(const Cell &cell) {
    return CreateNot(widen(cell, ConstantInt::getAllOnesValue(piece)));
  }
  /// A read-modify-write of the piece, by a cmpxchg loop unless the memory is
  /// private. Returns the old value.
  Value *update(const Cell &cell, function_ref<Value *(Value *)> change);

  Value *buildLoad();
  void buildStore(Value *value);
  Value *buildUpdate(AtomicRMWInst &atomic);
  Value *buildSwap(AtomicCmpXchgInst &swap);

  Value *toBits(Value *value) { return CreateBitOrPointerCast(value, piece); }
  Value *fromBits(Value *bits) {
    return CreateBitOrPointerCast(bits, access.type);
  }

  Kernel &kernel;
  Objects &objects;
  const Access &access;
  unsigned space;
  /// Null for device memory.
  const Array *array;
  bool isPrivate, isAtomic, isVolatile;
  unsigned cellBytes, pieceBytes;
  /// How many pieces are accessed at once, as a vector.
  unsigned numLanes = 1;
  IntegerType *piece;
};
} // namespace

AccessBuilder::AccessBuilder(Kernel &kernel, Objects &objects,
                             const Access &access, unsigned space,
                             Instruction *before)
    : IRBuilder(before), kernel(kernel), objects(objects), access(access),
      space(space), array(kernel.findArray(space)),
      isPrivate(array && array->kind == Array::Kind::Private),
      isAtomic(access.instruction->isAtomic() && !isPrivate),
      isVolatile(access.instruction->isVolatile()),
      cellBytes(chooseCellBytes()),
      pieceBytes(std::min(cellBytes, access.getPieceBytes())),
      piece(getIntNTy(8 * pieceBytes)) {
  SetCurrentDebugLocation(access.instruction->getDebugLoc());
  if (!array && !isAtomic && pieceBytes >= 4)
    numLanes = MinAlign(MinAlign(access.bytes, access.alignment.value()), 16) /
               pieceBytes;
}

unsigned AccessBuilder::chooseCellBytes() const {
  if (array)
    return array->elementBytes;
  unsigned bytes = access.getPieceBytes();
  bool canBeNarrow =
      !isAtomic && kernel.isNative(Type::getIntNTy(Context, 8 * bytes)) &&
      kernel.target.storageTypes.contains(concat("i", 8 * bytes));
  return canBeNarrow ? bytes : std::max(bytes, 4U);
}

bool AccessBuilder::isSupported() const {
  if (access.instruction->isAtomic() && access.bytes > 8)
    return false;
  return !isAtomic || cellBytes == 4 ||
         kernel.has(array ? feature::workgroupAtomicI64 : feature::atomicI64);
}

Cell AccessBuilder::findCell(uint64_t offset) {
  Cell cell{nullptr, getIntNTy(8 * cellBytes)};
  Value *bytes = nullptr;
  if (array) {
    Position position = objects.locate(access.pointer, cellBytes);
    bytes = position.bytes;
    if (pieceBytes < cellBytes)
      bytes = CreateAdd(bytes, getInt32(std::exchange(offset, 0)));
    Value *index =
        CreateAdd(position.elements, CreateAShr(bytes, Log2_32(cellBytes)));
    cell.pointer = CreateIntToPtr(
        CreateAdd(index, getInt32(offset / cellBytes)), getPtrTy(space));
  } else {
    bytes = CreateAdd(CreatePtrToInt(access.pointer, getInt64Ty()),
                      getInt64(offset));
    cell.pointer = CreateIntToPtr(
        pieceBytes < cellBytes ? CreateAnd(bytes, -uint64_t(cellBytes)) : bytes,
        getPtrTy(space));
  }
  if (pieceBytes < cellBytes)
    cell.shift = CreateShl(
        CreateAnd(CreateZExtOrTrunc(bytes, cell.type), cellBytes - 1), 3);
  if (numLanes > 1)
    cell.type = FixedVectorType::get(cell.type, numLanes);
  return cell;
}

Value *AccessBuilder::extract(const Cell &cell, Value *contents) {
  return cell.shift ? CreateTrunc(CreateLShr(contents, cell.shift), piece)
                    : contents;
}

Value *AccessBuilder::widen(const Cell &cell, Value *bits) {
  return cell.shift ? CreateShl(CreateZExt(bits, cell.type), cell.shift) : bits;
}

Value *AccessBuilder::update(const Cell &cell,
                             function_ref<Value *(Value *)> change) {
  Value *old = nullptr;
  auto changeCell = [&](Value *contents) {
    old = extract(cell, contents);
    Value *changed = change(old);
    if (!cell.shift)
      return changed;
    Value *rest = CreateAnd(contents, maskOut(cell));
    return CreateOr(rest, widen(cell, changed));
  };
  LoadInst *guess = CreateLoad(cell.type, cell.pointer);
  if (isPrivate) {
    CreateStore(changeCell(guess), cell.pointer);
    return old;
  }

  guess->setAtomic(relaxed);
  BasicBlock *before = GetInsertBlock();
  BasicBlock *after = before->splitBasicBlock(GetInsertPoint());
  BasicBlock *loop = BasicBlock::Create(Context, "", &kernel.function, after);
  before->getTerminator()->setSuccessor(0, loop);
  SetInsertPoint(loop);
  PHINode *expected = CreatePHI(cell.type, 2);
  Value *seen = CreateExtractValue(
      CreateAtomicCmpXchg(cell.pointer, expected, changeCell(expected),
                          MaybeAlign(), relaxed, relaxed),
      0);
  expected->addIncoming(guess, before);
  expected->addIncoming(seen, loop);
  CreateCondBr(CreateICmpEQ(seen, expected), after, loop);
  SetInsertPoint(after->begin());
  return old;
}

Value *AccessBuilder::buildLoad() {
  SmallVector<Value *> pieces;
  for (uint64_t at = 0; at < access.bytes; at += pieceBytes * numLanes) {
    Cell cell = findCell(at);
    LoadInst *load = CreateLoad(cell.type, cell.pointer, isVolatile);
    if (isAtomic)
      load->setAtomic(relaxed);
    append_range(pieces, splitBits(*this, extract(cell, load), 8 * pieceBytes));
  }
  return joinBits(*this, pieces, access.type);
}

void AccessBuilder::buildStore(Value *value) {
  SmallVector<Value *> pieces = splitBits(*this, value, 8 * pieceBytes);
  for (size_t i = 0; i < pieces.size(); i += numLanes) {
    Cell cell = findCell(i * pieceBytes);
    if (!cell.shift) {
      StoreInst *store = CreateStore(
          joinBits(*this, ArrayRef(pieces).slice(i, numLanes), cell.type),
          cell.pointer, isVolatile);
      if (isAtomic)
        store->setAtomic(relaxed);
    } else if (isAtomic || isPrivate) {
      update(cell, [&](Value *) { return pieces[i]; });
    } else {
      // Other threads may be writing the rest of the cell.
      CreateAtomicRMW(AtomicRMWInst::And, cell.pointer, maskOut(cell),
                      MaybeAlign(), relaxed);
      CreateAtomicRMW(AtomicRMWInst::Or, cell.pointer, widen(cell, pieces[i]),
                      MaybeAlign(), relaxed);
    }
  }
}

Value *AccessBuilder::buildUpdate(AtomicRMWInst &atomic) {
  using enum AtomicRMWInst::BinOp;
  AtomicRMWInst::BinOp kind = atomic.getOperation();
  Value *operand = atomic.getValOperand();
  Cell cell = findCell(0);
  if (isAtomic && !cell.shift &&
      is_contained({Xchg, Add, Sub, And, Or, Xor, Max, Min, UMax, UMin}, kind))
    return fromBits(CreateAtomicRMW(kind, cell.pointer, toBits(operand),
                                    MaybeAlign(), relaxed));
  if (!array && kind == FAdd &&
      (access.type->isFloatTy()
           ? kernel.has(feature::atomicAddF32)
           : access.type->isDoubleTy() && kernel.has(feature::atomicAddF64)))
    return CreateAtomicRMW(kind, cell.pointer, operand, MaybeAlign(), relaxed);
  return fromBits(update(cell, [&](Value *old) {
    return toBits(buildAtomicRMWValue(kind, *this, fromBits(old), operand));
  }));
}

Value *AccessBuilder::buildSwap(AtomicCmpXchgInst &swap) {
  Value *expected = toBits(swap.getCompareOperand());
  Value *desired = toBits(swap.getNewValOperand());
  Cell cell = findCell(0);
  Value *old = nullptr;
  if (isAtomic && !cell.shift)
    old =
        CreateExtractValue(CreateAtomicCmpXchg(cell.pointer, expected, desired,
                                               MaybeAlign(), relaxed, relaxed),
                           0);
  else
    old = update(cell, [&](Value *found) {
      return CreateSelect(CreateICmpEQ(found, expected), desired, found);
    });
  Value *result =
      CreateInsertValue(PoisonValue::get(swap.getType()), fromBits(old), 0);
  return CreateInsertValue(result, CreateICmpEQ(old, expected), 1);
}

Value *AccessBuilder::build() {
  if (auto *atomic = dyn_cast<AtomicRMWInst>(access.instruction))
    return buildUpdate(*atomic);
  if (auto *swap = dyn_cast<AtomicCmpXchgInst>(access.instruction))
    return buildSwap(*swap);
  if (isa<LoadInst>(access.instruction))
    return buildLoad();
  buildStore(access.instruction->getOperand(0));
  return nullptr;
}

/// Emits `access`, with a run-time dispatch if it can reach several `spaces`.
static Result<Value *> lower(Kernel &kernel, Objects &objects,
                             const Access &access, ArrayRef<unsigned> spaces,
                             Instruction *before) {
  if (spaces.size() == 1) {
    AccessBuilder builder(kernel, objects, access, spaces.front(), before);
    if (!builder.isSupported())
      return kernel.refuse(*access.instruction,
                           "an atomic of " + Twine(8 * access.bytes) + " bits");
    return builder.build();
  }
  IRBuilder<> builder(before);
  Instruction *inFirst = nullptr, *inRest = nullptr;
  SplitBlockAndInsertIfThenElse(
      Objects::pointsInto(builder, access.pointer, spaces.front()), before,
      &inFirst, &inRest);
  GPURUNNER_LET(first,
                lower(kernel, objects, access, spaces.take_front(), inFirst));
  GPURUNNER_LET(rest,
                lower(kernel, objects, access, spaces.drop_front(), inRest));
  if (!first)
    return nullptr;
  builder.SetInsertPoint(before);
  PHINode *result = builder.CreatePHI(first->getType(), 2);
  result->addIncoming(first, inFirst->getParent());
  result->addIncoming(rest, inRest->getParent());
  return result;
}

/// Rewrites GEPs and address space casts as integer arithmetic.
static void lowerToAddresses(Function &function) {
  for (Instruction *step :
       collectAll<GetElementPtrInst, AddrSpaceCastInst>(function)) {
    IRBuilder<> builder(step);
    Value *address =
        builder.CreatePtrToInt(step->getOperand(0), builder.getInt64Ty());
    if (isa<GetElementPtrInst>(step))
      address = builder.CreateAdd(
          address, emitGEPOffset(&builder, function.getDataLayout(), step));
    replaceWith(step, builder.CreateIntToPtr(address, step->getType()));
  }
}

Status vulkan::lowerAccesses(Kernel &kernel) {
  GPURUNNER_TRY(scalarize(kernel));
  hoistAllocas(kernel.function);
  for (AllocaInst *variable : collectAll<AllocaInst>(kernel.function))
    if (!variable->isStaticAlloca())
      return kernel.refuse(*variable, "private memory whose size or number of "
                                      "copies is known only at run time");
  Objects objects(kernel);
  // A load may be another access's pointer, so replace them only at the end.
  SmallVector<WeakTrackingVH> results;
  for (const Access &access : objects.getAccesses()) {
    GPURUNNER_LET(result, lower(kernel, objects, access, access.spaces,
                                access.instruction));
    results.emplace_back(result);
  }
  for (auto [access, result] : zip_equal(objects.getAccesses(), results))
    replaceWith(access.instruction, result);
  objects.replaceWithAddresses();
  lowerToAddresses(kernel.function);
  return scalarize(kernel);
}
