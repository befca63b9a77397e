// LLVM's NVPTX backend moves every `alloca` of a constant size to the entry
// block, even one whose copies must stay apart. So their sizes are hidden.

#include "Backends/NVPTX/DynamicStack.h"
#include "cuda/Markers.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpurunner;

static void hideSize(AllocaInst &slot) {
  IRBuilder<> builder(&slot);
  Type *word = builder.getInt64Ty();
  InlineAsm *identity =
      InlineAsm::get(FunctionType::get(word, word, /*isVarArg=*/false),
                     "mov.b64 $0, $1;", "=l,l", /*hasSideEffects=*/false);
  slot.setOperand(
      0, builder.CreateCall(
             identity, builder.CreateZExtOrTrunc(slot.getArraySize(), word)));
}

void gpurunner::keepDynamicAllocas(Module &module) {
  bool growsStack = false;
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function)) {
      auto *slot = dyn_cast<AllocaInst>(&instruction);
      if (!slot || slot->isStaticAlloca())
        continue;
      growsStack = true;
      if (isa<ConstantInt>(slot->getArraySize()))
        hideSize(*slot);
    }
  }
  if (!growsStack)
    return;
  Constant *zero = ConstantInt::get(Type::getInt32Ty(module.getContext()), 0);
  module.insertGlobalVariable(new GlobalVariable(
      zero->getType(), /*isConstant=*/false, GlobalValue::WeakAnyLinkage, zero,
      cuda::dynamicStackMarker, GlobalValue::NotThreadLocal,
      /*AddressSpace=*/1));
}
