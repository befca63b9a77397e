// Upstream adds the indices of a gather or scatter to the base address,
// ignoring the memref's strides. We read them as its vectorizer means them: as
// row-major element positions, which may cross rows.
// Test: upstream/{gather,scatter}-ignores-strides.mlir

#include "IR/Emitter.h"
#include "Transforms/Workarounds/Passes.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace gpurunner;

/// Rewrites `op` to access a 1-D view, with the strides applied to its indices.
template <typename Op>
static void applyStrides(Op op) {
  auto type = dyn_cast<MemRefType>(op.getBase().getType());
  if (!type || !type.isStrided() || type.getRank() == 0 ||
      type.areTrailingDimsContiguous(type.getRank()))
    return;
  Emitter emit(isa<vector::MaskOp>(op->getParentOp()) ? op->getParentOp() : op);
  auto fields = memref::ExtractStridedMetadataOp::create(emit, op.getBase());
  Type lanes = withElement(op.getIndices().getType(), emit.getIndexType());
  auto splat = [&](Value scalar) {
    return emit.wrap(emit.make<vector::BroadcastOp>(lanes, scalar));
  };

  Int position = emit.index(0);
  for (auto [offset, size] : llvm::zip(op.getOffsets(), fields.getSizes()))
    position = position * size + offset;
  position =
      splat(position) +
      emit.wrap(op.getIndices()).to(emit.getIndexType(), /*isSigned=*/true);
  Int distance = emit.constant(lanes, 0);
  for (int64_t axis = type.getRank() - 1; axis > 0; --axis) {
    // An empty memref can be gathered from, with no lane on.
    Int size = emit.wrap(fields.getSizes()[axis]);
    size = splat(size.eq(0).select(1, size));
    distance = distance + position % size * splat(fields.getStrides()[axis]);
    position = position / size;
  }
  distance = distance + position * splat(fields.getStrides()[0]);

  auto row = MemRefType::get(
      {ShapedType::kDynamic}, type.getElementType(),
      StridedLayoutAttr::get(op.getContext(), ShapedType::kDynamic, {1}),
      type.getMemorySpace());
  op.getBaseMutable().set(memref::ReinterpretCastOp::create(
      emit, row, fields.getBaseBuffer(), OpFoldResult(fields.getOffset()),
      OpFoldResult(fields.getSizes()[0]), OpFoldResult(emit.getIndexAttr(1))));
  op.getOffsetsMutable().assign(Value(emit.index(0)));
  op.getIndicesMutable().set(distance);
}

static void expandGathers(ModuleOp module) {
  llvm::for_each(collect<vector::GatherOp>(module),
                 applyStrides<vector::GatherOp>);
  llvm::for_each(collect<vector::ScatterOp>(module),
                 applyStrides<vector::ScatterOp>);
}

namespace gpurunner {
#define GEN_PASS_DEF_EXPANDGATHERS
#include "Transforms/Workarounds/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ExpandGathers, expandGathers(getOperation()))
} // namespace gpurunner
