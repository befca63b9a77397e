// The passes and the lowering pipeline that the host and kernels share.

#ifndef GPURUNNER_TRANSFORMS_COMMON_PASSES_H
#define GPURUNNER_TRANSFORMS_COMMON_PASSES_H

#include "IR/Pass.h"
#include "IR/Types.h"

namespace gpurunner {

inline constexpr const char *theHost = "the host";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Common/Passes.h.inc"

/// Lowers the target-independent dialects to CFG form with scalar or 1-D vector
/// arithmetic, ready for lower-to-llvm.
void populateCommonPipeline(mlir::OpPassManager &passes, mlir::ModuleOp module);

struct ConversionOptions {
  /// Names the device in errors: `theHost`, or the name of a target.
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
