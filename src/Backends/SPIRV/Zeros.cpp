// Works around lavapipe's unsound float folds. Whatever the float controls say,
// it folds x * 0 and even x / 0 to 0, and it finds zeros through unrolled loops
// and memory too. So each operand that may be zero is XORed with an opaque 0.

#include "Backends/SPIRV/Kernel.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

static bool isArithmetic(const Value *value) {
  return value->getType()->isFloatingPointTy() &&
         isa<BinaryOperator, IntrinsicInst>(value);
}

/// Arithmetic on opaque operands is opaque, except for its sign: lavapipe takes
/// -0 for positive, and drops an `fabs`.
static bool mustHide(const Use &operand) {
  if (const auto *constant = dyn_cast<ConstantFP>(operand))
    return constant->isZero();
  const auto *call = dyn_cast<IntrinsicInst>(operand.getUser());
  return operand->getType()->isFloatingPointTy() &&
         (!isArithmetic(operand) ||
          (call && call->getIntrinsicID() == Intrinsic::fabs));
}

/// Lavapipe rewrites a select of -1 and 0 as a negation, which gives -0.
static bool isChosenMinusOne(const Use &operand) {
  const auto *constant = dyn_cast<ConstantFP>(operand);
  return constant && constant->isExactlyValue(-1) &&
         isa<SelectInst, PHINode>(operand.getUser());
}

static Value *toBits(IRBuilder<> &builder, Value *value) {
  return builder.CreateBitCast(
      value, builder.getIntNTy(value->getType()->getScalarSizeInBits()));
}

/// Lavapipe rounds a small negative f64 to +0.
static void restoreSign(IntrinsicInst *rounding) {
  SmallVector<Use *> uses(make_pointer_range(rounding->uses()));
  IRBuilder<> builder(rounding->getNextNode());
  Value *sign = builder.CreateAnd(toBits(builder, rounding->getArgOperand(0)),
                                  APInt::getSignMask(64));
  Value *restored = builder.CreateBitCast(
      builder.CreateOr(toBits(builder, rounding), sign), rounding->getType());
  for (Use *use : uses)
    use->set(restored);
}

void vulkan::protectZeros(Kernel &kernel) {
  if (!kernel.mayBeLavapipe())
    return;
  Function &function = kernel.function;
  for (IntrinsicInst *call : collectAll<IntrinsicInst>(function))
    if (call->getType()->isDoubleTy() &&
        is_contained({Intrinsic::floor, Intrinsic::ceil, Intrinsic::trunc,
                      Intrinsic::roundeven, Intrinsic::rint,
                      Intrinsic::nearbyint},
                     call->getIntrinsicID()))
      restoreSign(call);

  for (auto *conversion : collectAll<SIToFPInst>(function))
    if (conversion->getSrcTy()->isIntegerTy(1))
      replaceWith(conversion,
                  IRBuilder<>(conversion)
                      .CreateSelect(conversion->getOperand(0),
                                    ConstantFP::get(conversion->getType(), -1),
                                    ConstantFP::get(conversion->getType(), 0)));

  Instruction *zero = nullptr;
  for (Instruction *instruction : collectAll(function)) {
    for (Use &operand : instruction->operands()) {
      if (isArithmetic(instruction) ? !mustHide(operand)
                                    : !isChosenMinusOne(operand))
        continue;
      // No grid has 2^31 blocks in Z.
      if (!zero) {
        IRBuilder<> entry(&function.getEntryBlock().front());
        zero = cast<Instruction>(
            entry.CreateLShr(readId(entry, hook::gridSize, 2), 31));
      }
      IRBuilder<> builder(isa<PHINode>(instruction) ? zero->getNextNode()
                                                    : instruction);
      Value *bits = toBits(builder, operand);
      bits = builder.CreateXor(
          bits, builder.CreateZExtOrTrunc(zero, bits->getType()));
      operand.set(builder.CreateBitCast(bits, operand->getType()));
    }
  }
}
