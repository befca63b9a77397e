// Propagates run-time failures in host code by early returns, so the runtime
// needs neither to unwind through generated code nor to end the process.

#include "IR/LLVMCalls.h"
#include "IR/Outlined.h"
#include "LLVMTransforms/HostModule.h"
#include "loader/Symbols.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpurunner;

static bool isFallibleImport(const Function &function) {
  return function.isDeclaration() &&
         (getCallFlags(function.getName()) & MayFail);
}

/// Whether failures are reported at the call sites of `function`, and not
/// inside it: it is shared by several ops, or is MLIR's stub for the
/// `_mlir_ciface_` form of a fallible import.
static bool failsAtCallSite(const Function &function) {
  if (function.getName().starts_with(sharedPrefix))
    return true;
  const Function *import = function.getParent()->getFunction(
      ("_mlir_ciface_" + function.getName()).str());
  return import && isFallibleImport(*import);
}

/// The calls after which the run may have failed.
static SetVector<CallInst *> findFallibleCalls(Module &module) {
  SetVector<CallInst *> calls;
  SetVector<Function *> fallible;
  auto add = [&](CallInst *call) {
    calls.insert(call);
    fallible.insert(call->getFunction());
  };
  for (Function &function : module) {
    if (isFallibleImport(function))
      fallible.insert(&function);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        if (call->isIndirectCall())
          add(call);
  }
  // Passing a fallible function as an argument counts as calling it.
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < fallible.size(); ++i)
    for (User *user : fallible[i]->users())
      if (auto *call = dyn_cast<CallInst>(user))
        add(call);
  return calls;
}

/// Whether the check after the next call can serve for `call` too.
static bool precedesGpuOp(CallInst &call) {
  Instruction *next = call.getNextNode();
  while (isa<ExtractValueInst, InsertValueInst>(next))
    next = next->getNextNode();
  auto *other = dyn_cast<CallInst>(next);
  return other && other->getCalledOperand()->getName().starts_with(gpuOpPrefix);
}

void gpurunner::propagateFailures(Module &module) {
  SetVector<CallInst *> calls = findFallibleCalls(module);
  if (calls.empty())
    return;
  LLVMContext &context = module.getContext();
  IRBuilder<> builder(context);
  for (RuntimeCall call : {RuntimeCall::At, RuntimeCall::Failed})
    declareRuntimeCall(module, call)->setOnlyAccessesInaccessibleMemory();

  DenseSet<CallInst *> unchecked;
  for (CallInst *call : calls)
    if (call->isMustTailCall() || precedesGpuOp(*call))
      unchecked.insert(call);

  DenseMap<Function *, BasicBlock *> exits;
  for (CallInst *call : calls) {
    builder.SetInsertPoint(call);
    if (Function *callee = call->getCalledFunction();
        callee && (isFallibleImport(*callee) || failsAtCallSite(*callee)) &&
        !failsAtCallSite(*call->getFunction()))
      createRuntimeCall(builder, RuntimeCall::At,
                        builder.getInt32(getSiteId(*call)));
    if (unchecked.contains(call))
      continue;

    Function *function = call->getFunction();
    BasicBlock *&exit = exits[function];
    if (!exit) {
      exit = BasicBlock::Create(context, "failed", function);
      Type *type = function->getReturnType();
      ReturnInst::Create(
          context, type->isVoidTy() ? nullptr : Constant::getNullValue(type),
          exit);
    }
    BasicBlock *block = call->getParent();
    BasicBlock *rest = block->splitBasicBlock(call->getNextNode());
    block->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(block);
    builder.CreateCondBr(builder.CreateIsNotNull(
                             createRuntimeCall(builder, RuntimeCall::Failed)),
                         exit, rest,
                         MDBuilder(context).createUnlikelyBranchWeights());
  }
}
