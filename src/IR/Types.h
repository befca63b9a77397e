// The conversion of types and memory spaces to LLVM, for host and kernels
// alike.

#ifndef GPURUNNER_IR_TYPES_H
#define GPURUNNER_IR_TYPES_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace gpurunner {

/// The number that LLVM has for a memory space, or null for the generic one.
mlir::Attribute getAddressSpace(mlir::Attribute space);
bool isWorkgroupMemory(mlir::MemRefType type);

std::unique_ptr<mlir::LLVMTypeConverter>
createTypeConverter(mlir::MLIRContext *context);

inline bool hasTensor(mlir::TypeRange types) {
  return llvm::any_of(types, llvm::IsaPred<mlir::TensorType>);
}

} // namespace gpurunner

#endif // GPURUNNER_IR_TYPES_H
