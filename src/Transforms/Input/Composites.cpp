// Rewrites, mostly as linalg.generic, the ops that upstream cannot bufferize or
// cannot turn into loops, whatever their shapes.

#include "IR/Emitter.h"
#include "IR/Types.h"
#include "Transforms/Input/Passes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;
using utils::IteratorType;

using Values = SmallVector<Value>;
using Formula = function_ref<Value(ValueRange)>;

/// A generic with one output. It reduces the dimensions that the last of `maps`
/// leaves out.
static linalg::GenericOp buildGeneric(Emitter &emit, ValueRange inputs,
                                      Value output, ArrayRef<AffineMap> maps,
                                      Formula formula) {
  SmallVector<IteratorType> iterators;
  for (unsigned dimension : llvm::seq(maps.back().getNumDims()))
    iterators.push_back(maps.back().isFunctionOfDim(dimension)
                            ? IteratorType::parallel
                            : IteratorType::reduction);
  SmallVector<Type> results;
  if (isa<TensorType>(output.getType()))
    results.push_back(output.getType());
  return linalg::GenericOp::create(
      emit, results, inputs, output, maps, iterators,
      [&](OpBuilder &body, Location, ValueRange elements) {
        OpBuilder::InsertionGuard guard(emit);
        emit.setInsertionPointToEnd(body.getBlock());
        linalg::YieldOp::create(emit, formula(elements));
      });
}

/// A tensor like `shape`, whose elements are `formula` of their indices.
static Value tabulate(Emitter &emit, Value shape, Formula formula) {
  int64_t rank = cast<ShapedType>(shape.getType()).getRank();
  return buildGeneric(emit, {}, shape, emit.getMultiDimIdentityMap(rank),
                      [&](ValueRange) {
                        Values indices;
                        for (int64_t axis : llvm::seq(rank))
                          indices.push_back(
                              linalg::IndexOp::create(emit, axis));
                        return formula(indices);
                      })
      .getResult(0);
}

static Int getTile(Emitter &emit, OpFoldResult tile) {
  auto value = dyn_cast<Value>(tile);
  return value ? emit.wrap(value) : emit.index(*getConstantIntValue(tile));
}

static Value expand(Emitter &emit, linalg::PackOp pack) {
  Value source = pack.getSource(), padding = pack.getPaddingValue();
  return tabulate(emit, pack.getDest(), [&](ValueRange packed) -> Value {
    Values plain(packed.take_front(pack.getSourceRank()));
    for (auto [index, axis] : llvm::zip(packed, pack.getOuterDimsPerm()))
      plain[axis] = index;
    Int isInside = emit.constant(emit.getI1Type(), -1);
    for (auto [axis, tile, within] :
         llvm::zip(pack.getInnerDimsPos(), pack.getMixedTiles(),
                   packed.drop_front(plain.size()))) {
      Int index = getTile(emit, tile) * plain[axis] + within;
      plain[axis] = index;
      if (padding)
        isInside = isInside & index.lt(emit.make<tensor::DimOp>(source, axis));
    }
    if (!padding)
      return tensor::ExtractOp::create(emit, source, plain);
    auto choice = scf::IfOp::create(emit, padding.getType(), isInside,
                                    /*withElseRegion=*/true);
    OpBuilder::InsertionGuard guard(emit);
    emit.setInsertionPointToEnd(choice.thenBlock());
    scf::YieldOp::create(emit,
                         Value(tensor::ExtractOp::create(emit, source, plain)));
    emit.setInsertionPointToEnd(choice.elseBlock());
    scf::YieldOp::create(emit, padding);
    return choice.getResult(0);
  });
}

static Value expand(Emitter &emit, linalg::UnPackOp unpack) {
  return tabulate(emit, unpack.getDest(), [&](ValueRange plain) -> Value {
    Values outer(plain), inner;
    for (auto [axis, tile] :
         llvm::zip(unpack.getInnerDimsPos(), unpack.getMixedTiles())) {
      outer[axis] = emit.wrap(plain[axis]) / getTile(emit, tile);
      inner.push_back(emit.wrap(plain[axis]) % getTile(emit, tile));
    }
    Values packed = outer;
    for (auto [index, axis] : llvm::zip(packed, unpack.getOuterDimsPerm()))
      index = outer[axis];
    packed.append(inner);
    return tensor::ExtractOp::create(emit, unpack.getSource(), packed);
  });
}

