// Upstream's conversion of the warpgroup ops to NVVM is right for one layout
// and size: A along k and B along n, with k = 64, and 128 columns or 64 rows.
// For others it steps through the operands or stores the result wrongly. It
// also takes every warp for one of the block's first warpgroup.
// Test: upstream/warpgroup-ops-assume-one-shape.mlir

#include "IR/LaneEmitter.h"
#include "IR/Sites.h"
#include "Transforms/Workarounds/Passes.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"

using namespace mlir;
using namespace gpurunner;

/// The rows of one wgmma, and the bytes of k that it takes.
static constexpr int64_t wgmmaRows = 64, wgmmaBytes = 32;
/// A descriptor from nvgpu is of boxes whose rows are one swizzle long.
static constexpr int64_t swizzleBytes = 128;

/// What upstream makes of an accumulator: a struct for each 64 rows.
static Type getRegisterType(VectorType matrix) {
  auto repeat = [&](int64_t count, Type type) {
    return LLVM::LLVMStructType::getLiteral(type.getContext(),
                                            SmallVector<Type>(count, type));
  };
  return repeat(matrix.getDimSize(0) / wgmmaRows,
                repeat(matrix.getDimSize(1) / 2, matrix.getElementType()));
}

/// Moves `descriptor` on to the part of its matrix from `line` and `k` on.
static Value advance(Int descriptor, int64_t line, int64_t k,
                     int64_t elementBytes, bool runsAlongK) {
  int64_t row = runsAlongK ? line : k;
  int64_t column = (runsAlongK ? k : line) * elementBytes;
  // Both the address and the distance between boxes are in units of 16 bytes.
  Int boxSize = descriptor >> 16 & 0x3fff;
  return descriptor + (row * swizzleBytes + column % swizzleBytes) / 16 +
         boxSize * (column / swizzleBytes);
}

static NVVM::WGMMATypes getFactorType(Type type) {
  using enum NVVM::WGMMATypes;
  return type.isF16()                ? f16
         : type.isBF16()             ? bf16
         : type.isTF32()             ? tf32
         : isa<Float8E5M2Type>(type) ? e5m2
                                     : e4m3;
}

static LogicalResult expand(nvgpu::WarpgroupMmaOp op) {
  MemRefType typeA = op.getDescriptorA().getType().getTensor();
  Type elementA = typeA.getElementType();
  Type elementB = op.getDescriptorB().getType().getTensor().getElementType();
  VectorType matrix = op.getMatrixC().getType().getFragmented();
  int64_t elementBytes =
      llvm::PowerOf2Ceil(elementA.getIntOrFloatBitWidth()) / 8;
  if (!matrix.getElementType().isF32())
    return emitUnsupported(op.getLoc())
           << "'" << op->getName() << "' needs an accumulator of f32; "
           << "nvvm.wgmma.mma_async takes others";
  int64_t step = wgmmaBytes / elementBytes;
  if (matrix.getDimSize(0) % wgmmaRows || typeA.getDimSize(1) % step)
    return op.emitOpError() << "needs m to be a multiple of " << wgmmaRows
                            << ", and k of " << step;
  if (elementBytes != 2 && (op.getTransposeA() || op.getTransposeB()))
    return op.emitOpError("can transpose only f16 and bf16");

  using namespace NVVM;
  Emitter emit(op);
  Int a = emit.wrap(emit.reinterpret(op.getDescriptorA(), emit.getI64Type()));
  Int b = emit.wrap(emit.reinterpret(op.getDescriptorB(), emit.getI64Type()));
  Value all = emit.reinterpret(op.getMatrixC(), getRegisterType(matrix));
  auto shape =
      emit.getAttr<MMAShapeAttr>(wgmmaRows, matrix.getDimSize(1), step);
  WgmmaFenceAlignedOp::create(emit);
  for (int64_t row = 0; row < matrix.getDimSize(0); row += wgmmaRows) {
    Value sums = LLVM::ExtractValueOp::create(emit, all, row / wgmmaRows);
    for (int64_t k = 0; k < typeA.getDimSize(1); k += step) {
      Value left = advance(a, row, k, elementBytes, !op.getTransposeA());
      Value right = advance(b, 0, k, elementBytes, !op.getTransposeB());
      sums = WgmmaMmaAsyncOp::create(
          emit, sums.getType(), sums, left, right, shape,
          getFactorType(elementA), getFactorType(elementB), WGMMATypes::f32,
          WGMMAScaleOut::one, WGMMAScaleIn::one, WGMMAScaleIn::one,
          op.getTransposeA() ? MMALayout::col : MMALayout::row,
          op.getTransposeB() ? MMALayout::row : MMALayout::col,
          MMAIntOverflowAttr());
    }
    all = LLVM::InsertValueOp::create(emit, all, sums, row / wgmmaRows);
  }
  WgmmaGroupSyncAlignedOp::create(emit);
  WgmmaWaitGroupSyncOp::create(emit, op.getWaitGroup());
  replace(op, emit.reinterpret(all, op.getType()));
  return success();
}

static void expand(nvgpu::WarpgroupMmaStoreOp op, const Target &target) {
  LaneEmitter emit(op, target);
  VectorType matrix = op.getMatrixD().getType().getFragmented();
  Value all = emit.reinterpret(op.getMatrixD(), getRegisterType(matrix));
  Int lane = emit.laneId();
  Int top = (emit.subgroupId() % 4 * 16 + lane / 4).toIndex();
  Int left = (lane % 4 * 2).toIndex();
  for (int64_t part = 0; part < matrix.getDimSize(0) / wgmmaRows; ++part) {
    for (int64_t i = 0; i < matrix.getDimSize(1) / 2; ++i) {
      Value sum = LLVM::ExtractValueOp::create(emit, all, ArrayRef{part, i});
      Value row = top + (part * wgmmaRows + i / 2 % 2 * 8);
      memref::StoreOp::create(emit, sum, op.getDstMemref(),
                              ValueRange{row, left + (i / 4 * 8 + i % 2)});
    }
  }
  op.erase();
}

static LogicalResult expandWarpgroupOps(ModuleOp module, const Target &target) {
  for (auto store : collect<nvgpu::WarpgroupMmaStoreOp>(module))
    expand(store, target);
  for (auto product : collect<nvgpu::WarpgroupMmaOp>(module))
    if (failed(expand(product)))
      return failure();
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_EXPANDWARPGROUPOPS
#include "Transforms/Workarounds/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ExpandWarpgroupOps,
                      expandWarpgroupOps(getOperation(), orDefault(target)))
} // namespace gpurunner
