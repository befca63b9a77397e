// Where LLVM's x86 backend does not optimise, it recurses without end if it has
// to scalarise an op on a shuffle that repeats a lane of a load.
// Test: upstream/x86-shuffled-load-overflows-stack.ll

#include "Transforms/Workarounds/LLVMPasses.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

void gpurunner::freezeShuffledLoads(Function &function) {
  auto load = m_Load(m_Value());
  for (Instruction &instruction : instructions(function))
    if (isa<ShuffleVectorInst>(instruction))
      for (Use &operand : instruction.operands())
        if (match(operand.get(), m_CombineOr(load, m_BitCast(load))))
          operand = IRBuilder<>(&instruction).CreateFreeze(operand);
}
