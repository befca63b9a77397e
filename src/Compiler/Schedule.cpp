// A schedule keeps a program's meaning, but for one use: it may share out the
// work of an op among the threads of a kernel, each of which would otherwise do
// all of it.

#include "Compiler/Schedule.h"
#include "Compiler/Frontend/Parser.h"
#include "Compiler/Input.h"
#include "IR/Search.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace gpurunner;

/// A script that is given takes the place of the program's own.
static constexpr const char *emptyScript = R"(
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(
      %root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
})";

static bool mayHaveSeveralThreads(Operation *op) {
  auto launch = dyn_cast<gpu::LaunchOp>(op);
  if (!launch)
    return isa<gpu::GPUModuleOp>(op);
  auto isOne = [](gpu::KernelDim3 size) {
    return matchPattern(size.x, m_One()) && matchPattern(size.y, m_One()) &&
           matchPattern(size.z, m_One());
  };
  return !isOne(launch.getGridSizeOperandValues()) ||
         !isOne(launch.getBlockSizeOperandValues());
}

static bool canBeSharedOut(Operation *op) {
  return isa<scf::ForallOp, scf::ParallelOp, vector::ContractionOp>(op) ||
         op->getName().getDialectNamespace() == "linalg";
}

std::optional<InputOptions> gpurunner::dropSchedule(const Source &source,
                                                    InputOptions options) {
  // Bytecode too spells out the names of its dialects.
  if (options.transformFile.empty() && options.passPipeline.empty() &&
      !source.getContents().contains("transform"))
    return std::nullopt;

  std::unique_ptr<MLIRContext> context = createContext();
  prepareContext(*context, source, options);
  std::vector<gpurunner::Diagnostic> warnings;
  Result<Unit> unit = parse(source, *context, warnings);
  if (unit.failed() || findOp(*unit->module, [](Operation *op) {
        return mayHaveSeveralThreads(op) && findOp(op, canBeSharedOut);
      }))
    return std::nullopt;

  options.passPipeline.clear();
  options.transformFile = "<no script>";
  options.transformScript = emptyScript;
  return options;
}
