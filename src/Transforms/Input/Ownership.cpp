// Ownership-based deallocation of the buffers that bufferization allocates.
// Upstream's pass takes over every buffer of a function and rejects many GPU
// ops, so it cannot handle a program that mixes tensors with its own memrefs.
//
// Each buffer is owned by one block, which frees it after its last use, or
// transfers ownership by yielding or returning it. Any other value that may
// reach the same result is copied first, so ownership is known statically. A
// buffer that escapes is never freed.

#include "IR/Emitter.h"
#include "IR/Escapes.h"
#include "Transforms/Input/Passes.h"
#include "Transforms/Workarounds/Bufferization.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace gpurunner;

/// Whether bufferization created this allocation or global for a tensor.
static bool isTensorBuffer(Operation *op) {
  return !op->hasAttr(preexistingAttrName);
}

namespace {
/// One result or loop-carried value: the operands that are forwarded to it, and
/// the block arguments and results that they become.
struct ValueFlow {
  SmallVector<OpOperand *> operands;
  SmallVector<Value> inputs;
};

class Deallocator {
public:
  explicit Deallocator(bool defersFrees) : defersFrees(defersFrees) {}
  void visit(FunctionOpInterface function);

private:
  EscapeInfo trace(Value buffer, function_ref<bool(OpOperand &)> isIgnored);
  bool mayEscape(const EscapeInfo &info) const;
  SetVector<Value> findTensorAliases(Value buffer);
  bool mayTransfer(Value buffer, Operation *user);
  bool transferOwnership(const ValueFlow &flow, Operation *scope);
  void moveOrCopy(OpOperand &operand, Operation *scope);
  void free(Value buffer);
  void visit(func::CallOp call);

  bool defersFrees;
  SymbolTableCollection symbols;
  /// For each function visited, the results that its caller owns.
  DenseMap<Operation *, SmallVector<unsigned>> ownedResults;
  SetVector<Value> owned;
  DenseSet<Value> transferred;
};
} // namespace

/// Empty for an op whose control flow is not modelled here.
static SmallVector<ValueFlow> findFlows(Operation *op) {
  SmallVector<ValueFlow> flows;
  auto getYielded = [](Region &region, unsigned i) {
    return &region.front().getTerminator()->getOpOperand(i);
  };
  if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    for (auto [i, argument] : llvm::enumerate(loop.getBeforeArguments()))
      flows.push_back(
          {{&op->getOpOperand(i), getYielded(loop.getAfter(), i)}, {argument}});
    for (auto [i, argument] : llvm::enumerate(loop.getAfterArguments()))
      flows.push_back({{getYielded(loop.getBefore(), i + 1)},
                       {argument, op->getResult(i)}});
  } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
    for (auto [i, argument] : llvm::enumerate(loop.getRegionIterArgs()))
      flows.push_back(
          {{&loop.getInitArgsMutable()[i], getYielded(loop.getRegion(), i)},
           {argument, op->getResult(i)}});
  } else if (isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(op) &&
             llvm::all_of(op->getRegions(),
                          std::mem_fn(&Region::hasOneBlock))) {
    for (OpResult result : op->getResults()) {
      flows.push_back({{}, {result}});
      for (Region &region : op->getRegions())
        flows.back().operands.push_back(
            getYielded(region, result.getResultNumber()));
    }
  }
  return flows;
}

/// Strips the casts and reshapes that cover their whole source.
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

/// Whether a dense copy can be cast to the type of `value`.
static bool canCopy(Value value) {
  auto type = dyn_cast<MemRefType>(value.getType());
  return type && memref::CastOp::areCastCompatible(getDenseType(type), type);
}

/// Stops at other owned values: each is a distinct buffer, or this one after
/// its ownership was transferred.
EscapeInfo Deallocator::trace(Value buffer,
                              function_ref<bool(OpOperand &)> isIgnored) {
  return traceBuffer(buffer, symbols, isIgnored,
                     [&](Value alias) { return owned.contains(alias); });
}

bool Deallocator::mayEscape(const EscapeInfo &info) const {
  return info.escapes || (info.isUsedByAsyncWork && !defersFrees);
}

/// The aliases that were tensors, and so may be replaced by copies.
SetVector<Value> Deallocator::findTensorAliases(Value buffer) {
  return trace(buffer,
               [](OpOperand &use) { return isFoldBarrier(use.getOwner()); })
      .aliases;
}

