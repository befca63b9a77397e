// Escape analysis of buffers.

#ifndef GPURUNNER_IR_ESCAPES_H
#define GPURUNNER_IR_ESCAPES_H

#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/SetVector.h"

namespace gpurunner {

struct EscapeInfo {
  /// The buffer, and the memrefs in its function that may alias it.
  llvm::SetVector<mlir::Value> aliases;
  /// Whether it may be freed, or captured: accessed other than by the users of
  /// `aliases` and their callees, while those run.
  bool escapes = false;
  /// Whether an asynchronous GPU op uses it, and may outlast that use.
  bool isUsedByAsyncWork = false;
};

/// Computes the alias set of `buffer`. Skips the uses for which `isIgnored`
/// holds, and the values that are known to be `isDistinct`. Either may be null.
EscapeInfo
traceBuffer(mlir::Value buffer, mlir::SymbolTableCollection &symbols,
            llvm::function_ref<bool(mlir::OpOperand &)> isIgnored = {},
            llvm::function_ref<bool(mlir::Value)> isDistinct = {});

/// The block arguments and results that control flow forwards `use` to. Empty
/// if it is not a successor operand.
llvm::SmallVector<mlir::Value> findSuccessorInputs(mlir::OpOperand &use);

/// Whether `buffer` may still be live when a loop within `scope` executes its
/// allocation again.
bool outlivesIteration(mlir::Value buffer, mlir::Region &scope,
                       mlir::SymbolTableCollection &symbols);

/// Every execution of a workgroup allocation yields the same static buffer.
/// Reports an error if `allocation` is one whose buffer outlives its iteration.
mlir::LogicalResult checkWorkgroupReuse(mlir::Operation *allocation,
                                        mlir::Region &scope,
                                        mlir::SymbolTableCollection &symbols);

} // namespace gpurunner

#endif // GPURUNNER_IR_ESCAPES_H
