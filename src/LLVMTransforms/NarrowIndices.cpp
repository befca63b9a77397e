// Narrows i64 comparisons and multiplications whose operands fit in 32 bits. A
// GPU needs two or three instructions for the 64-bit forms, and PTX cannot
// express the value ranges that LLVM knows.

#include "LLVMTransforms/LoopAnalyses.h"
#include "LLVMTransforms/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace gpurunner;

/// Skips exit conditions and multiplications in loops, which strength reduction
/// and ptxas's unroller must still recognize.
static bool isWorthNarrowing(const Instruction &instruction,
                             const LoopInfo &loops) {
  const BasicBlock *block = instruction.getParent();
  const Loop *loop = loops.getLoopFor(block);
  if (isa<ICmpInst>(instruction))
    return !loop || !loop->isLoopExiting(block);
  return instruction.getOpcode() == Instruction::Mul && !loop;
}

static SmallVector<Instruction *> findNarrowOps(Function &function) {
  LoopAnalyses analyses(function);
  ScalarEvolution &evolution = analyses.evolution;
  auto fits = [&](Value *operand) {
    return operand->getType()->isIntegerTy(64) &&
           evolution.getUnsignedRangeMax(evolution.getSCEV(operand)).isIntN(32);
  };
  SmallVector<Instruction *> found;
  for (Instruction &instruction : instructions(function))
    if (isWorthNarrowing(instruction, analyses.loops) &&
        all_of(instruction.operands(), fits))
      found.push_back(&instruction);
  return found;
}

void gpurunner::narrowIndices(Function &function) {
  for (Instruction *instruction : findNarrowOps(function)) {
    IRBuilder<> builder(instruction);
    auto *comparison = dyn_cast<ICmpInst>(instruction);
    if (comparison) {
      comparison->setPredicate(comparison->getUnsignedPredicate());
      comparison->setSameSign(false);
    }
    for (Use &operand : instruction->operands()) {
      Value *low = builder.CreateTrunc(operand, builder.getInt32Ty());
      operand.set(comparison ? low
                             : builder.CreateZExt(low, operand->getType()));
    }
  }
}
