// Dependence analysis. Accesses to one memref are compared by subscript. That
// different memrefs do not alias is returned as a condition for the caller.
//
// A loop-carried dependence of an affine loop is a solution of a system of
// integer constraints. Non-affine terms become free variables or are dropped,
// which is conservative. Upstream's test is not: it applies an `affine.if`'s
// condition to the `else` too, and considers only one lane of a vector access.

#include "IR/Probes.h"
#include "Transforms/Input/Mapping/Mapping.h"

#include "mlir/Analysis/FlatLinearValueConstraints.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;
using namespace mlir::affine;
using namespace gpurunner;
using namespace gpurunner::mapping;

namespace {
struct Access {
  Operation *op;
  Value memref;
  bool isWrite;
};

/// The constraints on some iterations of a loop.
class ConstraintSystem {
public:
  explicit ConstraintSystem(AffineForOp loop) : loop(loop) {}

  AffineExpr addVariable() {
    return getAffineDimExpr(numVariables++, loop.getContext());
  }
  /// Requires `expr` to be zero, or else not negative.
  void require(AffineExpr expr, bool isZero = false) {
    constraints.push_back(expr);
    areEqualities.push_back(isZero);
  }
  bool isEmpty() const;

  AffineForOp loop;
  /// Loop-invariant values, which all instances share.
  DenseMap<Value, AffineExpr> invariants;

private:
  unsigned numVariables = 0;
  SmallVector<AffineExpr> constraints;
  SmallVector<bool> areEqualities;
};

/// One dynamic instance of an access, in the variables of a system.
class Instance {
public:
  explicit Instance(ConstraintSystem &system) : system(system) {}

  AffineExpr describe(Value value);
  /// The subscripts of any element that `access` touches. Empty if unknown.
  SmallVector<AffineExpr> getSubscripts(Operation *access);
  void addConditions(Operation *access);

private:
  SmallVector<AffineExpr> describe(ArrayRef<AffineExpr> exprs, unsigned numDims,
                                   ValueRange operands);
  SmallVector<AffineExpr> describe(AffineMap map, ValueRange operands) {
    return describe(map.getResults(), map.getNumDims(), operands);
  }
  AffineExpr describe(AffineForOp loop);

  ConstraintSystem &system;
  DenseMap<Value, AffineExpr> own;
};
} // namespace

bool ConstraintSystem::isEmpty() const {
  if (constraints.empty())
    return false;
  return FlatLinearValueConstraints(
             IntegerSet::get(numVariables, 0, constraints, areEqualities))
      .isEmpty();
}

static bool isLinear(AffineExpr expr) {
  bool hasValidDivisors = true;
  expr.walk([&](AffineExpr part) {
    auto binary = dyn_cast<AffineBinaryOpExpr>(part);
    if (!binary || part.getKind() == AffineExprKind::Add ||
        part.getKind() == AffineExprKind::Mul)
      return;
    auto divisor = dyn_cast<AffineConstantExpr>(binary.getRHS());
    hasValidDivisors &= divisor && divisor.getValue() > 0;
  });
  return hasValidDivisors && expr.isPureAffine();
}

SmallVector<AffineExpr> Instance::describe(ArrayRef<AffineExpr> exprs,
                                           unsigned numDims,
                                           ValueRange operands) {
  auto inputs =
      llvm::map_to_vector(operands, [&](Value one) { return describe(one); });
  return llvm::map_to_vector(exprs, [&](AffineExpr expr) {
    expr = expr.replaceDimsAndSymbols(ArrayRef(inputs).take_front(numDims),
                                      ArrayRef(inputs).drop_front(numDims));
    return isLinear(expr) ? expr : system.addVariable();
  });
}

