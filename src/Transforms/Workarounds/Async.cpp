// Orders upstream's passes on the async dialect around their defects.

#include "IR/Search.h"
#include "Transforms/Workarounds/Passes.h"

#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Async/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace gpurunner;

/// Whether a loop or a branch passes on a token, a value or a group.
static bool carriesAsyncValues(ModuleOp host) {
  return findOp(host, [](Operation *op) {
    return isa<scf::YieldOp, scf::ConditionOp, BranchOpInterface>(op) &&
           llvm::any_of(op->getOperandTypes(), async::isRefCounted);
  });
}

void gpurunner::populateAsyncToRuntimePipeline(OpPassManager &passes,
                                               ModuleOp host) {
  // Upstream can suspend a task within an scf.while, but not an scf.for. In an
  // async.func it cannot within an scf.if either.
  // Test: upstream/async-{await-in-for,func-awaits-in-if}.mlir
  passes.addPass(createForToWhileLoopPass());
  passes.addNestedPass<async::FuncOp>(createSCFToControlFlowPass());
  passes.addPass(createAsyncFuncToAsyncRuntimePass());
  passes.addPass(createAsyncToAsyncRuntimePass());
  // Upstream's reference counting rejects branches that forward tokens, and
  // drops a loop's token twice. Such a program leaks its tokens instead.
  // Test: upstream/async-counting-refuses-branches.mlir
  // Test: upstream/async-counting-drops-loop-token-twice.mlir
  if (!carriesAsyncValues(host))
    passes.addPass(createAsyncRuntimeRefCountingPass());
}
