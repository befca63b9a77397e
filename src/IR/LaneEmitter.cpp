// Derives lanes from thread ids, and splits shuffles into 32-bit words.

#include "IR/LaneEmitter.h"
#include "IR/Primitives.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace gpurunner;

LaneEmitter::LaneEmitter(Operation *op, const Target &target)
    : Emitter(op), subgroupSize(target.subgroupSize),
      threadLimit(target.limits.threadsPerBlock) {
  if (auto block = op->getParentOfType<FunctionOpInterface>()
                       ->getAttrOfType<DenseI32ArrayAttr>(knownBlockAttrName))
    knownBlock = block.asArrayRef();
}

Int LaneEmitter::blockSize(unsigned axis) {
  if (!knownBlock.empty())
    return i32(knownBlock[axis]);
  return wrap(make<gpu::BlockDimOp>(gpu::Dimension(axis))).toBits(32);
}

Int LaneEmitter::threadsInBlock() {
  Int x = blockSize(0), y = blockSize(1);
  return x * y * blockSize(2);
}

Int LaneEmitter::linearThreadId() {
  Int id = i32(0);
  for (unsigned axis : {2, 1, 0}) {
    if (!knownBlock.empty() && knownBlock[axis] == 1)
      continue;
    id = id * blockSize(axis);
    id = id + wrap(make<gpu::ThreadIdOp>(gpu::Dimension(axis))).toBits(32);
  }
  return id;
}

Int LaneEmitter::countLanes() {
  if (!knownBlock.empty() && maxThreadsInBlock() % subgroupSize == 0)
    return i32(subgroupSize);
  Int first = subgroupId() * subgroupSize;
  return (threadsInBlock() - first).min(subgroupSize);
}

int64_t LaneEmitter::maxThreadsInBlock() const {
  if (knownBlock.empty())
    return threadLimit;
  return std::clamp<int64_t>(
      volume({knownBlock[0], knownBlock[1], knownBlock[2]}), 1, threadLimit);
}

Int LaneEmitter::firstLanes(Int count) {
  return mask(-1) >> (i32(subgroupSize) - count).toBits(subgroupSize);
}

Int LaneEmitter::activeLanes() {
  return wrap(call(primitive::activeLanes, getI64Type(), {}))
      .toBits(subgroupSize);
}

void LaneEmitter::syncLanes(Int lanes) {
  call(primitive::syncLanes, {}, Value(lanes.toBits(64)));
}

Value LaneEmitter::shuffle(Int lanes, Value value, Int source) {
  Type type = value.getType();
  if (auto vector = dyn_cast<VectorType>(type)) {
    auto elements = vector::ToElementsOp::create(*this, value);
    SmallVector<Value> shuffled;
    for (Value element : elements.getResults())
      shuffled.push_back(shuffle(lanes, element, source));
    return vector::FromElementsOp::create(*this, vector, shuffled);
  }

  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  Int bits = bitsOf(value).toBits(llvm::alignTo(width, 32));
  Int result = bits.like(0);
  for (unsigned low = 0; low < width; low += 32) {
    Value word = call(primitive::shuffle, getI32Type(),
                      {lanes.toBits(64), (bits >> low).toBits(32), source});
    result = result | wrap(word).to(Value(bits).getType()) << low;
  }
  if (type.isSignlessIntOrIndex())
    return result.to(type);
  return fromBits(result.toBits(width), type);
}

/// A butterfly reduction that tolerates inactive lanes. After each step, all
/// active lanes of a sub-cluster hold its total, so any one can be the partner.
Value LaneEmitter::reduce(Value value, Int lanes, int64_t size, int64_t stride,
                          Combiner combine) {
  Int lane = laneId();
  APInt bits;
  bool isWhole =
      matchPattern(Value(lanes), m_ConstantInt(&bits)) && bits.isAllOnes();
  uint64_t part = 1;
  for (int64_t step = stride; step < size * stride; step *= 2) {
    if (isWhole) {
      value = combine(value, shuffle(lanes, value, lane ^ step));
      continue;
    }
    Int first = (lane ^ step) & ~(step - stride);
    Int others = lanes & mask(int64_t(part)) << first.toBits(subgroupSize);
    Int hasPartner = others.ne(0);
    Int partner =
        hasPartner.select(others.countTrailingZeros().toBits(32), lane);
    Value total = combine(value, shuffle(lanes, value, partner));
    value = make<arith::SelectOp>(Value(hasPartner), total, value);
    part |= part << step;
  }
  return value;
}