/// The induction variable of `loop`, constrained by its bounds and step.
AffineExpr Instance::describe(AffineForOp loop) {
  auto lower = describe(loop.getLowerBoundMap(), loop.getLowerBoundOperands());
  AffineExpr position = system.addVariable();
  if (lower.size() == 1)
    position = lower.front() + position * loop.getStepAsInt();
  for (AffineExpr bound : lower)
    system.require(position - bound);
  for (AffineExpr bound :
       describe(loop.getUpperBoundMap(), loop.getUpperBoundOperands()))
    system.require(bound - position - 1);
  return position;
}

AffineExpr Instance::describe(Value value) {
  if (std::optional<int64_t> constant = getConstantIntValue(value))
    return getAffineConstantExpr(*constant, value.getContext());
  bool isInvariant = system.loop.isDefinedOutsideOfLoop(value);
  if (AffineExpr known = (isInvariant ? system.invariants : own).lookup(value))
    return known;
  AffineExpr expr;
  if (auto apply = value.getDefiningOp<AffineApplyOp>())
    expr = describe(apply.getMap(), apply.getMapOperands()).front();
  else if (AffineForOp loop = getForInductionVarOwner(value))
    expr = describe(loop);
  else
    expr = system.addVariable();
  return (isInvariant ? system.invariants : own)[value] = expr;
}

SmallVector<AffineExpr> Instance::getSubscripts(Operation *access) {
  auto read = dyn_cast<AffineReadOpInterface>(access);
  auto write = dyn_cast<AffineWriteOpInterface>(access);
  if (!read && !write)
    return {};
  SmallVector<AffineExpr> subscripts =
      read ? describe(read.getAffineMap(), read.getMapOperands())
           : describe(write.getAffineMap(), write.getMapOperands());
  Type type = (read ? read.getValue() : write.getValueToStore()).getType();
  MemRefType memref = read ? read.getMemRefType() : write.getMemRefType();
  if (type == memref.getElementType())
    return subscripts;

  auto lanes = cast<VectorType>(type);
  if (lanes.getRank() > memref.getRank() || lanes.isScalable() ||
      isa<VectorType>(memref.getElementType()))
    return {};
  for (auto [i, count] : llvm::enumerate(lanes.getShape())) {
    int64_t axis = memref.getRank() - lanes.getRank() + int64_t(i);
    AffineExpr lane = system.addVariable();
    system.require(lane);
    system.require(count - 1 - lane);
    subscripts[axis] = subscripts[axis] + lane;
    // A vector that is too long for its row runs on into the next.
    ConstraintSystem beyond = system;
    if (!memref.isDynamicDim(axis))
      beyond.require(subscripts[axis] - memref.getDimSize(axis));
    if (axis > 0 && !beyond.isEmpty())
      return {};
  }
  return subscripts;
}

void Instance::addConditions(Operation *access) {
  for (Operation *op = access; op != system.loop; op = op->getParentOp()) {
    auto choice = dyn_cast<AffineIfOp>(op->getParentOp());
    if (!choice || op->getBlock() != choice.getThenBlock())
      continue;
    IntegerSet set = choice.getIntegerSet();
    for (auto [i, expr] : llvm::enumerate(describe(
             set.getConstraints(), set.getNumDims(), choice.getOperands())))
      system.require(expr, set.isEq(i));
  }
}

/// Whether `later` may touch, in a later iteration, an element of `earlier`.
static bool mayDepend(AffineForOp loop, Operation *earlier, Operation *later) {
  ConstraintSystem system(loop);
  Instance first(system), second(system);
  AffineExpr when = first.describe(loop.getInductionVar());
  system.require(second.describe(loop.getInductionVar()) - when - 1);
  first.addConditions(earlier);
  second.addConditions(later);
  SmallVector<AffineExpr> subscripts = first.getSubscripts(earlier);
  for (auto [one, other] : llvm::zip(subscripts, second.getSubscripts(later)))
    system.require(one - other, /*isZero=*/true);
  return !system.isEmpty();
}

