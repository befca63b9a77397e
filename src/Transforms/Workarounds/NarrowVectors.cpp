// Rewrites the bitcasts and kernel arguments of vectors that LLVM miscompiles.

#include "IR/Emitter.h"
#include "Transforms/Workarounds/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace gpurunner;

/// Bitcasts to lanes of `toWidth`. Each round shuffles into every result lane
/// the next source lane that overlaps it, and shifts that into position.
static Int regroup(Emitter &emit, Value source, int64_t toWidth) {
  auto type = cast<VectorType>(source.getType());
  int64_t fromWidth = type.getElementTypeBitWidth();
  int64_t numLanes = type.getNumElements() * fromWidth / toWidth;
  unsigned width =
      llvm::PowerOf2Ceil(std::max<int64_t>({fromWidth, toWidth, 8}));
  auto wideType = VectorType::get(numLanes, emit.getIntegerType(width));
  auto constant = [&](ArrayRef<APInt> lanes) -> Value {
    return arith::ConstantOp::create(emit,
                                     DenseElementsAttr::get(wideType, lanes));
  };

  Value wide = emit.wrap(source).toBits(width);
  Int result = emit.constant(wideType, 0);
  for (int64_t piece = 0;; ++piece) {
    SmallVector<int64_t> sources;
    SmallVector<APInt> down, up, kept;
    for (int64_t lane : llvm::seq(numLanes)) {
      int64_t from = lane * toWidth / fromWidth + piece;
      int64_t distance = from * fromWidth - lane * toWidth;
      bool overlaps = distance < toWidth;
      sources.push_back(overlaps ? from : 0);
      down.emplace_back(width, std::max<int64_t>(-distance, 0));
      up.emplace_back(width, overlaps ? std::max<int64_t>(distance, 0) : 0);
      kept.push_back(APInt::getLowBitsSet(width, overlaps ? toWidth : 0));
    }
    if (llvm::all_of(kept, std::mem_fn(&APInt::isZero)))
      return result.toBits(toWidth);
    Int pieces =
        emit.wrap(vector::ShuffleOp::create(emit, wide, wide, sources));
    result =
        result | (pieces >> constant(down) << constant(up) & constant(kept));
  }
}

/// LLVM folds a bitcast between vectors as if one element's width divided the
/// other's, and merges bitcasts into such ones. It also misplaces the tail of a
/// row of sub-byte elements that it has to pad. So where a width, or the length
/// of such a row, is not a power of two, the bits are moved by shifts instead.
/// Test: upstream/odd-width-bitcast-folded-wrongly.ll
static void expand(Operation *bitcast) {
  Value source = bitcast->getOperand(0);
  Type type = bitcast->getResult(0).getType();
  Type from = getElementTypeOrSelf(source), to = getElementTypeOrSelf(type);
  if (!from.isIntOrFloat() || !to.isIntOrFloat())
    return;
  unsigned fromWidth = from.getIntOrFloatBitWidth();
  unsigned toWidth = to.getIntOrFloatBitWidth();
  auto isOdd = [](Type whole, unsigned width) {
    auto vector = dyn_cast<VectorType>(whole);
    return vector && (!llvm::isPowerOf2_32(width) ||
                      (width < 8 && vector.getRank() > 0 &&
                       !llvm::isPowerOf2_64(vector.getShape().back())));
  };
  if (fromWidth == toWidth ||
      !(isOdd(source.getType(), fromWidth) || isOdd(type, toWidth)))
    return;

  Emitter emit(bitcast);
  Value bits = emit.bitsOf(source);
  if (auto lanes = dyn_cast<VectorType>(bits.getType()))
    bits = emit.make<vector::ShapeCastOp>(
        VectorType::get(lanes.getNumElements(), lanes.getElementType()), bits);
  else
    bits = emit.make<vector::BroadcastOp>(VectorType::get(1, bits.getType()),
                                          bits);
  Value result = emit.fromBits(regroup(emit, bits, toWidth), to);
  replace(bitcast, isa<VectorType>(type)
                       ? emit.make<vector::ShapeCastOp>(type, result)
                       : emit.make<vector::ExtractOp>(result, 0));
}

static void expandNarrowBitcasts(ModuleOp module) {
  llvm::for_each(collect<vector::BitCastOp, LLVM::BitcastOp>(module), expand);
}

/// The width that the elements of an argument of `type` are passed in, if that
/// is not their own.
static std::optional<unsigned> findPassedWidth(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || !vector.getElementType().isIntOrFloat())
    return std::nullopt;
  unsigned width = getStoredWidth(vector.getElementTypeBitWidth());
  if (width == vector.getElementTypeBitWidth())
    return std::nullopt;
  return width;
}

/// The host packs sub-byte vector elements, but NVPTX reads those of a kernel
/// parameter as if they were padded.
/// Test: upstream/nvptx-kernel-reads-past-packed-vector.ll
static void widenVectorArguments(ModuleOp module) {
  SymbolTableCollection symbols;
  for (auto launch : collect<gpu::LaunchFuncOp>(module)) {
    Emitter emit(launch);
    for (OpOperand &argument : launch.getKernelOperandsMutable())
      if (auto width = findPassedWidth(argument.get().getType());
          width &&
          symbols.lookupSymbolIn<gpu::GPUFuncOp>(module, launch.getKernel()))
        argument.set(emit.bitsOf(argument.get()).toBits(*width));
  }
  for (auto kernel : collect<gpu::GPUFuncOp>(module)) {
    if (!kernel.isKernel())
      continue;
    Emitter emit(kernel);
    auto arguments = kernel.getArguments().take_front(kernel.getNumArguments());
    for (Value argument : arguments) {
      std::optional<unsigned> width = findPassedWidth(argument.getType());
      if (!width)
        continue;
      Type element = getElementTypeOrSelf(argument);
      retype(emit, argument,
             withElement(argument.getType(), emit.getIntegerType(*width)),
             [&](Value wide) {
               return emit.fromBits(
                   emit.wrap(wide).toBits(element.getIntOrFloatBitWidth()),
                   element);
             });
    }
    kernel.setFunctionType(
        emit.getFunctionType(ValueRange(arguments).getTypes(), {}));
  }
}

namespace gpurunner {
#define GEN_PASS_DEF_EXPANDNARROWBITCASTS
#define GEN_PASS_DEF_WIDENVECTORARGUMENTS
#include "Transforms/Workarounds/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ExpandNarrowBitcasts,
                      expandNarrowBitcasts(getOperation()))
GPURUNNER_DEFINE_PASS(WidenVectorArguments,
                      widenVectorArguments(getOperation()))
} // namespace gpurunner
