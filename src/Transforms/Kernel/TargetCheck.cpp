// Rejects the types and ops that a target's description lacks, so that the CPU
// rejects them too when it emulates that target.

#include "IR/Search.h"
#include "IR/Sites.h"
#include "Transforms/Kernel/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace gpurunner;

/// The element type's name in a Target. Empty for types that targets do not
/// list.
static std::string getTypeName(Type type) {
  type = getElementTypeOrSelf(getElementTypeOrSelf(type));
  if (!type.isIntOrFloat())
    return "";
  unsigned width = type.getIntOrFloatBitWidth();
  if (width < 8 || width > 64 || !llvm::isPowerOf2_32(width))
    return "";
  return concat(type.isBF16() ? "bf" : type.isInteger() ? "i" : "f", width);
}

namespace {
struct TargetChecker {
  LogicalResult checkTypes();
  LogicalResult checkMatrices();
  LogicalResult require(const std::set<std::string> &set, const char *member,
                        const char *what) {
    return set.contains(member) ? success() : refuse(what);
  }
  LogicalResult refuse(const Twine &what) {
    return emitUnsupported(op->getLoc())
           << "'" << op->getName() << "' needs " << what << ", which "
           << target.arch << " lacks";
  }

  Operation *op;
  const Target &target;
};
} // namespace

LogicalResult TargetChecker::checkTypes() {
  // A storage type can be loaded, stored and converted, and fp8 is always
  // computed on as f32.
  bool computes =
      isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
      !isa<CastOpInterface, arith::ConstantOp, arith::SelectOp>(op);
  for (TypeRange types :
       {TypeRange(op->getOperands()), TypeRange(op->getResults())}) {
    for (Type type : types) {
      std::string name = getTypeName(type);
      if (name.empty() || target.computeTypes.contains(name))
        continue;
      if (!target.storageTypes.contains(name))
        return refuse("the type " + name);
      if (computes && name != "f8")
        return refuse("arithmetic on " + name);
    }
  }
  return success();
}

LogicalResult TargetChecker::checkMatrices() {
  auto compute = dyn_cast<gpu::SubgroupMmaComputeOp>(op);
  auto isOffered = [&](const MatrixShape &shape) {
    if (!compute || shape.op != "subgroup_mma")
      return shape.op == "subgroup_mma";
    gpu::MMAMatrixType a = compute.getOpA().getType(),
                       c = compute.getOpC().getType();
    return shape.mnk ==
               Dim3{c.getShape()[0], c.getShape()[1], a.getShape()[1]} &&
           shape.input == getTypeName(a.getElementType()) &&
           shape.accumulator == getTypeName(c.getElementType());
  };
  if (llvm::any_of(target.matrixShapes, isOffered))
    return success();
  return refuse(compute ? "a matrix product of these shapes and types"
                        : "the GPU dialect's matrix ops");
}

/// The op has no verifier.
static LogicalResult checkElementwise(gpu::SubgroupMmaElementwiseOp op) {
  using enum gpu::MMAElementwiseOp;
  gpu::MMAElementwiseOp kind = op.getOpType();
  gpu::MMAMatrixType type = op.getType();
  if (kind == EXTF)
    type = gpu::MMAMatrixType::get(
        type.getShape(), Float16Type::get(op.getContext()), type.getOperand());
  size_t count = llvm::is_contained({NEGATEF, NEGATES, EXTF}, kind) ? 1 : 2;
  bool isOnIntegers =
      llvm::is_contained({ADDI, SUBI, MULI, DIVS, DIVU, NEGATES}, kind);
  if (op.getType().getElementType().isInteger() != isOnIntegers)
    return op.emitOpError() << "cannot apply '" << gpu::stringifyEnum(kind)
                            << "' to " << op.getType().getElementType();
  if (!llvm::equal(op->getOperandTypes(), SmallVector<Type>(count, type)))
    return op.emitOpError()
           << "needs " << (count == 1 ? "one operand" : "two operands")
           << " of type " << type;
  return success();
}

static LogicalResult checkAgainstTarget(ModuleOp module, const Target &target) {
  return checkEach(module, [&](Operation *op) {
    if (auto elementwise = dyn_cast<gpu::SubgroupMmaElementwiseOp>(op);
        elementwise && failed(checkElementwise(elementwise)))
      return failure();
    TargetChecker checker{op, target};
    if (isa<gpu::SubgroupMmaLoadMatrixOp, gpu::SubgroupMmaStoreMatrixOp,
            gpu::SubgroupMmaComputeOp, gpu::SubgroupMmaConstantMatrixOp,
            gpu::SubgroupMmaElementwiseOp, gpu::SubgroupMmaExtractThreadLocalOp,
            gpu::SubgroupMmaInsertThreadLocalOp>(op))
      return checker.checkMatrices();
    if (isa<gpu::ClusterIdOp, gpu::ClusterDimOp, gpu::ClusterBlockIdOp,
            gpu::ClusterDimBlocksOp>(op))
      return checker.require(target.features, "clusters", "clusters");
    if (failed(checker.checkTypes()))
      return failure();
    if (isa<gpu::ShuffleOp, gpu::RotateOp, gpu::SubgroupBroadcastOp>(op))
      return checker.require(target.subgroupOps, "shuffle", "shuffles");
    if (isa<gpu::SubgroupReduceOp>(op))
      return checker.require(target.subgroupOps, "arithmetic",
                             "subgroup arithmetic");
    return success();
  });
}

namespace gpurunner {
#define GEN_PASS_DEF_CHECKAGAINSTTARGET
#include "Transforms/Kernel/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CheckAgainstTarget,
                      checkAgainstTarget(getOperation(), orDefault(target)))
} // namespace gpurunner
