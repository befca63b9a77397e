// The user's `--pass-pipeline`.

#ifndef GPURUNNER_COMPILER_USERPASSES_H
#define GPURUNNER_COMPILER_USERPASSES_H

#include "IR/PassRunner.h"
#include "contracts/Status.h"

namespace gpurunner {

mlir::LogicalResult runUserPasses(mlir::ModuleOp module, llvm::StringRef text,
                                  PassRunner &runner);

/// One pass of a pipeline.
struct UserPass {
  /// A pipeline of this pass alone.
  std::string getPipeline() const;

  /// With its options, and for messages as the user spelt it.
  std::string text, name;
  /// The ops that it is nested in, outermost first, less the top-level module.
  std::vector<std::string> anchors;
  /// The registered pipeline that it is a part of, or empty.
  std::string pipeline;
};

/// Running the results in order is equivalent to running `text`.
Result<std::vector<UserPass>> splitUserPasses(llvm::StringRef text);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_USERPASSES_H
