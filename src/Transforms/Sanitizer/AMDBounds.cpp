// Bounds checks for the `amdgpu` dialect's memory ops. An access that the
// hardware's own range check turns away is no mistake.

#include "IR/BufferSpaces.h"
#include "IR/Types.h"
#include "Transforms/Sanitizer/BoundsEmitter.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::sanitizer;

bool sanitizer::isFatBuffer(Value memref) {
  auto space = dyn_cast_or_null<IntegerAttr>(
      getAddressSpace(cast<BaseMemRefType>(memref.getType()).getMemorySpace()));
  return space && space.getInt() == fatPointerSpace;
}

bool sanitizer::isRangeChecked(Value memref) {
  if (!isFatBuffer(memref))
    return false;
  for (Operation *op = memref.getDefiningOp();
       isa_and_present<ViewLikeOpInterface, UnrealizedConversionCastOp>(op);
       op = op->getOperand(0).getDefiningOp())
    if (auto cast = dyn_cast<amdgpu::FatRawBufferCastOp>(op))
      return cast.getBoundsCheck();
  return true;
}

namespace {
/// These ops see a memref as one row of elements.
class AMDAccessCheck : BoundsEmitter {
public:
  using BoundsEmitter::BoundsEmitter;
  void run();

private:
  struct Linear {
    Int index, size;
  };
  Linear linearize(Value memref, ValueRange indices);
  /// How many elements of `memref` a value of `type` covers.
  int64_t countElements(Value memref, Type type);
  void checkRead(Value memref, ValueRange indices, Type type);
  template <typename Op>
  void checkRawBuffer(Op access);
  void check(amdgpu::GatherToLDSOp gather);
};
} // namespace

static int64_t countBits(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() * countBits(vector.getElementType())
                : int64_t(DataLayout().getTypeSizeInBits(type));
}

int64_t AMDAccessCheck::countElements(Value memref, Type type) {
  return llvm::divideCeilSigned(
      countBits(type),
      countBits(cast<MemRefType>(memref.getType()).getElementType()));
}

AMDAccessCheck::Linear AMDAccessCheck::linearize(Value memref,
                                                 ValueRange indices) {
  Point shape = getShape(memref);
  Point strides = toPoint(
      memref::ExtractStridedMetadataOp::create(*this, memref).getStrides());
  Linear result{index(0), index(shape.empty())};
  for (auto [at, extent, stride] : llvm::zip_equal(indices, shape, strides)) {
    result.index = result.index + stride * wrap(at).to(getIndexType(), true);
    Int span = extent * stride;
    result.size = span.gt(result.size).select(span, result.size);
  }
  return result;
}

void AMDAccessCheck::checkRead(Value memref, ValueRange indices, Type type) {
  checkBox(memref, makeBox(indices));
  auto [first, size] = linearize(memref, indices);
  checkBox(memref, {{first}, {first + (countElements(memref, type) - 1)}},
           {size}, always());
}

/// The range check can be off, and it comes before `sgprOffset` is added.
template <typename Op>
void AMDAccessCheck::checkRawBuffer(Op access) {
  if (access.getBoundsCheck() && !access.getSgprOffset())
    return;
  Value memref = access.getMemref();
  auto [first, size] = linearize(memref, access.getIndices());
  first = first + std::max(int32_t(access.getIndexOffset().value_or(0)), 0);
  Value data = op->getNumResults() ? op->getResult(0) : op->getOperand(0);
  Int last = first + (countElements(memref, data.getType()) - 1);
  Int isAccessed = always();
  if (access.getBoundsCheck()) {
    isAccessed = first.lt(size);
    last = last.min(size - 1);
  }
  Int offset = access.getSgprOffset() ? wrap(access.getSgprOffset()).toIndex()
                                      : index(0);
  checkBox(memref, {{first + offset}, {last + offset}}, {size}, isAccessed);
}

/// From the first lane's index on, each lane has one word, or four.
void AMDAccessCheck::check(amdgpu::GatherToLDSOp gather) {
  checkRead(gather.getSrc(), gather.getSrcIndices(), gather.getTransferType());
  int64_t bits = std::max<int64_t>(countBits(gather.getTransferType()), 32);
  int64_t elementBits = countBits(gather.getDst().getType().getElementType());
  auto [own, size] = linearize(gather.getDst(), gather.getDstIndices());
  Int base = wrap(gpu::SubgroupBroadcastOp::create(
      *this, own, Value(), gpu::BroadcastType::first_active_lane));
  Int start = wrap(gpu::LaneIdOp::create(*this, IntegerAttr())) *
              llvm::PowerOf2Ceil(bits);
  Int first = base + start / elementBits;
  Int last = base + (start + (bits - 1)) / elementBits;
  checkBox(gather.getDst(), {{first}, {last}}, {size}, always());
}

void AMDAccessCheck::run() {
  using namespace amdgpu;
  auto lacksStrides = [](Type type) {
    auto memref = dyn_cast<MemRefType>(type);
    return memref && !memref.isStrided();
  };
  if (llvm::any_of(op->getOperandTypes(), lacksStrides))
    return;
  llvm::TypeSwitch<Operation *>(op)
      .Case<RawBufferLoadOp, RawBufferStoreOp, RawBufferAtomicCmpswapOp,
            RawBufferAtomicFaddOp, RawBufferAtomicFmaxOp, RawBufferAtomicSmaxOp,
            RawBufferAtomicUminOp>([&](auto one) { checkRawBuffer(one); })
      .Case([&](GatherToLDSOp gather) { check(gather); })
      .Case([&](TransposeLoadOp load) {
        checkRead(load.getSrc(), load.getSrcIndices(), load.getType());
      });
}

void sanitizer::checkAMDAccess(Operation *op, CheckContext where) {
  AMDAccessCheck(op, where).run();
}
