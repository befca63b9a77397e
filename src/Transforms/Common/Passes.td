// Passes for the host and for kernels alike.

include "IR/PassBase.td"

def NumberMemorySpaces : ModulePass<"number-memory-spaces",
  "Replace memory space attributes by LLVM's address spaces">;

def MarkReusableAllocas : ModulePass<"mark-reusable-allocas",
  "Mark each memref.alloca that is provably dead when it runs again">;

def HoistReusableAllocas : ModulePass<"hoist-reusable-allocas",
  "Move the marked allocas out of their loops, where the stack would grow">;

def CheckAllocations : CheckPass<"check-allocations",
  "Check that each allocation gets the room that it asks for">;

def LowerToLLVM : ModulePass<"lower-to-llvm",
  "Convert all that is left to the LLVM dialect, or report the op at fault"> {
  let options = [
    Option<"where", "where", "std::string", "theHost",
           "What to call the device in errors">
  ];
}
