// Stores structs in the function's frame.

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
  // The runtime reads every field, so LLVM has nothing to gain here. Merging
  // the stores would take it time in the square of the number of launches.
  for (auto [i, field] : llvm::enumerate(fields))
    LLVM::StoreOp::create(
        *this, field,
        LLVM::GEPOp::create(*this, getPointerType(), type, slot,
                            ArrayRef<LLVM::GEPArg>{0, int32_t(i)}),
        /*alignment=*/0, /*isVolatile=*/true);
  return slot;
}

Value BufferEmitter::sizeOf(Type type) {
  Value null = LLVM::ZeroOp::create(*this, getPointerType());
  Value end = LLVM::GEPOp::create(*this, getPointerType(), type, null,
                                  ArrayRef<LLVM::GEPArg>{1});
  return LLVM::PtrToIntOp::create(*this, getI64Type(), end);
}

void BufferEmitter::appendBuffer(SmallVectorImpl<Value> &fields, Value header,
                                 Value rank, Type element, bool isWritten) {
  fields.append(
      {header, rank, sizeOf(converter.convertType(element)), i64(isWritten)});
}

Value BufferEmitter::storeBuffer(Value memref, bool isWritten) {
  auto type = cast<BaseMemRefType>(memref.getType());
  SmallVector<Value> fields;
  if (type.hasRank()) {
    appendBuffer(fields, storeStruct(convert(memref)), i64(type.getRank()),
                 type.getElementType(), isWritten);
  } else {
    UnrankedMemRefDescriptor descriptor(convert(memref));
    appendBuffer(fields, descriptor.memRefDescPtr(*this, getLoc()),
                 descriptor.rank(*this, getLoc()), type.getElementType(),
                 isWritten);
  }
  return storeStruct(fields);
}
