// Passes for the host and for kernels alike.

include "IR/PassBase.td"

def NumberMemorySpaces : ModulePass<"number-memory-spaces",
  "Replace memory space attributes by LLVM's address spaces">;

def MarkReusableAllocas : ModulePass<"mark-reusable-allocas",
  "Mark each memref.alloca that is provably dead when it runs again">;

def HoistReusableAllocas : ModulePass<"hoist-reusable-allocas",
  "Hoist the marked allocas to their function's entry block">;

def CheckAllocations : CheckPass<"check-allocations",
  "Check allocations at run time for size overflow and failure">;

def LowerSCF : ModulePass<"lower-scf",
  "Lower structured control flow to branches, in linear time">;

def LowerToLLVM : ModulePass<"lower-to-llvm",
  "Convert all that is left to the LLVM dialect, or report the op at fault"> {
  let options = [
    Option<"where", "where", "std::string", "theHost",
           "What to call the device in errors">
  ];
}
