// Alias analysis of memrefs, for the proof that iterations are independent.

#ifndef GPURUNNER_TRANSFORMS_INPUT_MAPPING_OVERLAP_H
#define GPURUNNER_TRANSFORMS_INPUT_MAPPING_OVERLAP_H

#include "IR/Emitter.h"

#include "mlir/IR/SymbolTable.h"

namespace gpurunner::mapping {

/// Whether memory is shared. Of two answers that must both hold, the greater
/// one stands.
enum class Overlap : uint8_t {
  None,
  /// None, unless a caller outside the program arranges it.
  UpToCaller,
  Unknown,
};

/// What has to hold for some iterations to be independent. A memref that is
/// paired with itself must have no two elements in one place.
using Disjointness = llvm::SetVector<std::pair<mlir::Value, mlir::Value>>;

class OverlapAnalysis {
public:
  /// Unless the module `isExported`, a function with no caller gets its buffers
  /// from the command line, which passes none twice.
  OverlapAnalysis(mlir::ModuleOp module, bool isExported);

  Overlap between(mlir::Value left, mlir::Value right, unsigned depth = 0);
  /// Among the elements of `memref`.
  Overlap within(mlir::Value memref, unsigned depth = 0);
  /// Drops from `needs` what is proved, and returns the worst of the rest.
  Overlap prove(Disjointness &needs);

private:
  using Query = llvm::function_ref<Overlap(mlir::ValueRange arguments)>;
  Overlap askCallers(mlir::Operation *function, unsigned depth, Query query);

  bool isExported;
  /// The ops that name each function, as they were when this was made.
  llvm::DenseMap<mlir::StringAttr, llvm::SmallVector<mlir::Operation *>> users;
};

/// Versions `op` on a run-time check of `needs`. It moves to the branch where
/// they hold, and this returns its clone in the other one. Returns null, and
/// changes nothing, if they cannot be checked.
mlir::Operation *guard(mlir::Operation *op, const Disjointness &needs);

} // namespace gpurunner::mapping

#endif // GPURUNNER_TRANSFORMS_INPUT_MAPPING_OVERLAP_H
