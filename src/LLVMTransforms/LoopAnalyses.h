// ScalarEvolution and the analyses it depends on, outside a pass manager.

#ifndef GPURUNNER_LLVMTRANSFORMS_LOOPANALYSES_H
#define GPURUNNER_LLVMTRANSFORMS_LOOPANALYSES_H

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

namespace gpurunner {

/// Later members refer to earlier ones.
struct LoopAnalyses {
  explicit LoopAnalyses(llvm::Function &function)
      : dominators(function), loops(dominators),
        libraryData(function.getParent()->getTargetTriple()),
        library(libraryData), assumptions(function),
        evolution(function, library, assumptions, dominators, loops) {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::TargetLibraryInfoImpl libraryData;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
};

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_LOOPANALYSES_H
