// Calls of the runtime in LLVM IR, with the types of RuntimeCalls.def.

#ifndef GPURUNNER_IR_LLVMCALLS_H
#define GPURUNNER_IR_LLVMCALLS_H

#include "contracts/RuntimeCalls.h"

#include "llvm/IR/IRBuilder.h"

namespace gpurunner {

llvm::Function *declareRuntimeCall(llvm::Module &module, RuntimeCall call);
llvm::CallInst *createRuntimeCall(llvm::IRBuilderBase &builder,
                                  RuntimeCall call,
                                  llvm::ArrayRef<llvm::Value *> arguments = {});
bool isRuntimeFunction(const llvm::Value *value, RuntimeCall call);

} // namespace gpurunner

#endif // GPURUNNER_IR_LLVMCALLS_H
