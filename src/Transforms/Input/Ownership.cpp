// Frees the buffers that bufferization allocates. Upstream's deallocation takes
// over every buffer of a function and refuses many GPU ops, so it cannot serve
// a program that mixes tensors with memrefs of its own.
//
// Each buffer has one block for its owner, which frees it after its last use.
// A block that yields or returns such a buffer hands it over. Whatever else may
// arrive in the same place is copied first, so ownership is known statically.
// A buffer that escapes is never freed.

#include "IR/Emitter.h"
#include "IR/Escapes.h"
#include "Transforms/Input/Passes.h"
#include "Transforms/Workarounds/Bufferization.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace gpurunner;

/// Whether an allocation or a global stands for a tensor.
static bool isTensorBuffer(Operation *op) {
  return !op->hasAttr(givenAttrName);
}

namespace {
/// One position among what an op or a function passes on: all the operands that
/// go there, and all the values that they become.
struct Channel {
  SmallVector<OpOperand *> senders;
  SmallVector<Value> receivers;
};

class Owners {
public:
  explicit Owners(bool defersFrees) : defersFrees(defersFrees) {}
  void visit(FunctionOpInterface function);

private:
  Reach trace(Value buffer, function_ref<bool(OpOperand &)> isLeftOut);
  bool isLost(const Reach &reach) const;
  SetVector<Value> findTensorAliases(Value buffer);
  bool mayHandOver(Value buffer, Operation *sender);
  bool takeOver(const Channel &channel, Operation *scope);
  void send(OpOperand &operand, Operation *scope);
  void free(Value buffer);
  void visit(func::CallOp call);

  bool defersFrees;
  SymbolTableCollection symbols;
  /// For each function visited, the results that its caller owns.
  DenseMap<Operation *, SmallVector<unsigned>> ownedResults;
  SetVector<Value> owned;
  DenseSet<Value> handedOver;
};
} // namespace

/// None for an op whose flow of values is not known here.
static SmallVector<Channel> findChannels(Operation *op) {
  SmallVector<Channel> channels;
  auto getYielded = [](Region &region, unsigned i) {
    return &region.front().getTerminator()->getOpOperand(i);
  };
  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    for (auto [i, argument] : llvm::enumerate(loop.getBeforeArguments()))
      channels.push_back(
          {{&op->getOpOperand(i), getYielded(loop.getAfter(), i)}, {argument}});
    for (auto [i, argument] : llvm::enumerate(loop.getAfterArguments()))
      channels.push_back({{getYielded(loop.getBefore(), i + 1)},
                          {argument, op->getResult(i)}});
  } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
    for (auto [i, argument] : llvm::enumerate(loop.getRegionIterArgs()))
      channels.push_back(
          {{&loop.getInitArgsMutable()[i], getYielded(loop.getRegion(), i)},
           {argument, op->getResult(i)}});
  } else if (isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(op) &&
             llvm::all_of(op->getRegions(),
                          std::mem_fn(&Region::hasOneBlock))) {
    for (OpResult result : op->getResults()) {
      channels.push_back({{}, {result}});
      for (Region &region : op->getRegions())
        channels.back().senders.push_back(
            getYielded(region, result.getResultNumber()));
    }
  }
  return channels;
}

