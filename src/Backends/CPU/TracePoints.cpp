// Puts a trace point at each basic block, branch and access of a kernel, and
// makes its lanes reconverge wherever paths join.

#include "Backends/CPU/ThreadCode.h"
#include "Backends/CPU/Tracing.h"
#include "Target/CoreModel.h"
#include "contracts/EmulatorCalls.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpurunner;
using namespace gpurunner::cpu;
using trace::Op;

static bool isCallOf(const Value *value, EmulatorCall call) {
  return getCalleeName(value) == StringRef(getCallInfo(call).name);
}

static uint32_t countFloatOperations(Instruction &instruction) {
  Type *type = instruction.getType();
  if (!type->isFPOrFPVectorTy())
    return 0;
  auto *vector = dyn_cast<FixedVectorType>(type);
  uint32_t elements = vector ? vector->getNumElements() : 1;
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
    if (is_contained({Intrinsic::fma, Intrinsic::fmuladd},
                     call->getIntrinsicID()))
      return 2 * elements;
  return isa<BinaryOperator>(instruction) || (isa<CallInst>(instruction) &&
                                              !instruction.mayReadFromMemory())
             ? elements
             : 0;
}

/// What a call of Multiply or Wgmma computes, or else an empty product.
static matrix::Instruction findProduct(Instruction &instruction) {
  bool isWgmma = isCallOf(&instruction, EmulatorCall::Wgmma);
  matrix::Instruction found{.numBatches = 1};
  StringRef bytes;
  if ((isWgmma || isCallOf(&instruction, EmulatorCall::Multiply)) &&
      getConstantStringInfo(instruction.getOperand(1), bytes,
                            /*TrimAtNul=*/false))
    std::memcpy(&found, bytes.data(),
                isWgmma ? sizeof(matrix::Product) : sizeof(found));
  return found;
}

/// The share of one subgroup.
static uint32_t countMatrixOperations(Instruction &instruction) {
  matrix::Instruction found = findProduct(instruction);
  uint32_t operations = 2U * found.product.m * found.product.n *
                        found.product.k * found.numBatches;
  return isCallOf(&instruction, EmulatorCall::Wgmma)
             ? operations / trace::warpsPerGroup
             : operations;
}

/// How NVIDIA's assembler implements `atomic`.
static trace::Variant classify(Instruction &atomic) {
  auto *update = dyn_cast<AtomicRMWInst>(&atomic);
  if (!update)
    return trace::Variant::Swap;
  auto *constant = dyn_cast<ConstantInt>(update->getValOperand());
  if (constant && constant->isOne() && update->use_empty() &&
      update->getOperation() == AtomicRMWInst::Add &&
      update->getType()->isIntegerTy(32))
    return trace::Variant::Increment;
  return update->isFloatingPointOperation() ? trace::Variant::Retried
                                            : trace::Variant::Plain;
}

namespace {
class PointInserter : IRBuilder<> {
public:
  PointInserter(Function &kernel, ArrayRef<SiteFacts> facts,
                TargetMachine &machine)
      : IRBuilder(kernel.getContext()), kernel(kernel), facts(facts),
        costs(machine.getTargetTransformInfo(kernel)),
        isForNVIDIA(machine.getTargetTriple().isNVPTX()) {}

  trace::Table run();

private:
  Value *toWord(Value *value) {
    return value->getType()->isPointerTy()
               ? CreatePtrToInt(value, getInt64Ty())
               : CreateZExtOrTrunc(value, getInt64Ty());
  }
  void addPoint(trace::Point point, Value *value, Value *extra = nullptr);
  void addAccess(Op op, Value *address, uint64_t bytes, MaybeAlign alignment);
  void addAccess(Op op, Value *address, Type *type, MaybeAlign alignment) {
    addAccess(op, address, kernel.getDataLayout().getTypeStoreSize(type),
              alignment);
  }
  void addLoad(Instruction &load, Value *address, Align alignment);
  void addAtomic(Instruction &atomic);
  void visit(Instruction &instruction);
  void visitCall(CallInst &call);
  void visit(BasicBlock &block);
  void converge();

  Function &kernel;
  ArrayRef<SiteFacts> facts;
  TargetTransformInfo costs;
  bool isForNVIDIA;
  trace::Table table;
  /// The ops that are one instruction on the GPU, whatever code they are here.
  DenseSet<SiteId> emulated;
  SiteId site = 0;
};
} // namespace

