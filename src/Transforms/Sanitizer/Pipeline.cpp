// The sanitizer's pipeline, and its small preparatory passes.

#include "IR/Conventions.h"
#include "IR/Emitter.h"
#include "Transforms/Common/Passes.h"
#include "Transforms/Sanitizer/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace gpurunner;

static void keepLoads(ModuleOp module) {
  auto isLoad = [](Operation *op) {
    return op->getNumResults() == 1 && !op->getNumRegions() &&
           hasSingleEffect<MemoryEffects::Read>(op);
  };
  for (Operation *load : collectIf(module, isLoad)) {
    if (isa<vector::MaskOp>(load->getParentOp()))
      load = load->getParentOp();
    Value value = load->getResult(0);
    std::string type;
    llvm::raw_string_ostream(type) << value.getType();
    Emitter emit(load);
    emit.setInsertionPointAfter(load);
    emit.call(keepPrefix + llvm::utohexstr(llvm::xxh3_64bits(type)), {}, value);
  }
}

/// The loads and stores that these ops become take over their locations, and
/// FindingEmitter reads the name there.
static void putNamesInLocations(ModuleOp module) {
  module.walk([](Operation *op) {
    StringRef dialect = op->getName().getDialectNamespace();
    if (dialect == "affine" || dialect == "linalg")
      op->setLoc(NameLoc::get(op->getName().getIdentifier(), op->getLoc()));
  });
}

/// A `linalg.copy` without a conversion may copy uninitialized elements. As a
/// `memref.copy`, it is not reported for reading them.
static void exposeCopies(ModuleOp module) {
  for (auto copy : collect<linalg::CopyOp>(module)) {
    Value from = copy.getInputs().front(), to = copy.getOutputs().front();
    auto type = dyn_cast<MemRefType>(from.getType());
    if (!type || type.getElementType() != getElementTypeOrSelf(to) ||
        failed(verifyCompatibleShape(type, to.getType())))
      continue;
    Emitter emit(copy);
    emit.setLoc(NameLoc::get(copy->getName().getIdentifier(), copy.getLoc()));
    memref::CopyOp::create(emit, from, to);
    copy.erase();
  }
}

void gpurunner::populateSanitizerPipeline(OpPassManager &passes,
                                          ModuleOp module, bool inKernel,
                                          bool hasRuntime) {
  passes.addPass(createNumberMemorySpaces());
  if (hasRuntime && inKernel)
    passes.addPass(createSanitizerMarkPrivateBuffers());
  if (hasRuntime) {
    passes.addPass(createSanitizerKeepLoads());
    passes.addPass(createSanitizerExposeCopies());
  }
  // Upstream's passes fold divisions and views away.
  passes.addPass(createSanitizerCheckDivisions({inKernel, hasRuntime}));
  passes.addPass(createSanitizerCheckViews({inKernel, hasRuntime}));
  if (hasRuntime)
    passes.addPass(createSanitizerCheckOverlaps());
  passes.addPass(createSanitizerNameLocations());
  if (usesDialect(module, "linalg"))
    passes.addPass(createConvertLinalgToLoopsPass());
  passes.addPass(createLowerAffinePass());
  passes.addPass(memref::createExpandReallocPass());
  passes.addPass(createSanitizerCheckAccesses({inKernel, hasRuntime}));
  if (hasRuntime)
    passes.addPass(createSanitizerTrackBuffers({inKernel, hasRuntime}));
}

namespace gpurunner {
#define GEN_PASS_DEF_SANITIZERKEEPLOADS
#define GEN_PASS_DEF_SANITIZEREXPOSECOPIES
#define GEN_PASS_DEF_SANITIZERNAMELOCATIONS
#include "Transforms/Sanitizer/Passes.h.inc"
GPURUNNER_DEFINE_PASS(SanitizerKeepLoads, keepLoads(getOperation()))
GPURUNNER_DEFINE_PASS(SanitizerExposeCopies, exposeCopies(getOperation()))
GPURUNNER_DEFINE_PASS(SanitizerNameLocations,
                      putNamesInLocations(getOperation()))
} // namespace gpurunner
