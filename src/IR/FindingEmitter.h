// Builds a check, and the report that follows if it fails.

#ifndef GPURUNNER_IR_FINDINGEMITTER_H
#define GPURUNNER_IR_FINDINGEMITTER_H

#include "IR/Emitter.h"
#include "IR/Messages.h"

namespace gpurunner::sanitizer {

/// The text of a finding, with the numbers that are known only at run time.
struct FindingText {
  FindingText &operator<<(const llvm::Twine &text);
  FindingText &operator<<(Int number);
  /// "[1, 2]".
  FindingText &index(llvm::ArrayRef<Int> numbers);
  /// "4x8".
  FindingText &shape(llvm::ArrayRef<Int> numbers);

  std::string format;
  llvm::SmallVector<mlir::Value> arguments;
};

class FindingEmitter : public Emitter {
public:
  FindingEmitter(mlir::Operation *op, CheckContext where);

  /// Ends the run if `condition` holds. `memref` is the buffer at fault, if
  /// any.
  void failIf(Int condition, FindingText message, mlir::Value memref);
  /// Starts with the kind of the finding, and the name of the op that the user
  /// wrote.
  FindingText begin(llvm::StringRef kind) const;

protected:
  mlir::Operation *op;
  CheckContext where;

private:
  mlir::Value identify(mlir::Value memref);
};

/// Strips the view ops that define `memref`, within its function.
mlir::Value findRoot(mlir::Value memref);
/// The op that allocates or declares `root`, or null if it is from elsewhere.
mlir::Operation *findAllocation(mlir::Value root);

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_IR_FINDINGEMITTER_H
