// Classifies kernels by the arithmetic they use. Matrix units have a peak rate
// per input type, so mixed or unknown types get a class with no peak.

#include "Backends/Common/Arithmetic.h"
#include "Transforms/Kernel/NVVMIntrinsic.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

#include <set>

using namespace mlir;
using namespace gpurunner;

static std::string getTypeName(Type type) {
  type = getElementTypeOrSelf(type);
  if (type.isBF16())
    return "bf16";
  if (type.isTF32())
    return "tf32";
  return (type.isInteger() ? "i" : "f") +
         std::to_string(type.getIntOrFloatBitWidth());
}

/// NVIDIA's tensor cores take an f32 as a tf32.
static std::string getNVIDIATypeName(StringRef type) {
  return llvm::StringSwitch<StringRef>(type)
      .Case("f32", "tf32")
      .Cases({"s8", "u8"}, "i8")
      .Cases({"e4m3", "e5m2"}, "f8")
      .Default(type)
      .str();
}

/// The type of the inputs of a dense matrix product, or else empty.
static std::string getInputType(Operation *op) {
  return TypeSwitch<Operation *, std::string>(op)
      .Case([](gpu::SubgroupMmaComputeOp mma) {
        auto matrix = cast<gpu::MMAMatrixType>(mma.getOpA().getType());
        return getNVIDIATypeName(getTypeName(matrix.getElementType()));
      })
      .Case([](nvgpu::MmaSyncOp mma) {
        return getNVIDIATypeName(getTypeName(mma.getMatrixA().getType()));
      })
      .Case([](nvgpu::WarpgroupMmaOp mma) {
        return getNVIDIATypeName(
            getTypeName(mma.getDescriptorA().getType().getTensor()));
      })
      .Case([](NVVM::MmaOp mma) {
        std::optional<NVVM::MMATypes> type = mma.getMultiplicandAPtxType();
        return type ? getNVIDIATypeName(NVVM::stringifyEnum(*type)) : "";
      })
      .Case([](NVVM::WMMAMmaOp mma) {
        return getNVIDIATypeName(NVVM::stringifyEnum(mma.getEltypeA()));
      })
      .Case([](NVVM::WgmmaMmaAsyncOp mma) {
        return getNVIDIATypeName(NVVM::stringifyEnum(mma.getTypeA()));
      })
      .Case([](amdgpu::MFMAOp mma) {
        return mma.getReducePrecision()
                   ? "tf32"
                   : getTypeName(mma.getSourceA().getType());
      })
      .Case([](amdgpu::WMMAOp mma) {
        return getTypeName(mma.getSourceA().getType());
      })
      .Default([](Operation *other) {
        std::optional<NVVMIntrinsic> call = NVVMIntrinsic::match(other);
        return call && call->isFp8Product() ? "f8" : "";
      });
}

static bool usesMatrixUnits(Operation *op) {
  using namespace NVVM;
  // ROCDL's matrix ops share no trait, but each has a vector accumulator.
  if (op->getName().getDialectNamespace() == "rocdl")
    return op->getNumOperands() >= 3 && op->getNumResults() == 1 &&
           isa<VectorType>(op->getResult(0).getType()) &&
           llvm::is_contained(op->getOperandTypes(),
                              op->getResult(0).getType());
  return llvm::any_of(op->getResultTypes(),
                      llvm::IsaPred<gpu::MMAMatrixType>) ||
         !getInputType(op).empty() ||
         isa<MmaOp, MmaSpOp, MmaBlockScaleOp, MmaSpBlockScaleOp, Tcgen05MMAOp,
             Tcgen05MMASparseOp, Tcgen05MMABlockScaleOp,
             Tcgen05MMASparseBlockScaleOp, Tcgen05MMAWsOp, Tcgen05MMAWsSparseOp,
             nvgpu::MmaSparseSyncOp, amdgpu::SparseMFMAOp, amdgpu::ScaledMFMAOp,
             amdgpu::ScaledWMMAOp>(op);
}

static std::string classify(Operation *kernel) {
  SetVector<Operation *> functions;
  functions.insert(kernel);
  std::set<std::string> inputs;
  bool hasMatrices = false, hasDoubles = false;
  auto visit = [&](Operation *op) {
    if (auto call = dyn_cast<CallOpInterface>(op))
      if (Operation *callee = call.resolveCallable())
        functions.insert(callee);
    if (std::string input = getInputType(op); !input.empty())
      inputs.insert(input);
    hasMatrices |= usesMatrixUnits(op);
    hasDoubles |= llvm::any_of(op->getResultTypes(), [](Type type) {
      return getElementTypeOrSelf(type).isF64();
    });
  };
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < functions.size(); ++i)
    functions[i]->walk(visit);

  if (hasMatrices)
    return inputs.size() == 1 ? *inputs.begin() + "-matrix" : "other-matrix";
  return hasDoubles ? "f64" : "f32";
}

std::map<std::string, std::string>
gpurunner::classifyArithmetic(ModuleOp module) {
  std::map<std::string, std::string> classes;
  for (auto function : module.getOps<FunctionOpInterface>())
    classes[function.getName().str()] = classify(function);
  return classes;
}
