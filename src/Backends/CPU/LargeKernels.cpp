// Compiles a large kernel in time that is linear in its size: in parts, which
// get only the passes that matter most, and instruction selection by FastISel.

#include "Backends/CPU/BlockOrder.h"
#include "Backends/CPU/ThreadCode.h"
#include "LLVMTransforms/LoopAnalyses.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// The most instructions of a kernel that gets the whole optimiser. A sync
/// point or a loop costs it as much as many instructions do.
static constexpr size_t maxSize = 2048, syncPointSize = 24, loopSize = 64;
/// The longest chain of dependent instructions in such a kernel, since the
/// vectoriser's time is quadratic in that.
static constexpr unsigned maxChain = 384;
/// In a kernel of more parts than that, a loop with a gather or scatter for so
/// many instructions stays scalar.
static constexpr size_t fewParts = 3, instructionsPerGather = 24;

static bool hasLongChain(BasicBlock &block) {
  Chains chains;
  return any_of(block, [&](Instruction &instruction) {
    return chains.add(instruction) > maxChain;
  });
}

static auto findBackedges(Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backedges;
  FindFunctionBackedges(function, backedges);
  return backedges;
}

bool cpu::isLarge(Function &kernel) {
  size_t size = kernel.getInstructionCount() +
                loopSize * findBackedges(kernel).size() +
                syncPointSize * findCalls(kernel, hook::syncPoint).size();
  return size > maxSize || any_of(kernel, hasLongChain);
}

/// Whether `instruction` accesses addresses that have no stride in `loop`, or
/// one that wraps around as `(i + 1) % 64` does.
static bool isGather(Instruction &instruction, Loop &loop,
                     ScalarEvolution &evolution) {
  Value *pointer = getLoadStorePointerOperand(&instruction);
  if (!pointer)
    return false;
  const SCEV *address = evolution.getSCEV(pointer);
  return evolution.getLoopDisposition(address, &loop) ==
             ScalarEvolution::LoopVariant ||
         SCEVExprContains(address, [&](const SCEV *term) {
           return evolution.getTypeSizeInBits(term->getType()) < 32 &&
                  !evolution.isLoopInvariant(term, &loop);
         });
}

/// Keeps the vectoriser from loops that do little but gather or scatter. It
/// takes long to reject them, or else makes much code of them.
static void keepGathersScalar(Function &part) {
  constexpr const char *isVectorized = "llvm.loop.isvectorized";
  LoopAnalyses analyses(part);
  for (Loop *loop : analyses.loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || getBooleanLoopAttribute(loop, isVectorized))
      continue;
    size_t size = 0, gathers = 0;
    for (BasicBlock *block : loop->blocks()) {
      size += block->size();
      gathers += count_if(*block, [&](Instruction &instruction) {
        return isGather(instruction, *loop, analyses.evolution);
      });
    }
    if (gathers * instructionsPerGather > size)
      addStringMetadataToLoop(loop, isVectorized, 1);
  }
}

/// Fuses the multiplies and adds that allow it, which FastISel does not do.
static void contract(Function &part) {
  auto getProduct = [](Value *value) -> Instruction * {
    auto *product = dyn_cast<Instruction>(value);
    return product && product->getOpcode() == Instruction::FMul &&
                   product->hasAllowContract() && product->hasOneUse()
               ? product
               : nullptr;
  };
  for (BinaryOperator *sum : collectAll<BinaryOperator>(part)) {
    bool subtracts = sum->getOpcode() == Instruction::FSub;
    Type *type = sum->getType()->getScalarType();
    if ((!subtracts && sum->getOpcode() != Instruction::FAdd) ||
        !sum->hasAllowContract() || !(type->isFloatTy() || type->isDoubleTy()))
      continue;
    unsigned side = getProduct(sum->getOperand(0)) ? 0 : 1;
    Instruction *product = getProduct(sum->getOperand(side));
    if (!product || product->getParent() != sum->getParent())
      continue;
    IRBuilder<> builder(sum);
    Value *factor = product->getOperand(0), *term = sum->getOperand(1 - side);
    if (Value *&negated = side ? factor : term; subtracts)
      negated = builder.CreateFNeg(negated);
    replaceWith(sum, builder.CreateFMA(factor, product->getOperand(1), term));
    product->eraseFromParent();
  }
}

/// The code generator analyses induction variables even where it will not use
/// the result, which takes up to half of its time. It stops at a `freeze`.
static void hideInductions(Function &part) {
  for (auto [from, to] : findBackedges(part)) {
    auto *latch = const_cast<BasicBlock *>(from);
    IRBuilder<> builder(latch->getTerminator());
    for (PHINode &phi : const_cast<BasicBlock *>(to)->phis())
      if (phi.getType()->isIntOrPtrTy())
        phi.setIncomingValueForBlock(
            latch, builder.CreateFreeze(phi.getIncomingValueForBlock(latch)));
  }
}

static void vectorize(Function &part, TargetMachine &machine, bool isOneOfFew) {
  if (!isOneOfFew)
    keepGathersScalar(part);
  // InstCombine folds the addresses of a scalarised gather.
  runPasses(part, machine,
            concat("loop-vectorize,",
                   isOneOfFew ? "instcombine<no-verify-fixpoint>" : "early-cse",
                   ",simplifycfg"));
}

void cpu::compileInParts(Function &function, bool hasThreadLoops,
                         PassContext &context) {
  TargetMachine &machine = context.machine;
  // A value is then stored in the frame after its loop, and not within it.
  runPasses(function, "lcssa");
  SmallVector<Function *> parts = splitIntoParts(function);
  for (Function *part : parts) {
    if (context.options.optLevel > 0) {
      runPasses(*part, machine, "simplifycfg,early-cse,loop-mssa(licm)");
      if (context.options.optLevel > 1 && hasThreadLoops)
        vectorize(*part, machine, parts.size() <= fewParts);
      if (machine.getMCSubtargetInfo()->checkFeatures("+fma"))
        contract(*part);
      hideInductions(*part);
    }
    // The optimiser skips such a function, and so does most of the code
    // generator, though it still allocates registers well.
    part->addFnAttr(Attribute::NoInline);
    part->addFnAttr(Attribute::OptimizeNone);
  }
}