/// Whether `buffer` leaves its block only through the terminator `user`, whose
/// other operands that alias it can be replaced by copies.
bool Deallocator::mayTransfer(Value buffer, Operation *user) {
  auto isForwarded = [&](OpOperand &use) { return use.getOwner() == user; };
  EscapeInfo info = trace(buffer, isForwarded);
  SetVector<Value> tensors = findTensorAliases(buffer);
  return !mayEscape(info) &&
         llvm::all_of(user->getOperands(), [&](Value operand) {
           return !info.aliases.contains(operand) ||
                  (tensors.contains(operand) && canCopy(operand));
         });
}

/// Makes `operand` a buffer that nothing else owns.
void Deallocator::moveOrCopy(OpOperand &operand, Operation *scope) {
  Operation *user = operand.getOwner();
  Value whole = getWhole(operand.get());
  // What enters a loop may still be in use within it, or after.
  if (user != scope && owned.contains(whole) &&
      whole.getParentBlock() == user->getBlock() && mayTransfer(whole, user) &&
      transferred.insert(whole).second)
    return;
  Emitter emit(user);
  Value value = operand.get();
  operand.set(copyToNewBuffer(emit, value, cast<MemRefType>(value.getType())));
}

/// Transfers ownership to the successor inputs, if `flow` may carry a buffer
/// that is owned within `scope`.
bool Deallocator::transferOwnership(const ValueFlow &flow, Operation *scope) {
  if (flow.operands.empty() || !canCopy(flow.operands.front()->get()) ||
      (!flow.inputs.empty() && owned.contains(flow.inputs.front())))
    return false;
  auto isForwarded = [&](Value buffer) {
    SetVector<Value> aliases = findTensorAliases(buffer);
    return llvm::any_of(flow.operands, [&](OpOperand *operand) {
      return aliases.contains(operand->get());
    });
  };
  bool isNeeded = llvm::any_of(owned, [&](Value buffer) {
    return scope->isAncestor(buffer.getParentBlock()->getParentOp()) &&
           isForwarded(buffer);
  });
  // A caller may write to a result, so a constant must be returned as a copy.
  if (isa<func::FuncOp>(scope))
    scope->walk([&](memref::GetGlobalOp global) {
      isNeeded |= isTensorBuffer(global) && isForwarded(global);
    });
  if (!isNeeded)
    return false;
  for (OpOperand *operand : flow.operands)
    moveOrCopy(*operand, scope);
  owned.insert_range(flow.inputs);
  return true;
}

void Deallocator::free(Value buffer) {
  Block *home = buffer.getParentBlock();
  Operation *last = buffer.getDefiningOp();
  EscapeInfo info = trace(buffer, nullptr);
  if (mayEscape(info))
    return;
  for (Value alias : info.aliases) {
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

/// A recursive call finds no owned results recorded yet, and so frees none.
void Deallocator::visit(func::CallOp call) {
  auto callee = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
      call, call.getCalleeAttr());
  if (!callee)
    return;
  visit(callee);
  for (unsigned i : ownedResults[callee])
    owned.insert(call.getResult(i));
}

void Deallocator::visit(FunctionOpInterface function) {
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
    // Iterate to a fixed point, since a loop may permute its iter_args.
    SmallVector<ValueFlow> flows = findFlows(op);
    while (llvm::any_of(flows, [&](const ValueFlow &one) {
      return transferOwnership(one, op);
    }))
      continue;
  }

  for (unsigned i : llvm::seq(function.getNumResults())) {
    ValueFlow result;
    for (auto exit : function.getFunctionBody().getOps<func::ReturnOp>())
      result.operands.push_back(&exit->getOpOperand(i));
    if (transferOwnership(result, function))
      ownedResults[function].push_back(i);
  }
  for (Value buffer : owned)
    if (!transferred.contains(buffer))
      free(buffer);
  owned = std::move(callers);
}

static void freeTensorBuffers(ModuleOp module, bool defersFrees) {
  for (Operation *one : collect<ModuleOp, gpu::GPUModuleOp>(module)) {
    Deallocator deallocator(defersFrees);
    for (auto function : one->getRegion(0).getOps<FunctionOpInterface>())
      deallocator.visit(function);
  }
  for (Operation *op :
       collect<memref::AllocOp, memref::CastOp, memref::GetGlobalOp>(module))
    op->removeAttr(preexistingAttrName);
}

namespace gpurunner {
#define GEN_PASS_DEF_FREEBUFFERS
#include "Transforms/Input/Passes.h.inc"
GPURUNNER_DEFINE_PASS(FreeBuffers,
                      freeTensorBuffers(getOperation(), defersFrees))
} // namespace gpurunner
