// Mod/ref analysis: follows a buffer's aliases to find whether it is written.

#ifndef GPURUNNER_TRANSFORMS_PROGRAM_WRITES_H
#define GPURUNNER_TRANSFORMS_PROGRAM_WRITES_H

#include "mlir/IR/SymbolTable.h"

namespace gpurunner {

struct BufferUse {
  /// An op that writes it, or else one that may. Null if it is only read.
  mlir::Operation *writer = nullptr;
  bool isWriteCertain = false;
  /// The ops of the host that are known to access its elements.
  llvm::SmallVector<mlir::Operation *> hostUsers;
  /// Whether a kernel or a GPU op accesses them.
  bool reachesDevice = false;
  /// Whether it, or an address in it, is stored where it may outlive a call.
  bool isSaved = false;
  /// The functions that may return it.
  llvm::SmallVector<mlir::Operation *> returners;
};

/// Follows `buffer` through views, calls, launches and tensor maps.
BufferUse findUse(mlir::Value buffer, mlir::SymbolTableCollection &symbols);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_PROGRAM_WRITES_H
