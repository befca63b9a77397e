// Rewrites the casts that LLVM's x86 backend fails to select under AVX-512.

#include "Transforms/Workarounds/LLVMPasses.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace gpurunner;

/// The backend can bitcast a mask to or from an integer, but not a half or a
/// one-element vector.
/// Test: upstream/avx512-{half-to-mask,mask-to-half,mask-to-one-element}.ll
static bool lacksMaskMove(Type *mask, Type *other) {
  auto *vector = dyn_cast<FixedVectorType>(other);
  return mask->isVectorTy() && mask->isIntOrIntVectorTy(1) &&
         mask->getPrimitiveSizeInBits() <= 64 &&
         (vector ? vector->getNumElements() == 1 : other->is16bitFPTy());
}

/// The empty assembly keeps the casts from being merged again.
static Value *castThroughRegister(CastInst &cast) {
  IRBuilder<> builder(&cast);
  Type *bits = builder.getIntNTy(cast.getType()->getPrimitiveSizeInBits());
  Type *word = builder.getInt64Ty();
  Value *held = builder.CreateCall(
      InlineAsm::get(FunctionType::get(word, word, /*isVarArg=*/false), "",
                     "=r,0", /*hasSideEffects=*/false),
      builder.CreateZExt(builder.CreateBitCast(cast.getOperand(0), bits),
                         word));
  return builder.CreateBitCast(builder.CreateTrunc(held, bits), cast.getType());
}

/// Selection fails if type legalization must both widen and split the result.
/// Test: upstream/avx512-ragged-extension.ll
static bool isRaggedExtension(CastInst &cast) {
  auto *vector = dyn_cast<FixedVectorType>(cast.getType());
  return isa<SExtInst, ZExtInst>(cast) && vector &&
         vector->getPrimitiveSizeInBits() > 512 &&
         !isPowerOf2_32(vector->getNumElements());
}

static Value *extendPadded(CastInst &cast) {
  IRBuilder<> builder(&cast);
  unsigned lanes =
      llvm::cast<FixedVectorType>(cast.getType())->getNumElements();
  unsigned padded = PowerOf2Ceil(lanes);
  Value *wide = builder.CreateCast(
      cast.getOpcode(),
      builder.CreateShuffleVector(
          cast.getOperand(0), createSequentialMask(0, lanes, padded - lanes)),
      FixedVectorType::get(cast.getType()->getScalarType(), padded));
  return builder.CreateShuffleVector(wide, createSequentialMask(0, lanes, 0));
}

static Value *rebuild(CastInst &cast) {
  if (isa<BitCastInst>(cast) &&
      (lacksMaskMove(cast.getSrcTy(), cast.getDestTy()) ||
       lacksMaskMove(cast.getDestTy(), cast.getSrcTy())))
    return castThroughRegister(cast);
  return isRaggedExtension(cast) ? extendPadded(cast) : nullptr;
}

void gpurunner::rewriteCastsForX86(Module &module) {
  for (Function &function : module) {
    for (Instruction &one : make_early_inc_range(instructions(function))) {
      auto *cast = dyn_cast<CastInst>(&one);
      if (Value *rebuilt = cast ? rebuild(*cast) : nullptr) {
        cast->replaceAllUsesWith(rebuilt);
        cast->eraseFromParent();
      }
    }
  }
}
