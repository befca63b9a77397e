// The checks that are compiled in even without `--sanitize`, since they cost
// little, and a program that fails one would go on with wrong values.

#ifndef GPURUNNER_LOWERING_RUNTIMECHECKS_H
#define GPURUNNER_LOWERING_RUNTIMECHECKS_H

#include "Sanitizer/Passes.h"

namespace gpurunner {

/// That each `memref.alloc` and `memref.alloca` gets the room that it asks for.
/// Every `memref.realloc` must have been expanded.
llvm::LogicalResult checkAllocations(mlir::ModuleOp module,
                                     sanitizer::Setting setting);

/// That all the threads of a block reach each `gpu.all_reduce`, which is then
/// `uniform`. One that says so already is checked only if `doubtsUniform`.
llvm::LogicalResult checkArrivals(mlir::ModuleOp module,
                                  sanitizer::Setting setting,
                                  bool doubtsUniform);

} // namespace gpurunner

#endif // GPURUNNER_LOWERING_RUNTIMECHECKS_H
