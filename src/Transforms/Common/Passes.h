// The passes of Passes.td, and what else this folder offers.

#ifndef GPURUNNER_TRANSFORMS_COMMON_PASSES_H
#define GPURUNNER_TRANSFORMS_COMMON_PASSES_H

#include "IR/Pass.h"
#include "IR/Types.h"

namespace gpurunner {

inline constexpr const char *theHost = "the host";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Common/Passes.h.inc"

/// From the dialects that the host and kernels share to branches and scalar or
/// 1-D arithmetic, ready for lower-to-llvm.
void populateCommonPipeline(mlir::OpPassManager &passes, mlir::ModuleOp module);

struct ConversionOptions {
  /// Completes "... on ": `theHost`, or the name of a target.
  std::string where;
  /// The dialect that LLVM's backend understands beside `llvm`, if any.
  std::string nativeDialect;
  /// Adds a backend's own patterns, which come before the common ones.
  std::function<void(mlir::LLVMTypeConverter &, mlir::RewritePatternSet &)>
      addPatterns;
};

/// What lower-to-llvm does, for the backends that add to it.
mlir::LogicalResult convertToLLVM(mlir::ModuleOp module,
                                  const ConversionOptions &options);

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_COMMON_PASSES_H