void PointInserter::addPoint(trace::Point point, Value *value, Value *extra) {
  if (value->getType()->isPointerTy()) {
    if (site < facts.size())
      point.rows = facts[site].rows;
    if (!extra)
      extra = dyn_cast<GlobalVariable>(getUnderlyingObject(value, 0));
  }
  createCall(*this, getCallInfo(EmulatorCall::Trace).name, getVoidTy(),
             {getInt32(table.points.size()), toWord(value),
              extra ? toWord(extra) : getInt64(0)});
  table.points.push_back(std::move(point));
}

/// Splits the access into the widest that the target has for its alignment.
void PointInserter::addAccess(Op op, Value *address, uint64_t bytes,
                              MaybeAlign alignment) {
  if (!mayBeShared(address) || emulated.contains(site))
    return;
  unsigned space = address->getType()->getPointerAddressSpace();
  for (uint64_t offset = 0, width = 0; offset < bytes; offset += width) {
    Align known = commonAlignment(alignment.valueOrOne(), offset);
    width = std::min<uint64_t>(std::bit_floor(bytes - offset),
                               CoreModel::maxAccessBytes);
    for (unsigned isFast = 0;
         width > known.value() &&
         !(costs.allowsMisalignedMemoryAccesses(Context, width * 8, space,
                                                known, &isFast) &&
           isFast);)
      width /= 2;
    addPoint({{op, uint8_t(width)}, site},
             offset ? CreatePtrAdd(address, getInt64(offset)) : address);
  }
}

/// NVIDIA's assembler splits a vector of which at most half is used, as long as
/// the parts are whole words.
void PointInserter::addLoad(Instruction &load, Value *address,
                            Align alignment) {
  const DataLayout &layout = kernel.getDataLayout();
  uint64_t bytes = layout.getTypeStoreSize(load.getType());
  if (!isForNVIDIA || !load.getType()->isVectorTy() || !isPowerOf2_64(bytes) ||
      bytes > CoreModel::maxAccessBytes)
    return addAccess(Op::Load, address, bytes, alignment);

  uint64_t width = layout.getTypeStoreSize(load.getType()->getScalarType());
  uint32_t usedBytes = 0;
  for (User *user : load.users()) {
    uint64_t index = 0;
    usedBytes |= match(user, m_ExtractElt(m_Value(), m_ConstantInt(index)))
                     ? maskTrailingOnes<uint32_t>(width)
                           << index * width % bytes
                     : UINT32_MAX;
  }
  auto addPart = [&](auto &self, uint64_t offset, uint64_t size) -> void {
    uint64_t used =
        popcount(usedBytes >> offset & maskTrailingOnes<uint32_t>(size));
    if (used && used <= size / 2 && size > CoreModel::bankBytes) {
      self(self, offset, size / 2);
      self(self, offset + size / 2, size / 2);
    } else if (used) {
      addAccess(Op::Load, CreatePtrAdd(address, getInt64(offset)), size,
                commonAlignment(alignment, offset));
    }
  };
  addPart(addPart, 0, bytes);
}

void PointInserter::addAtomic(Instruction &atomic) {
  uint64_t bytes =
      kernel.getDataLayout().getTypeStoreSize(atomic.getOperand(1)->getType());
  if (mayBeShared(atomic.getOperand(0)))
    addPoint(
        {{.op = Op::Atomic,
          .bytes =
              uint8_t(std::min<uint64_t>(bytes, CoreModel::maxAccessBytes)),
          .variant = isForNVIDIA ? classify(atomic) : trace::Variant::Plain},
         site},
        atomic.getOperand(0));
}

