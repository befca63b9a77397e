// The options and the dialects that passes share.

#include "IR/Pass.h"
#include "Target/Targets.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace gpurunner;

bool llvm::cl::parser<Target>::parse(Option &option, StringRef, StringRef text,
                                     gpurunner::Target &target) {
  Result<gpurunner::Target> loaded = loadTarget(text.str());
  if (loaded.failed())
    return option.error(loaded.failure().error.text);
  target = std::move(*loaded);
  return false;
}

const Target &gpurunner::orDefault(const Target &target) {
  if (!target.arch.empty())
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a pass's option
    return target;
  static const Target sm80 = *findTarget("sm_80");
  return sm80;
}

void gpurunner::insertCoreDialects(DialectRegistry &registry) {
  registry.insert<affine::AffineDialect, arith::ArithDialect,
                  cf::ControlFlowDialect, func::FuncDialect, gpu::GPUDialect,
                  LLVM::LLVMDialect, math::MathDialect, memref::MemRefDialect,
                  scf::SCFDialect, ub::UBDialect, vector::VectorDialect>();
}