namespace {
/// The slices that a gather or scatter selects with an index tensor, `table`.
/// The `stack` tensor holds them, and its leading axes are the table's.
class Slices {
public:
  Slices(TypedValue<RankedTensorType> table, ArrayRef<int64_t> picked,
         RankedTensorType whole, RankedTensorType stack)
      : table(table), picked(picked), rank(whole.getRank()),
        numLeading(table.getType().getRank() - 1) {
    bool keepsUnits = stack.getRank() == numLeading + rank;
    for (int64_t axis : llvm::seq(rank))
      if (keepsUnits || !llvm::is_contained(picked, axis))
        axes.push_back(axis);
  }

  /// The size of the stack along `axis`.
  Value getSize(Emitter &emit, Value whole, int64_t axis) const {
    return axis < numLeading
               ? emit.make<tensor::DimOp>(table, axis)
               : emit.make<tensor::DimOp>(whole, axes[axis - numLeading]);
  }

  /// From an element's indices in the stack to those in the whole tensor.
  Values locate(Emitter &emit, ValueRange stacked) const {
    Values indices(rank);
    for (auto [axis, index] : llvm::zip(axes, stacked.drop_front(numLeading)))
      indices[axis] = index;
    for (auto [i, axis] : llvm::enumerate(picked)) {
      Values entry(stacked.take_front(numLeading));
      entry.push_back(emit.index(int64_t(i)));
      indices[axis] =
          emit.wrap(tensor::ExtractOp::create(emit, table, entry)).toIndex();
    }
    return indices;
  }

private:
  Value table;
  ArrayRef<int64_t> picked;
  int64_t rank, numLeading;
  /// The whole tensor's axis for each of the stack's after the leading ones.
  SmallVector<int64_t> axes;
};
} // namespace

static Value expand(Emitter &emit, tensor::GatherOp gather) {
  Value source = gather.getSource();
  RankedTensorType type = gather.getResultType();
  Slices slices(gather.getIndices(), gather.getGatherDims(),
                gather.getSourceType(), type);
  Values sizes;
  for (int64_t axis : llvm::seq(type.getRank()))
    if (type.isDynamicDim(axis))
      sizes.push_back(slices.getSize(emit, source, axis));
  Value empty = tensor::EmptyOp::create(emit, type, sizes);
  return tabulate(emit, empty, [&](ValueRange indices) -> Value {
    return tensor::ExtractOp::create(emit, source,
                                     slices.locate(emit, indices));
  });
}

/// A generic cannot choose where it writes, so this one becomes loops.
static Value expand(Emitter &emit, tensor::ScatterOp scatter) {
  Value source = scatter.getSource();
  Slices slices(scatter.getIndices(), scatter.getScatterDims(),
                scatter.getDestType(), scatter.getSourceType());
  Values sizes;
  for (int64_t axis : llvm::seq(scatter.getSourceType().getRank()))
    sizes.push_back(emit.make<tensor::DimOp>(source, axis));
  auto insert = [&](OpBuilder &body, Location, ValueRange indices,
                    ValueRange soFar) -> scf::ValueVector {
    OpBuilder::InsertionGuard guard(emit);
    emit.restoreInsertionPoint(body.saveInsertionPoint());
    Value element = tensor::ExtractOp::create(emit, source, indices);
    return {tensor::InsertOp::create(emit, element, soFar.front(),
                                     slices.locate(emit, indices))};
  };
  Values zeros(sizes.size(), emit.index(0)), ones(sizes.size(), emit.index(1));
  return scf::buildLoopNest(emit, emit.getLoc(), zeros, sizes, ones,
                            scatter.getDest(), insert)
      .results.front();
}

static Value expand(Emitter &emit, tensor::BitcastOp bitcast) {
  return arith::BitcastOp::create(emit, bitcast.getType(), bitcast.getSource());
}

template <typename... Ops>
static void expandAll(ModuleOp module) {
  for (Operation *op : collect<Ops...>(module)) {
    if (op->getNumResults() != 1 ||
        sparse_tensor::hasAnySparseOperandOrResult(op))
      continue;
    Emitter emit(op);
    Value result = llvm::TypeSwitch<Operation *, Value>(op).Case<Ops...>(
        [&](auto specific) { return expand(emit, specific); });
    replace(op, result);
  }
}

/// Upstream would use an operand as the destination, but a sparse one has
/// storage only for its existing entries.
static void expandSparseElementwise(Operation *op) {
  Emitter emit(op);
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  Values tensors = llvm::filter_to_vector(op->getOperands(), [](Value operand) {
    return isa<TensorType>(operand.getType());
  });
  Value output = tensor::EmptyOp::create(
      emit, type,
      tensor::createDynamicDimValues(emit, emit.getLoc(), tensors.front()));
  SmallVector<AffineMap> maps(tensors.size() + 1,
                              emit.getMultiDimIdentityMap(type.getRank()));
  auto applyToElements = [&](ValueRange elements) {
    IRMapping mapping;
    mapping.map(tensors, elements.drop_back());
    Value element = emit.clone(*op, mapping)->getResult(0);
    element.setType(type.getElementType());
    return element;
  };
  replace(op, Value(buildGeneric(emit, tensors, output, maps, applyToElements)
                        .getResult(0)));
}

