// Carries each SourceValue through MLIR. A mark starts as an unused cast, which
// the analyses of the whole program see through. Before lowering, which would
// erase that, it becomes a call.

#ifndef GPURUNNER_IR_VALUEMARKS_H
#define GPURUNNER_IR_VALUEMARKS_H

#include "IR/SourceValue.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

/// Fills in the type of `described`. A value of a type that a debugger cannot
/// show gets no mark.
void markValue(mlir::OpBuilder &builder, mlir::Location location,
               mlir::Value value, SourceValue described);

/// Whether `user` only shows its operand to a debugger.
bool isValueMark(mlir::Operation *user);

/// Turns the marks into calls. Kernels get more, for their ids and sizes.
void keepMarkedValues(mlir::ModuleOp module, bool inKernel);
void eraseValueMarks(mlir::ModuleOp module);

} // namespace gpurunner

#endif // GPURUNNER_IR_VALUEMARKS_H
