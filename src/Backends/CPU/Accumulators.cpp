// In SSA form a wgmma has its result at once, though its registers may not be
// read until its group is waited for. This is a taint analysis at run time:
// each value that only moves such a result gets a shadow with the wgmma's
// ticket, and any other use has the runtime check that ticket.

#include "Backends/CPU/ThreadCode.h"
#include "Codegen/Codegen.h"
#include "IR/LLVMSites.h"
#include "contracts/EmulatorCalls.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

static bool isHook(const Value *value, StringRef name) {
  return getCalleeName(value).starts_with(name);
}

/// Whether `user` only passes its operands on, in the same registers.
static bool isMove(const User *user) {
  return isa<PHINode, SelectInst, ExtractValueInst, InsertValueInst,
             ExtractElementInst, InsertElementInst, ShuffleVectorInst,
             BitCastInst, FreezeInst>(user);
}

/// Marks the private memory from which a whole accumulator is loaded: the
/// register file, or an array that a GPU's compiler may keep in registers.
static constexpr StringLiteral holderMetadata = "gpurunner.holds_accumulator";

static bool parksAccumulator(Instruction &instruction) {
  auto *store = dyn_cast<StoreInst>(&instruction);
  auto *slot = store ? dyn_cast<AllocaInst>(
                           getUnderlyingObject(store->getPointerOperand()))
                     : nullptr;
  return slot && slot->hasMetadata(holderMetadata);
}

static bool hasParts(Type *type) {
  return type->isAggregateType() &&
         any_of(type->subtypes(), std::mem_fn(&Type::isAggregateType));
}

/// A ticket, or for a struct of several accumulators, one for each.
static Type *getShadowType(Type *type) {
  if (!hasParts(type))
    return Type::getInt64Ty(type->getContext());
  if (auto *array = dyn_cast<ArrayType>(type))
    return ArrayType::get(getShadowType(array->getElementType()),
                          array->getNumElements());
  return StructType::get(type->getContext(),
                         map_to_vector(type->subtypes(), getShadowType));
}

/// The part of `indices` into `type` that leads to a shadow of its own.
static ArrayRef<unsigned> getShadowIndices(Type *type,
                                           ArrayRef<unsigned> indices) {
  size_t depth = 0;
  for (; depth < indices.size() && hasParts(type); ++depth)
    type = ExtractValueInst::getIndexedType(type, indices[depth]);
  return indices.take_front(depth);
}

namespace {
class TicketPropagation {
public:
  explicit TicketPropagation(Function &function) : function(function) {}

  void run();

private:
  Value *getShadow(Value *value) const {
    Value *shadow = shadows.lookup(value);
    return shadow ? shadow
                  : Constant::getNullValue(getShadowType(value->getType()));
  }
  Value *buildShadow(Instruction &move);
  void check(Instruction &user, Value *shadow);

  Function &function;
  DominatorTree dominators{function};
  DenseMap<Value *, Value *> shadows;
  /// A ticket that has passed one check passes all that follow.
  DenseMap<Value *, SmallVector<Instruction *>> checks;
};
} // namespace

