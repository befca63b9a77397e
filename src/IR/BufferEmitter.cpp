// Builds the runtime's argument structs in stack slots of the calling function.

#include "IR/BufferEmitter.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"

using namespace mlir;
using namespace gpurunner;

Type BufferEmitter::getStructOf(ArrayRef<Value> fields) {
  return LLVM::LLVMStructType::getLiteral(
      getContext(), llvm::to_vector(ValueRange(fields).getTypes()));
}

Value BufferEmitter::storeStruct(ArrayRef<Value> fields) {
  Type type = getStructOf(fields);
  Value slot = stackSlot(type);
  // The stores are volatile so that LLVM does not try to merge them, which
  // gains nothing and is quadratic in the number of launches.
  for (auto [i, field] : llvm::enumerate(fields))
    LLVM::StoreOp::create(
        *this, field,
        LLVM::GEPOp::create(*this, getPointerType(), type, slot,
                            ArrayRef<LLVM::GEPArg>{0, int32_t(i)}),
        /*alignment=*/0, /*isVolatile=*/true);
  return slot;
}

void BufferEmitter::appendBuffer(SmallVectorImpl<Value> &fields, Value header,
                                 Value rank, Type element, bool isWritten) {
  fields.append(
      {header, rank, sizeOf(converter.convertType(element)), i64(isWritten)});
}

void BufferEmitter::appendBuffer(SmallVectorImpl<Value> &fields, Value memref,
                                 bool isWritten) {
  auto type = cast<BaseMemRefType>(memref.getType());
  if (type.hasRank()) {
    appendBuffer(fields, storeStruct(convert(memref)), i64(type.getRank()),
                 type.getElementType(), isWritten);
  } else {
    UnrankedMemRefDescriptor descriptor(convert(memref));
    appendBuffer(fields, descriptor.memRefDescPtr(*this, getLoc()),
                 descriptor.rank(*this, getLoc()), type.getElementType(),
                 isWritten);
  }
}

Value BufferEmitter::storeBuffer(Value memref, bool isWritten) {
  SmallVector<Value> fields;
  appendBuffer(fields, memref, isWritten);
  return storeStruct(fields);
}