/// Whether each iteration of `loop` has a buffer of its own for `memref`.
static bool isPrivate(AffineForOp loop, Value memref) {
  while (auto view = memref.getDefiningOp<ViewLikeOpInterface>())
    memref = view.getViewSource();
  return !loop.isDefinedOutsideOfLoop(memref) &&
         isa_and_present<memref::AllocOp, memref::AllocaOp>(
             memref.getDefiningOp());
}

/// Returns nullopt if the loop has an effect other than accessing known
/// memrefs.
static std::optional<SmallVector<Access>> findAccesses(AffineForOp loop) {
  SmallVector<Access> accesses;
  auto isUnknown = [&](Operation *op) {
    if (isProbe(op))
      return false;
    auto interface = dyn_cast<MemoryEffectOpInterface>(op);
    if (!interface)
      return !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
    SmallVector<MemoryEffects::EffectInstance> effects;
    interface.getEffects(effects);
    for (const MemoryEffects::EffectInstance &effect : effects) {
      Value memref = effect.getValue();
      if (!memref || !isa<MemRefType>(memref.getType()))
        return true;
      if (isPrivate(loop, memref))
        continue;
      if (!isa<MemoryEffects::Read, MemoryEffects::Write>(effect.getEffect()))
        return true;
      accesses.push_back(
          {op, memref, isa<MemoryEffects::Write>(effect.getEffect())});
    }
    return false;
  };
  if (findOp(loop, isUnknown))
    return std::nullopt;
  return accesses;
}

std::optional<Disjointness>
mapping::findRequiredDisjointness(AffineForOp loop) {
  std::optional<SmallVector<Access>> accesses = findAccesses(loop);
  if (!accesses)
    return std::nullopt;
  Disjointness required;
  for (const Access &write : *accesses) {
    if (!write.isWrite)
      continue;
    // A view that is defined in the loop may differ between iterations.
    if (!loop.isDefinedOutsideOfLoop(write.memref))
      return std::nullopt;
    for (const Access &other : *accesses) {
      if (other.memref == write.memref &&
          (mayDepend(loop, write.op, other.op) ||
           mayDepend(loop, other.op, write.op)))
        return std::nullopt;
      required.insert({write.memref, other.memref});
    }
  }
  return required;
}

std::optional<Disjointness> mapping::findOperandDisjointness(Operation *root) {
  Disjointness required;
  if (auto copy = dyn_cast<memref::CopyOp>(root)) {
    required.insert({copy.getTarget(), copy.getTarget()});
    required.insert({copy.getTarget(), copy.getSource()});
    return required;
  }
  auto op = cast<linalg::LinalgOp>(root);
  for (OpOperand &output : op.getDpsInitsMutable()) {
    AffineMap map = op.getMatchingIndexingMap(&output);
    for (OpOperand &other : op->getOpOperands()) {
      if (!isa<MemRefType>(other.get().getType()) ||
          (op.isDpsInput(&other) && !op.payloadUsesValueFromOperand(&other)))
        continue;
      // An element may be read by the one iteration that writes it.
      if (&other != &output && other.get() == output.get() &&
          (!map.isPermutation() || map != op.getMatchingIndexingMap(&other)))
        return std::nullopt;
      required.insert({output.get(), other.get()});
    }
  }

  // The body may use memrefs itself.
  for (Operation &inner : *op.getBlock()) {
    auto effects = getEffectsRecursively(&inner);
    if (!effects)
      continue;
    for (const MemoryEffects::EffectInstance &effect : *effects) {
      Value memref = effect.getValue();
      if (!memref || !isa<MemRefType>(memref.getType()) ||
          isa<MemoryEffects::Allocate, MemoryEffects::Free>(effect.getEffect()))
        continue;
      if (llvm::is_contained(op.getDpsInits(), memref))
        return std::nullopt;
      for (Value output : op.getDpsInits())
        required.insert({output, memref});
    }
  }
  return required;
}