void PointInserter::visitCall(CallInst &call) {
  auto getConstant = [&](unsigned operand) {
    return cast<ConstantInt>(call.getArgOperand(operand))->getZExtValue();
  };
  bool loadsRows = isCallOf(&call, EmulatorCall::LoadMatrices);
  if (loadsRows || isCallOf(&call, EmulatorCall::StoreMatrices)) {
    addPoint({{loadsRows ? Op::LoadRows : Op::StoreRows,
               CoreModel::maxAccessBytes, uint8_t(getConstant(3))},
              site},
             call.getArgOperand(1));
  } else if (isCallOf(&call, EmulatorCall::Wgmma)) {
    constexpr unsigned wavefrontBits = 1024;
    matrix::Product product = findProduct(call).product;
    unsigned bits = (product.m + product.n) * product.k * getWidth(product.a);
    addPoint(
        {{.op = Op::ReadTiles, .count = uint8_t(bits / wavefrontBits)}, site},
        getInt64(0));
  } else if (getCalleeName(&call) == accessMarker) {
    addPoint({std::bit_cast<trace::Instruction>(getConstant(0)), site},
             call.getArgOperand(1), call.getArgOperand(2));
  } else if (auto *fill = dyn_cast<MemIntrinsic>(&call)) {
    auto *length = dyn_cast<ConstantInt>(fill->getLength());
    uint64_t bytes = length ? length->getZExtValue() : 0;
    if (auto *copy = dyn_cast<MemTransferInst>(&call))
      addAccess(Op::Load, copy->getRawSource(), bytes, copy->getSourceAlign());
    addAccess(Op::Store, fill->getRawDest(), bytes, fill->getDestAlign());
  } else if (call.getIntrinsicID() == Intrinsic::masked_load) {
    // Only the vectoriser's remain, which fill the gaps between loads.
    addLoad(call, call.getArgOperand(0), call.getParamAlign(0).valueOrOne());
  } else if (call.getIntrinsicID() == Intrinsic::masked_store) {
    addAccess(Op::Store, call.getArgOperand(1),
              call.getArgOperand(0)->getType(), call.getParamAlign(1));
  } else if (Function *callee = call.getCalledFunction();
             !callee || !callee->isDeclaration()) {
    table.untracedCall = site;
  }
}

void PointInserter::visit(Instruction &instruction) {
  SetInsertPoint(&instruction);
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    addLoad(*load, load->getPointerOperand(), load->getAlign());
  else if (auto *store = dyn_cast<StoreInst>(&instruction))
    addAccess(Op::Store, store->getPointerOperand(),
              store->getValueOperand()->getType(), store->getAlign());
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    addAtomic(instruction);
  else if (auto *call = dyn_cast<CallInst>(&instruction))
    visitCall(*call);
  else if (isa<BranchInst>(instruction) && instruction.getNumSuccessors() > 1)
    addPoint({{Op::Branch}, emulated.contains(site) ? 0 : site},
             instruction.getOperand(0));
}

void PointInserter::visit(BasicBlock &block) {
  SmallVector<Instruction *> body(
      make_pointer_range(make_range(block.getFirstNonPHIIt(), block.end())));
  size_t code = table.points.size();
  SetInsertPoint(&block, block.getFirstNonPHIOrDbgOrAlloca());
  addPoint({{Op::Code}}, getInt64(0));

  MapVector<SiteId, trace::Weight> weights;
  for (Instruction *instruction : body) {
    // Code that a pass has made up belongs to the line before it.
    if (SiteId own = getOriginalSite(*instruction))
      site = own;
    trace::Weight &weight = weights[site];
    weight.site = site;
    weight.matrixOperations += countMatrixOperations(*instruction);
    if (!emulated.contains(site)) {
      weight.operations += countFloatOperations(*instruction);
      weight.instructions +=
          !isa<GetElementPtrInst, ExtractElementInst, InsertElementInst,
               ShuffleVectorInst, ExtractValueInst, InsertValueInst,
               BitCastInst, TruncInst, ZExtInst, FreezeInst>(instruction);
    } else {
      StringRef callee = getCalleeName(instruction);
      weight.instructions += callee == accessMarker || isEmulatorCall(callee);
    }
    visit(*instruction);
  }
  for (const trace::Weight &weight : make_second_range(weights))
    if (weight.instructions)
      table.points[code].weights.push_back(weight);
}

/// Lanes meet where paths join, and after a loop.
void PointInserter::converge() {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  for (BasicBlock &block : kernel) {
    bool isExit = any_of(predecessors(&block), [&](BasicBlock *before) {
      Loop *left = loops.getLoopFor(before);
      return left && !left->contains(&block);
    });
    if (isExit || block.hasNPredecessorsOrMore(2)) {
      SetInsertPoint(&block, block.getFirstInsertionPt());
      createSyncPoint(*this, Wait::Converge);
    }
  }
}

trace::Table PointInserter::run() {
  for (CallInst *call : collectAll<CallInst>(kernel))
    if (StringRef callee = getCalleeName(call);
        callee == accessMarker || isEmulatorCall(callee))
      emulated.insert(getOriginalSite(*call));
  emulated.erase(0);

  table.site = site = getSiteId(kernel);
  for (BasicBlock *block : ReversePostOrderTraversal(&kernel))
    visit(*block);
  converge();
  return std::move(table);
}

trace::Table cpu::insertTracePoints(Function &kernel, ArrayRef<SiteFacts> facts,
                                    TargetMachine &machine) {
  return PointInserter(kernel, facts, machine).run();
}