static LogicalResult expandTensorOps(ModuleOp module) {
  module.walk([](Operation *op) {
    if (OpTrait::hasElementwiseMappableTraits(op) && op->getNumResults() == 1 &&
        sparse_tensor::hasAnySparseResult(op))
      expandSparseElementwise(op);
  });
  expandAll<linalg::PackOp, linalg::UnPackOp, tensor::GatherOp,
            tensor::ScatterOp, tensor::BitcastOp>(module);

  RewritePatternSet patterns(module.getContext());
  linalg::populateElementwiseToLinalgConversionPatterns(patterns);
  linalg::populateDecomposeWinogradOpsPatterns(patterns);
  tensor::populateDecomposeTensorConcatPatterns(patterns);
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  auto ops = collectIf(module, [](Operation *op) {
    return hasTensor(op->getResultTypes()) &&
           !sparse_tensor::hasAnySparseOperandOrResult(op);
  });
  // Upstream would fold `x - x` into a constant, even of a dynamic shape.
  return applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig()
          .setStrictness(GreedyRewriteStrictness::ExistingOps)
          .enableFolding(false));
}

/// The output is written last, so it may alias the input. Floats narrower than
/// 32 bits are computed in f32, since a long sum would lose its small terms.
static void expand(linalg::SoftmaxOp softmax) {
  Emitter emit(softmax);
  Value input = softmax.getInput();
  auto stored = cast<FloatType>(getElementTypeOrSelf(input));
  FloatType element = stored.getWidth() < 32 ? emit.getF32Type() : stored;
  AffineMap all = emit.getMultiDimIdentityMap(softmax.getInputOperandRank());
  AffineMap rows = all.dropResult(softmax.getDimension());
  SmallVector<OpFoldResult> sizes =
      memref::getMixedSizes(emit, emit.getLoc(), input);
  sizes.erase(sizes.begin() + softmax.getDimension());

  auto allocateRows = [&](const APFloat &initial) {
    Value buffer = memref::AllocOp::create(emit, sizes, element);
    Value value = arith::ConstantFloatOp::create(emit, element, initial);
    linalg::FillOp::create(emit, value, buffer);
    return buffer;
  };
  auto widen = [&](Value x) {
    return element == stored ? x : emit.make<arith::ExtFOp>(element, x);
  };
  auto shiftedExp = [&](ValueRange x) {
    return emit.make<math::ExpOp>(emit.make<arith::SubFOp>(widen(x[0]), x[1]));
  };
  const llvm::fltSemantics &semantics = element.getFloatSemantics();
  Value maxima =
      allocateRows(APFloat::getLargest(semantics, /*Negative=*/true));
  buildGeneric(emit, input, maxima, {all, rows}, [&](ValueRange x) {
    return emit.make<arith::MaxNumFOp>(widen(x[0]), x[1]);
  });
  Value sums = allocateRows(APFloat::getZero(semantics));
  buildGeneric(emit, {input, maxima}, sums, {all, rows, rows},
               [&](ValueRange x) {
                 return emit.make<arith::AddFOp>(shiftedExp(x), x[2]);
               });
  auto divide = [&](ValueRange x) {
    Value quotient = emit.make<arith::DivFOp>(shiftedExp(x), x[2]);
    return element == stored ? quotient
                             : emit.make<arith::TruncFOp>(stored, quotient);
  };
  buildGeneric(emit, {input, maxima, sums}, softmax.getOutput(),
               {all, rows, rows, all}, divide)
      ->setDiscardableAttrs(softmax->getDiscardableAttrDictionary());
  memref::DeallocOp::create(emit, maxima);
  memref::DeallocOp::create(emit, sums);
  softmax.erase();
}

static LogicalResult expandSoftmax(ModuleOp module) {
  for (auto op : collect<linalg::SoftmaxOp>(module)) {
    Type element = getElementTypeOrSelf(op->getOperand(0));
    if (!isa<FloatType>(element) ||
        element != getElementTypeOrSelf(op->getOperand(1)))
      return op->emitError("a softmax must take and give one type of floats");
    expand(op);
  }
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_EXPANDTENSOROPS
#define GEN_PASS_DEF_EXPANDSOFTMAX
#include "Transforms/Input/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ExpandTensorOps, expandTensorOps(getOperation()))
GPURUNNER_DEFINE_PASS(ExpandSoftmax, expandSoftmax(getOperation()))
} // namespace gpurunner
