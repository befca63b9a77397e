// The order of the sanitizer's steps, and the least of them.

#include "Lowering/Emitter.h"
#include "Lowering/Passes.h"
#include "Lowering/Pipelines.h"
#include "Sanitizer/Passes.h"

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

LogicalResult sanitizer::keepLoads(ModuleOp module) {
  SmallVector<Operation *> loads;
  module.walk([&](Operation *op) {
    if (op->getNumResults() == 1 && !op->getNumRegions() &&
        hasSingleEffect<MemoryEffects::Read>(op))
      loads.push_back(isa<vector::MaskOp>(op->getParentOp()) ? op->getParentOp()
                                                             : op);
  });
  for (Operation *load : loads) {
    Value value = load->getResult(0);
    std::string type;
    llvm::raw_string_ostream(type) << value.getType();
    Emitter emit(load);
    emit.setInsertionPointAfter(load);
    emit.call(keepPrefix + llvm::utohexstr(llvm::xxh3_64bits(type)), {}, value);
  }
  return success();
}

/// The loads and stores that these ops become take over their locations, and
/// FindingEmitter reads the name there.
static LogicalResult putNamesInLocations(ModuleOp module) {
  module.walk([](Operation *op) {
    StringRef dialect = op->getName().getDialectNamespace();
    if (dialect == "affine" || dialect == "linalg")
      op->setLoc(NameLoc::get(op->getName().getIdentifier(), op->getLoc()));
  });
  return success();
}

/// A `linalg.copy` that converts nothing only moves its elements, so it may
/// move those that nothing wrote.
static LogicalResult exposeCopies(ModuleOp module) {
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
  return success();
}

void sanitizer::populatePipeline(OpPassManager &passes, ModuleOp module,
                                 Setting setting) {
  addStep(passes, "number-memory-spaces", numberMemorySpaces);
  if (setting.hasRuntime) {
    addStep(passes, "sanitizer-keep-loads", keepLoads);
    addStep(passes, "sanitizer-expose-copies", exposeCopies);
  }
  auto add = [&](StringRef name, auto *step) {
    addStep(passes, name, [=](ModuleOp code) { return step(code, setting); });
  };
  // Upstream's passes fold views away.
  add("sanitizer-check-views", checkViews);
  addStep(passes, "sanitizer-name-locations", putNamesInLocations);
  if (usesDialect(module, "linalg"))
    passes.addPass(createConvertLinalgToLoopsPass());
  passes.addPass(createLowerAffinePass());
  passes.addPass(memref::createExpandReallocPass());
  add("sanitizer-check-accesses", checkAccesses);
  if (setting.hasRuntime)
    add("sanitizer-track-buffers", trackBuffers);
}