/// The buffer that `value` is all of.
static Value getWhole(Value value) {
  while (isa_and_present<memref::CastOp, memref::CollapseShapeOp,
                         memref::ExpandShapeOp, memref::ReshapeOp>(
      value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

static MemRefType getDenseType(MemRefType type) {
  return MemRefType::Builder(type).setLayout({});
}

/// Whether a new buffer can stand in for `value`.
static bool canCopy(Value value) {
  auto type = dyn_cast<MemRefType>(value.getType());
  return type && memref::CastOp::areCastCompatible(getDenseType(type), type);
}

static Value copy(Emitter &emit, Value value) {
  return copyToNewBuffer(emit, value, cast<MemRefType>(value.getType()));
}

/// What is owned apart is another buffer, or is this one after its handover.
Reach Owners::trace(Value buffer, function_ref<bool(OpOperand &)> isLeftOut) {
  return traceBuffer(buffer, symbols, isLeftOut,
                     [&](Value alias) { return owned.contains(alias); });
}

bool Owners::isLost(const Reach &reach) const {
  return reach.escapes || (reach.isUsedByAsyncWork && !defersFrees);
}

/// The aliases that stand for tensors, for which a copy would serve as well.
SetVector<Value> Owners::findTensorAliases(Value buffer) {
  return trace(buffer,
               [](OpOperand &use) { return isFoldBarrier(use.getOwner()); })
      .aliases;
}

/// Whether `sender`, which ends the block of `buffer`, is all that outlasts it,
/// and can pass copies in place of its other aliases.
bool Owners::mayHandOver(Value buffer, Operation *sender) {
  auto isSent = [&](OpOperand &use) { return use.getOwner() == sender; };
  Reach reach = trace(buffer, isSent);
  SetVector<Value> tensors = findTensorAliases(buffer);
  return !isLost(reach) &&
         llvm::all_of(sender->getOperands(), [&](Value operand) {
           return !reach.aliases.contains(operand) ||
                  (tensors.contains(operand) && canCopy(operand));
         });
}

/// Makes `operand` a buffer that nothing else owns.
void Owners::send(OpOperand &operand, Operation *scope) {
  Operation *sender = operand.getOwner();
  Value whole = getWhole(operand.get());
  // What enters a loop may still be in use within it, or after.
  if (sender != scope && owned.contains(whole) &&
      whole.getParentBlock() == sender->getBlock() &&
      mayHandOver(whole, sender) && handedOver.insert(whole).second)
    return;
  Emitter emit(sender);
  operand.set(copy(emit, operand.get()));
}

/// Gives the receivers ownership, if `channel` carries a buffer that is owned
/// within `scope`.
bool Owners::takeOver(const Channel &channel, Operation *scope) {
  if (channel.senders.empty() || !canCopy(channel.senders.front()->get()) ||
      (!channel.receivers.empty() && owned.contains(channel.receivers.front())))
    return false;
  auto isSent = [&](Value buffer) {
    SetVector<Value> aliases = findTensorAliases(buffer);
    return llvm::any_of(channel.senders, [&](OpOperand *sender) {
      return aliases.contains(sender->get());
    });
  };
  bool isNeeded = llvm::any_of(owned, [&](Value buffer) {
    return scope->isAncestor(buffer.getParentBlock()->getParentOp()) &&
           isSent(buffer);
  });
  // A caller takes a result for its own to write to, even a constant.
  if (isa<func::FuncOp>(scope))
    scope->walk([&](memref::GetGlobalOp global) {
      isNeeded |= isTensorBuffer(global) && isSent(global);
    });
  if (!isNeeded)
    return false;
  for (OpOperand *sender : channel.senders)
    send(*sender, scope);
  owned.insert_range(channel.receivers);
  return true;
}

void Owners::free(Value buffer) {
  Block *home = buffer.getParentBlock();
  Operation *last = buffer.getDefiningOp();
  Reach reach = trace(buffer, nullptr);
  if (isLost(reach))
    return;
  for (Value alias : reach.aliases) {
    for (Operation *user : alias.getUsers()) {
      user = home->findAncestorOpInBlock(*user);
      if (!user)
        return;
      if (!last || last->isBeforeInBlock(user))
        last = user;
    }
  }
  if (last == &home->back())
    return;
  Emitter emit(last ? last->getNextNode() : &home->front());
  emit.setLoc(buffer.getLoc());
  memref::DeallocOp::create(emit, buffer);
}

/// A call that closes a cycle finds no results listed yet, and so frees none.
void Owners::visit(func::CallOp call) {
  auto callee = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
      call, call.getCalleeAttr());
  if (!callee)
    return;
  visit(callee);
  for (unsigned i : ownedResults[callee])
    owned.insert(call.getResult(i));
}

void Owners::visit(FunctionOpInterface function) {
  if (!ownedResults.try_emplace(function).second)
    return;
  SetVector<Value> callers = std::exchange(owned, {});
  SmallVector<Operation *> ops;
  function.getFunctionBody().walk([&](Operation *op) { ops.push_back(op); });
  for (Operation *op : ops) {
    if (isa<memref::AllocOp>(op) && isTensorBuffer(op))
      owned.insert(op->getResult(0));
    if (auto call = dyn_cast<func::CallOp>(op))
      visit(call);
    // What a loop owns in one position it may pass on in another.
    SmallVector<Channel> channels = findChannels(op);
    while (llvm::any_of(channels,
                        [&](const Channel &one) { return takeOver(one, op); }))
      continue;
  }

  for (unsigned i : llvm::seq(function.getNumResults())) {
    Channel result;
    for (auto exit : function.getFunctionBody().getOps<func::ReturnOp>())
      result.senders.push_back(&exit->getOpOperand(i));
    if (takeOver(result, function))
      ownedResults[function].push_back(i);
  }
  for (Value buffer : owned)
    if (!handedOver.contains(buffer))
      free(buffer);
  owned = std::move(callers);
}

static void freeTensorBuffers(ModuleOp module, bool defersFrees) {
  for (Operation *one : collect<ModuleOp, gpu::GPUModuleOp>(module)) {
    Owners owners(defersFrees);
    for (auto function : one->getRegion(0).getOps<FunctionOpInterface>())
      owners.visit(function);
  }
  for (Operation *op :
       collect<memref::AllocOp, memref::CastOp, memref::GetGlobalOp>(module))
    op->removeAttr(givenAttrName);
}

namespace gpurunner {
#define GEN_PASS_DEF_FREEBUFFERS
#include "Transforms/Input/Passes.h.inc"
GPURUNNER_DEFINE_PASS(FreeBuffers,
                      freeTensorBuffers(getOperation(), defersFrees))
} // namespace gpurunner
