// Lowers `scf` to `cf` with upstream's patterns, in linear time. Each pattern
// moves the rest of its op's block to a new block, so the last op goes first.

#include "Transforms/Common/Passes.h"

#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Rewrite/PatternApplicator.h"

using namespace mlir;
using namespace gpurunner;

namespace {
/// A stack of the ops to lower, including those that the patterns create.
struct Worklist : RewriterBase::Listener {
  void add(Operation *op) {
    if (isa<scf::ExecuteRegionOp, scf::ForallOp, scf::ForOp, scf::IfOp,
            scf::IndexSwitchOp, scf::ParallelOp, scf::WhileOp>(op))
      ops.push_back(op);
  }
  void notifyOperationInserted(Operation *op,
                               OpBuilder::InsertPoint previous) override {
    if (!previous.isSet())
      add(op);
  }

  SmallVector<Operation *> ops;
};
} // namespace

static LogicalResult lowerSCF(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  PatternApplicator applicator(frozen);
  applicator.applyDefaultCostModel();

  Worklist worklist;
  module.walk([&](Operation *op) { worklist.add(op); });
  PatternRewriter rewriter(module.getContext());
  rewriter.setListener(&worklist);
  while (!worklist.ops.empty()) {
    Operation *op = worklist.ops.pop_back_val();
    if (failed(applicator.matchAndRewrite(op, rewriter)))
      return op->emitOpError("cannot be lowered to branches");
  }
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_LOWERSCF
#include "Transforms/Common/Passes.h.inc"
GPURUNNER_DEFINE_PASS(LowerSCF, lowerSCF(getOperation()))
} // namespace gpurunner
