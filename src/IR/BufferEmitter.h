// Builds the structs that the runtime's functions take.

#ifndef GPURUNNER_IR_BUFFEREMITTER_H
#define GPURUNNER_IR_BUFFEREMITTER_H

#include "IR/Emitter.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace gpurunner {

class BufferEmitter : public Emitter {
public:
  BufferEmitter(mlir::Operation *op, const mlir::LLVMTypeConverter &converter)
      : Emitter(op), converter(converter) {}

  mlir::Value convert(mlir::Value value) {
    return reinterpret(value, converter.convertType(value.getType()));
  }

  mlir::Type getStructOf(llvm::ArrayRef<mlir::Value> fields);
  mlir::Value storeStruct(llvm::ArrayRef<mlir::Value> fields);

  /// Appends the fields of a `Buffer` (contracts/Abi.h).
  void appendBuffer(llvm::SmallVectorImpl<mlir::Value> &fields,
                    mlir::Value header, mlir::Value rank, mlir::Type element,
                    bool isWritten);
  void appendBuffer(llvm::SmallVectorImpl<mlir::Value> &fields,
                    mlir::Value memref, bool isWritten);
  /// Stores a `Buffer` that describes `memref`, and returns its address.
  mlir::Value storeBuffer(mlir::Value memref, bool isWritten = true);

protected:
  const mlir::LLVMTypeConverter &converter;
};

} // namespace gpurunner

#endif // GPURUNNER_IR_BUFFEREMITTER_H
