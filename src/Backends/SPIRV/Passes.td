// The passes on MLIR that only this backend has.

include "IR/PassBase.td"

def SPIRVRefuseHardwareOps : ModulePass<"spirv-refuse-hardware-ops",
  "Refuse inline assembly and the vendors' dialects">;

def SPIRVFenceAtomics : ModulePass<"spirv-fence-atomics",
  "Lower the orderings of LLVM atomics to fences">;

def SPIRVTranslateHostAddresses : ModulePass<"spirv-translate-host-addresses",
  "Translate the host's addresses that a kernel takes as integers">;

def SPIRVLowerToHooks : ModulePass<"spirv-lower-to-hooks",
  "Turn ids and barriers into the calls of Hooks.h">;
