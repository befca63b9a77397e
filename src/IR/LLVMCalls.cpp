// Declares the runtime's functions on first use.

#include "IR/LLVMCalls.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpurunner;

Function *gpurunner::declareRuntimeCall(llvm::Module &module,
                                        RuntimeCall call) {
  IRBuilder<> builder(module.getContext());
  // In the order of AbiType.
  Type *all[] = {builder.getVoidTy(), builder.getInt32Ty(),
                 builder.getInt64Ty(), builder.getPtrTy()};
  const RuntimeCallInfo &info = getCallInfo(call);
  auto types = map_to_vector(info.types,
                             [&](AbiType type) { return all[size_t(type)]; });
  auto *type = FunctionType::get(types.front(), ArrayRef(types).drop_front(),
                                 /*isVarArg=*/false);
  // The program may have a function of its own by that name.
  if (GlobalValue *own = module.getNamedValue(info.name);
      own && !own->isDeclaration())
    own->setName(own->getName() + ".mlir");
  return cast<Function>(
      module.getOrInsertFunction(info.name, type).getCallee());
}

CallInst *gpurunner::createRuntimeCall(IRBuilderBase &builder, RuntimeCall call,
                                       ArrayRef<Value *> arguments) {
  Function *callee =
      declareRuntimeCall(*builder.GetInsertBlock()->getModule(), call);
  if (!equal(callee->getFunctionType()->params(),
             map_range(arguments, std::mem_fn(&Value::getType))))
    reportFatalInternalError("a call of " + callee->getName() +
                             " with the wrong types");
  return builder.CreateCall(callee, arguments);
}

bool gpurunner::isRuntimeFunction(const Value *value, RuntimeCall call) {
  return isa<Function>(value) &&
         value->getName() == StringRef(getCallInfo(call).name);
}
