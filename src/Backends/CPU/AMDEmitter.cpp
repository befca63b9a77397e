// Moves values between their types and the bits of AMD's registers.

#include "Backends/CPU/AMDEmitter.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;

AMDEmitter::AMDEmitter(Operation *op, const Target &target)
    : EmulatorEmitter(op, target), op(op), name(op->getName().stripDialect()),
      generation(getGeneration(target)) {}

Int AMDEmitter::toInteger(Value value) {
  Type type = getIntegerType(getRegisterWidth(value.getType()));
  return wrap(isa<LLVM::LLVMPointerType>(value.getType())
                  ? make<LLVM::PtrToIntOp>(type, value)
                  : make<LLVM::BitcastOp>(type, value));
}

Value AMDEmitter::fromInteger(Int bits, Type type) {
  Value exact = bits.toBits(getRegisterWidth(type));
  return isa<LLVM::LLVMPointerType>(type) ? make<LLVM::IntToPtrOp>(type, exact)
                                          : make<LLVM::BitcastOp>(type, exact);
}

Value AMDEmitter::unpackFloats(Int bits, Type element, int64_t count) {
  unsigned width = element.getIntOrFloatBitWidth();
  SmallVector<Value> words;
  for (int64_t i = 0; i < count; ++i)
    words.push_back((bits >> i * width).toBits(32));
  Int codes = wrap(vector::FromElementsOp::create(
      *this, VectorType::get(count, getI32Type()), words));
  return arith::ExtFOp::create(*this, VectorType::get(count, getF32Type()),
                               fromBits(codes.toBits(width), element));
}

Value AMDEmitter::decodeScale(Int exponent) {
  // This bit makes 2^-127 of the least exponent, and a NaN of the greatest.
  Int isExtreme = ((exponent + 1) & 0xfe).eq(0);
  Int half = isExtreme.toBits(32) << 22;
  return fromBits((exponent & 0xff) << 23 | half, getF32Type());
}

Value AMDEmitter::splat(Value scalar, Type vector) {
  return vector::BroadcastOp::create(*this, vector, scalar);
}

Value AMDEmitter::addBytes(Value pointer, Int bytes) {
  return LLVM::GEPOp::create(*this, pointer.getType(), getI8Type(), pointer,
                             ValueRange{bytes});
}

Value AMDEmitter::readLane(Int active, Value value, Int source) {
  return fromInteger(wrap(shuffle(active, toInteger(value), source)),
                     value.getType());
}

Value AMDEmitter::readFirstLane(Value value) {
  Int active = activeLanes();
  return readLane(active, value, active.countTrailingZeros().toBits(32));
}

ParseResult AMDEmitter::readImmediate(unsigned operand, int64_t limit,
                                      int64_t &value) {
  value = getConstantIntValue(op->getOperand(operand)).value_or(-1);
  if (value >= 0 && value < limit)
    return success();
  return op->emitOpError() << "needs a constant from 0 to " << limit - 1
                           << " as operand #" << operand;
}
