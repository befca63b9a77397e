// The lowering that the host and all kernels share.

#include "IR/Search.h"
#include "Transforms/Common/Passes.h"
#include "Transforms/Emulation/Passes.h"
#include "Transforms/Workarounds/Passes.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVMPass.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace gpurunner;

void gpurunner::populateCommonPipeline(OpPassManager &passes, ModuleOp module) {
  passes.addPass(createNumberMemorySpaces());
  passes.addPass(createHoistReusableAllocas());
  if (usesDialect(module, "linalg"))
    passes.addPass(createConvertLinalgToLoopsPass());
  if (usesDialect(module, "complex"))
    passes.addPass(createConvertComplexToStandardPass());
  passes.addPass(memref::createExpandOpsPass());
  passes.addPass(createLegalizeScalarOps());
  passes.addPass(createExpandAtomics());
  passes.addPass(affine::createAffineExpandIndexOpsPass());
  passes.addPass(createLowerAffinePass());

  passes.addPass(createExpandGathers());
  passes.addPass(createExpandNarrowBitcasts());
  passes.addPass(createExpandVectorOps());
  passes.addPass(createExpandVectorAccesses());
  passes.addPass(createConvertVectorToSCFPass(
      VectorTransferToSCFOptions().enableFullUnroll()));
  passes.addPass(memref::createExpandStridedMetadataPass());
  passes.addPass(createLowerAffinePass());
  passes.addPass(createExpandSmallFloats());
  if (usesDialect(module, "math")) {
    passes.addPass(math::createMathExpandOpsPass({.opMnemonics = {"clampf"}}));
    passes.addPass(createConvertMathToFuncs());
  }
  passes.addPass(
      createConvertVectorToLLVMPass({.force32BitVectorIndices = false}));
  passes.addPass(createLowerSCF());
}
