// The passes on MLIR that only this backend has.

include "IR/PassBase.td"

def LowerToNVVM : TargetPass<"lower-to-nvvm",
  "Convert kernels to the LLVM and NVVM dialects"> {
  let dependentDialects = ["::mlir::NVVM::NVVMDialect"];
}
