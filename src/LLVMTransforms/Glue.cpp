// Cuts up the long lists of calls that outline-host-ops leaves. Register
// allocation is quadratic in a function's calls, and optimising them gains
// nothing.

#include "Codegen/Codegen.h"
#include "IR/Outlined.h"
#include "LLVMTransforms/HostModule.h"
#include "loader/Symbols.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

using namespace llvm;
using namespace gpurunner;

/// The calls of outlined ops in one piece.
static constexpr size_t minCalls = 16, maxCalls = 128;
/// The instructions between two of those.
static constexpr size_t maxGap = 64;

static bool isOutlinedCall(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call &&
         call->getCalledOperand()->getName().starts_with(outlinedPrefix);
}

/// Whether `instruction` is a call that the optimiser cannot improve, or may be
/// computing the arguments of one.
static bool isGlue(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call || isa<MinMaxIntrinsic>(call))
    return isa<ExtractValueInst, InsertValueInst>(instruction) ||
           (instruction.getType()->isIntegerTy() &&
            !instruction.mayReadOrWriteMemory() && !isa<PHINode>(instruction));
  StringRef name = call->getCalledOperand()->getName();
  return isOutlinedCall(*call) || name == "free" ||
         (getCallFlags(name) & UsesDevice);
}

/// The first and the last call of each piece.
static SmallVector<std::pair<Instruction *, Instruction *>>
findPieces(Function &function) {
  SmallVector<std::pair<Instruction *, Instruction *>> pieces;
  SmallVector<Instruction *> calls;
  size_t gap = 0;
  for (Instruction &instruction : instructions(function)) {
    if (isOutlinedCall(instruction)) {
      calls.push_back(&instruction);
      gap = 0;
    }
    if (isGlue(instruction) && gap++ < maxGap && calls.size() < maxCalls)
      continue;
    if (calls.size() >= minCalls)
      pieces.emplace_back(calls.front(), calls.back());
    calls.clear();
  }
  return pieces;
}

static void extractPieces(Function &function) {
  SmallVector<BasicBlock *> blocks;
  // Going backwards, each split moves only one piece.
  auto pieces = findPieces(function);
  for (auto [first, last] : reverse(pieces)) {
    last->getParent()->splitBasicBlock(last->getNextNode());
    blocks.push_back(first->getParent()->splitBasicBlock(first));
  }
  CodeExtractorAnalysisCache cache(function);
  for (BasicBlock *block : blocks) {
    if (Function *piece = CodeExtractor(block).extractCodeRegion(cache)) {
      piece->setName(function.getName() + partSuffix);
      piece->removeFnAttr(Attribute::AlwaysInline);
      piece->addFnAttr(Attribute::NoInline);
      piece->addFnAttr(Attribute::OptimizeNone);
    }
  }
}

Status gpurunner::splitGlue(Module &module, PassContext &context) {
  SmallVector<std::string> callers;
  for (Function &function : module)
    if (size_t(count_if(instructions(function), isOutlinedCall)) >= minCalls)
      callers.push_back(function.getName().str());
  if (callers.empty())
    return {};
  // These take the descriptors apart, which fast instruction selection cannot.
  runPasses(module, context.machine,
            "function(instsimplify),deadargelim,function(instsimplify)");
  // Functions may have been replaced.
  for (StringRef name : callers)
    extractPieces(*module.getFunction(name));
  return {};
}
