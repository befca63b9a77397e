// The instrumentation of `--sanitize`. Bounds checks are inline. The other
// checks call the runtime in wrappers/sanitizer.

include "IR/PassBase.td"

def SanitizerMarkPrivateBuffers : ModulePass<"sanitizer-mark-private-buffers",
  "Mark where each private buffer of a kernel becomes uninitialized">;

def SanitizerKeepLoads : ModulePass<"sanitizer-keep-loads",
  "Give each load a use, so that it lasts until it is instrumented in LLVM IR">;

def SanitizerExposeCopies : ModulePass<"sanitizer-expose-copies",
  "Turn a linalg.copy that converts nothing into a memref.copy">;

def SanitizerNameLocations : ModulePass<"sanitizer-name-locations",
  "Keep the names of affine and linalg ops in their locations, for reports">;

def SanitizerCheckDivisions : CheckPass<"sanitizer-check-divisions",
  "Check each integer division for a divisor of zero and for overflow">;

def SanitizerCheckOverlaps : ModulePass<"sanitizer-check-overlaps",
  "Have the runtime check that the ends of each copy share no byte">;

def SanitizerCheckViews : CheckPass<"sanitizer-check-views",
  "Check that each view lies within its source">;

def SanitizerCheckAccesses : CheckPass<"sanitizer-check-accesses",
  "Check the bounds and the alignment of each access">;

def SanitizerTrackBuffers : CheckPass<"sanitizer-track-buffers",
  "Tell the runtime of allocations, and of buffers that uninstrumented code uses">;
