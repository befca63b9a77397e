// Escape analysis of buffers: where one is used, and whether that is all.

#ifndef GPURUNNER_IR_ESCAPES_H
#define GPURUNNER_IR_ESCAPES_H

#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/SetVector.h"

namespace gpurunner {

struct Reach {
  /// The memrefs of its own function that may lead into the buffer, and itself.
  llvm::SetVector<mlir::Value> aliases;
  /// Whether it may be freed, or be used other than by the users of `aliases`
  /// and their callees while those run.
  bool escapes = false;
  /// Whether a GPU op with a token may still be using it after it has run.
  bool isUsedByAsyncWork = false;
};

/// The trace passes over the uses that `isLeftOut`, and does not go on to the
/// values that `isOther`. Either may be null.
Reach traceBuffer(mlir::Value buffer, mlir::SymbolTableCollection &symbols,
                  llvm::function_ref<bool(mlir::OpOperand &)> isLeftOut = {},
                  llvm::function_ref<bool(mlir::Value)> isOther = {});

/// Whether `buffer` may be allocated again, by a loop within `scope`, while it
/// is still in use.
bool outlivesTrip(mlir::Value buffer, mlir::Region &scope,
                  mlir::SymbolTableCollection &symbols);

/// All runs of an allocation of workgroup memory get one static buffer. This
/// reports `allocation` if it is one, and the program could tell.
mlir::LogicalResult checkWorkgroupReuse(mlir::Operation *allocation,
                                        mlir::Region &scope,
                                        mlir::SymbolTableCollection &symbols);

} // namespace gpurunner

#endif // GPURUNNER_IR_ESCAPES_H
