// The project's own rewrites. Each is a function on a module, and addStep()
// makes a pass of it. The file that defines one says why it exists.

#ifndef GPURUNNER_LOWERING_PASSES_H
#define GPURUNNER_LOWERING_PASSES_H

#include "contracts/CompiledProgram.h"

#include "mlir/IR/BuiltinOps.h"

namespace mlir {
class LLVMTypeConverter;
class OpPassManager;
class Pass;
class RewritePatternSet;
} // namespace mlir

namespace gpurunner {

using Step = std::function<mlir::LogicalResult(mlir::ModuleOp)>;

std::unique_ptr<mlir::Pass> createStepPass(llvm::StringRef name, Step step);
void addStep(mlir::OpPassManager &passes, llvm::StringRef name, Step step);

//===----------------------------------------------------------------------===//
// On the whole program
//===----------------------------------------------------------------------===//

/// Copies the host's functions and globals into the GPU modules that use them.
/// The module need not verify yet.
void importHelpers(mlir::ModuleOp module);
/// Renames the program's own definitions that have a name of the C library's,
/// but for `entry`.
mlir::LogicalResult avoidLibraryNames(mlir::ModuleOp module,
                                      llvm::StringRef entry);
mlir::LogicalResult prepareLaunches(mlir::ModuleOp module);
/// Makes a variable of each constant global that the program writes to.
mlir::LogicalResult thawWrittenConstants(mlir::ModuleOp module);
mlir::LogicalResult widenVectorArguments(mlir::ModuleOp module);
mlir::LogicalResult passHostGlobals(mlir::ModuleOp module);
/// Keeps what `entry` reaches, or with no entry, all that is public.
mlir::LogicalResult dropUnreachable(mlir::ModuleOp module,
                                    llvm::StringRef entry);
mlir::LogicalResult foldLaunchSizes(mlir::ModuleOp module);
mlir::LogicalResult inferBlockSizes(mlir::ModuleOp module);
mlir::LogicalResult markWrittenBuffers(mlir::ModuleOp module);
/// Marks each `memref.alloca` that is provably dead when it runs again.
mlir::LogicalResult markReusableAllocas(mlir::ModuleOp module);

/// On a launch: for each operand, whether the kernel may write through it.
inline constexpr llvm::StringLiteral writtenAttrName = "gpurunner.written";

//===----------------------------------------------------------------------===//
// On the host's module
//===----------------------------------------------------------------------===//

mlir::LogicalResult placeWaits(mlir::ModuleOp module);
mlir::LogicalResult lowerHostAsserts(mlir::ModuleOp module);
mlir::LogicalResult lowerHostGpuOps(mlir::ModuleOp module);

//===----------------------------------------------------------------------===//
// On a module of kernels
//===----------------------------------------------------------------------===//

/// Marks the functions that were kernels.
inline constexpr llvm::StringLiteral kernelAttrName = "gpurunner.kernel";

mlir::LogicalResult checkAgainstTarget(mlir::ModuleOp module,
                                       const Target &target);
/// Adds to the fast-math flags of every op that has them.
mlir::LogicalResult relaxFloats(mlir::ModuleOp module, bool isFast);
mlir::LogicalResult lowerKernelFunctions(mlir::ModuleOp module);
/// Numbers the messages by their place in `messages`.
mlir::LogicalResult expandMessages(mlir::ModuleOp module,
                                   std::vector<DeviceMessage> &messages);
mlir::LogicalResult expandWarpRegions(mlir::ModuleOp module,
                                      const Target &target);
mlir::LogicalResult expandSubgroupOps(mlir::ModuleOp module,
                                      const Target &target);

//===----------------------------------------------------------------------===//
// On either
//===----------------------------------------------------------------------===//

bool isWorkgroupMemory(mlir::MemRefType type);
mlir::LogicalResult numberMemorySpaces(mlir::ModuleOp module);
/// Moves the marked ones out of their loops, where the stack would grow.
mlir::LogicalResult hoistReusableAllocas(mlir::ModuleOp module);
mlir::LogicalResult expandGathers(mlir::ModuleOp module);
mlir::LogicalResult expandNarrowBitcasts(mlir::ModuleOp module);
mlir::LogicalResult expandVectorOps(mlir::ModuleOp module);
/// No access may be within a `vector.mask` any more.
mlir::LogicalResult expandVectorAccesses(mlir::ModuleOp module);
/// The scalar ops that upstream's conversion lacks or gets wrong.
mlir::LogicalResult expandOddOps(mlir::ModuleOp module);
mlir::LogicalResult expandAtomics(mlir::ModuleOp module);
mlir::LogicalResult expandSmallFloats(mlir::ModuleOp module);
/// Calls the C library for the math ops that LLVM has no accurate form of.
mlir::LogicalResult expandMathToLibm(mlir::ModuleOp module);

inline constexpr const char *theHost = "the host";

struct ConversionOptions {
  /// Completes "... on ": `theHost`, or the name of a target.
  std::string where;
  /// The dialect that LLVM's backend understands beside `llvm`, if any.
  std::string nativeDialect;
  /// Adds a backend's own patterns, which come before the common ones.
  std::function<void(mlir::LLVMTypeConverter &, mlir::RewritePatternSet &)>
      addPatterns;
};

/// How the host and all kernels see types, so that arguments agree.
std::unique_ptr<mlir::LLVMTypeConverter>
createTypeConverter(mlir::MLIRContext *context);
/// Converts all that is left, and reports the first op that cannot be.
mlir::LogicalResult convertToLLVM(mlir::ModuleOp module,
                                  const ConversionOptions &options);

} // namespace gpurunner

#endif // GPURUNNER_LOWERING_PASSES_H