Value *TicketPropagation::buildShadow(Instruction &move) {
  IRBuilder<> builder(&move);
  auto getPart = [&](Value *shadow, ArrayRef<unsigned> path) {
    return path.empty() ? shadow : builder.CreateExtractValue(shadow, path);
  };
  // Tickets grow with the order of issue, in which wgmmas also retire.
  auto getLater = [&](Value *a, Value *b) {
    return a == b || isa<Constant>(b) ? a
           : isa<Constant>(a)
               ? b
               : builder.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
  };
  if (auto *phi = dyn_cast<PHINode>(&move))
    return builder.CreatePHI(getShadowType(phi->getType()),
                             phi->getNumIncomingValues());
  if (isHook(&move, hook::inFlight))
    return move.getOperand(1);
  if (auto *select = dyn_cast<SelectInst>(&move);
      select && !select->getCondition()->getType()->isVectorTy())
    return builder.CreateSelect(select->getCondition(),
                                getShadow(select->getTrueValue()),
                                getShadow(select->getFalseValue()));

  Value *whole = move.getOperand(0), *shadow = getShadow(whole);
  if (auto *extract = dyn_cast<ExtractValueInst>(&move))
    return getPart(shadow,
                   getShadowIndices(whole->getType(), extract->getIndices()));
  if (auto *insert = dyn_cast<InsertValueInst>(&move)) {
    ArrayRef<unsigned> path =
        getShadowIndices(whole->getType(), insert->getIndices());
    Value *part = getShadow(insert->getInsertedValueOperand());
    if (path.size() < insert->getNumIndices())
      part = getLater(getPart(shadow, path), part);
    return path.empty() ? part : builder.CreateInsertValue(shadow, part, path);
  }
  for (Value *operand : drop_begin(move.operand_values()))
    shadow = getLater(shadow, getShadow(operand));
  return shadow;
}

void TicketPropagation::check(Instruction &user, Value *shadow) {
  if (any_of(checks[shadow], [&](Instruction *earlier) {
        return earlier == &user || dominators.dominates(earlier, &user);
      }))
    return;
  checks[shadow].push_back(&user);
  IRBuilder<> builder(&user);
  Type *type = shadow->getType();
  if (type->isIntegerTy()) {
    createCall(builder, getCallInfo(EmulatorCall::UseAccumulator).name,
               builder.getVoidTy(),
               {builder.getInt32(getSiteId(user)), shadow});
    return;
  }
  for (unsigned i = 0; ExtractValueInst::getIndexedType(type, i); ++i)
    check(user, builder.CreateExtractValue(shadow, i));
}

void TicketPropagation::run() {
  SetVector<Instruction *> tainted;
  for (CallInst *call : collectAll<CallInst>(function))
    if (isHook(call, hook::inFlight))
      tainted.insert(call);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < tainted.size(); ++i)
    for (User *user : tainted[i]->users())
      if (isMove(user))
        tainted.insert(cast<Instruction>(user));

  for (BasicBlock *block : ReversePostOrderTraversal(&function)) {
    for (Instruction &instruction : *block) {
      if (tainted.contains(&instruction)) {
        shadows[&instruction] = buildShadow(instruction);
        continue;
      }
      if (isHook(&instruction, hook::ticketOf) || parksAccumulator(instruction))
        continue;
      for (Value *operand : instruction.operand_values())
        if (Value *shadow = shadows.lookup(operand))
          check(instruction, shadow);
    }
  }

  for (Instruction *instruction : tainted)
    if (auto *phi = dyn_cast<PHINode>(instruction);
        phi && shadows.contains(phi))
      for (auto [value, block] :
           zip_equal(phi->incoming_values(), phi->blocks()))
        cast<PHINode>(shadows[phi])->addIncoming(getShadow(value), block);
  for (CallInst *call : collectAll<CallInst>(function))
    if (isHook(call, hook::ticketOf))
      replaceWith(call, getShadow(call->getArgOperand(0)));
  for (CallInst *call : collectAll<CallInst>(function))
    if (isHook(call, hook::inFlight))
      replaceWith(call, call->getArgOperand(0));
}

void cpu::trackAccumulators(Function &function) {
  SmallPtrSet<Type *, 4> types;
  for (Instruction &instruction : instructions(function))
    if (isHook(&instruction, hook::inFlight))
      types.insert(instruction.getType());
  if (types.empty())
    return;
  // This comes first, since SROA splits such loads.
  for (LoadInst *load : collectAll<LoadInst>(function))
    if (auto *slot = dyn_cast<AllocaInst>(
            getUnderlyingObject(load->getPointerOperand()));
        slot && types.contains(load->getType()))
      slot->setMetadata(holderMetadata, MDNode::get(function.getContext(), {}));
  runPasses(function, "sroa,dce");
  TicketPropagation(function).run();
}
