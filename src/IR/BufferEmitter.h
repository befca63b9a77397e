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
  mlir::Type getPointerType() { return getType<mlir::LLVM::LLVMPointerType>(); }
  mlir::Type getStructOf(llvm::ArrayRef<mlir::Value> fields);
  mlir::Value storeStruct(llvm::ArrayRef<mlir::Value> fields);

  /// The fields of a Buffer of Abi.h.
  void appendBuffer(llvm::SmallVectorImpl<mlir::Value> &fields,
                    mlir::Value header, mlir::Value rank, mlir::Type element,
                    bool isWritten);
  /// A pointer to a Buffer.
  mlir::Value storeBuffer(mlir::Value memref, bool isWritten = true);

protected:
  const mlir::LLVMTypeConverter &converter;

private:
  mlir::Value sizeOf(mlir::Type type);
};

} // namespace gpurunner

#endif // GPURUNNER_IR_BUFFEREMITTER_H
