// The magic-number conversion. `cvt` from a narrow integer runs at an eighth of
// the rate of an addition, and needs the element shifted and extended first.
// Instead, the element stays where it is in its word, and gets the exponent at
// which its lowest bit counts 1. Subtracting the implicit leading bit is exact.
// That makes one logical instruction and one addition for each element.

#include "Backends/NVPTX/Dequantize.h"
#include "LLVMTransforms/KernelModule.h"

#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace gpurunner;

static constexpr unsigned wordBits = 32, mantissaBits = 23;

/// The `bits` bits of `word` from `position` on, as an f32.
static Value *convertField(IRBuilderBase &builder, Value *word,
                           unsigned position, unsigned bits, bool isSigned) {
  // All that lies beyond the mantissa shares one shift.
  if (constexpr unsigned half = wordBits / 2; position >= half) {
    word = builder.CreateLShr(word, half);
    position -= half;
  }
  // Flipping the sign bit adds a bias, which is subtracted with the leading
  // bit.
  uint32_t magic = bit_cast<uint32_t>(float(1U << (mantissaBits - position))) |
                   uint32_t(isSigned) << (position + bits - 1);
  // (word & mask) ^ magic, which ptxas does not fuse if both are constants.
  Type *f32 = builder.getFloatTy(), *i32 = word->getType();
  CallInst *biased = builder.CreateCall(
      InlineAsm::get(FunctionType::get(f32, {i32, i32, i32}, false),
                     "lop3.b32 $0, $1, $2, $3, 0x6A;", "=f,r,n,n",
                     /*hasSideEffects=*/false),
      {word, builder.getInt32(maskTrailingOnes<uint32_t>(bits) << position),
       builder.getInt32(magic)});
  biased->setDoesNotAccessMemory();
  return builder.CreateFSub(biased,
                            ConstantFP::get(f32, bit_cast<float>(magic)));
}

void gpurunner::convertPackedIntegers(Function &function) {
  for (Instruction *cast : collectAll<SIToFPInst, UIToFPInst>(function)) {
    Value *packed = cast->getOperand(0);
    auto *type = dyn_cast<FixedVectorType>(packed->getType());
    unsigned bits = packed->getType()->getScalarSizeInBits();
    if (!type || !isa<LoadInst, BitCastInst>(packed) ||
        !is_contained({2, 4, 8}, bits) ||
        type->getPrimitiveSizeInBits() % wordBits ||
        cast->getType()->getScalarSizeInBits() > wordBits)
      continue;
    unsigned perWord = wordBits / bits, count = type->getNumElements();
    IRBuilder<> builder(cast);
    Value *words = builder.CreateBitCast(
        packed, FixedVectorType::get(builder.getInt32Ty(), count / perWord));
    Value *floats =
        PoisonValue::get(FixedVectorType::get(builder.getFloatTy(), count));
    for (unsigned i : seq(count))
      floats = builder.CreateInsertElement(
          floats,
          convertField(builder,
                       builder.CreateExtractElement(words, i / perWord),
                       i % perWord * bits, bits, isa<SIToFPInst>(cast)),
          i);
    // Eight bits fit in an f16 and in a bf16.
    replaceWith(cast, builder.CreateFPTrunc(floats, cast->getType()));
  }
}
