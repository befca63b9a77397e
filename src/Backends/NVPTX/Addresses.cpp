// Reassociates `base + (row * stride + column) * size`, which takes about seven
// instructions in 64 bits, to `(base + column * size) + (row * size) * stride`.
// Where both factors of the last product fit in 32 bits, it and its addition
// are one instruction, and accesses to other rows share the rest. The result is
// the same modulo 2^64, so nothing is assumed about the indices.

#include "Backends/NVPTX/Addresses.h"
#include "LLVMTransforms/KernelModule.h"
#include "LLVMTransforms/LoopAnalyses.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace gpurunner;

namespace {
/// A linear combination of i64 values.
struct Sum {
  const SCEV *analyze(ScalarEvolution &evolution) const;
  Value *emit(IRBuilderBase &builder, Type *type) const;

  MapVector<Value *, uint64_t> terms;
  uint64_t constant = 0;
};

/// `base + rest + stride * factor + ...`, in bytes.
struct Address {
  explicit Address(Value *pointer, const DataLayout &layout);
  /// Adds `value * scale` to `sum`.
  void add(Sum &sum, Value *value, uint64_t scale, unsigned depth = 0);

  Value *base;
  Sum rest;
  /// By stride, which is any argument of the kernel.
  MapVector<Value *, Sum> factors;
};
} // namespace

const SCEV *Sum::analyze(ScalarEvolution &evolution) const {
  auto getConstant = [&](uint64_t value) {
    return evolution.getConstant(APInt(64, value));
  };
  const SCEV *total = getConstant(constant);
  for (auto [value, scale] : terms)
    total = evolution.getAddExpr(
        total,
        evolution.getMulExpr(evolution.getSCEV(value), getConstant(scale)));
  return total;
}

/// Without `constant`.
Value *Sum::emit(IRBuilderBase &builder, Type *type) const {
  Value *total = ConstantInt::get(type, 0);
  for (auto [value, scale] : terms)
    total = builder.CreateAdd(
        builder.CreateMul(builder.CreateTrunc(value, type),
                          builder.CreateTrunc(builder.getInt64(scale), type)),
        total);
  return total;
}

Address::Address(Value *pointer, const DataLayout &layout) : base(pointer) {
  while (auto *gep = dyn_cast<GEPOperator>(base)) {
    SmallMapVector<Value *, APInt, 4> indices;
    APInt offset(64, 0);
    if (layout.getIndexTypeSizeInBits(gep->getType()) != 64 ||
        !gep->collectOffset(layout, 64, indices, offset) ||
        !all_of(make_first_range(indices),
                [](Value *index) { return index->getType()->isIntegerTy(64); }))
      return;
    rest.constant += offset.getZExtValue();
    for (const auto &[index, scale] : indices)
      add(rest, index, scale.getZExtValue());
    base = gep->getPointerOperand();
  }
}

void Address::add(Sum &sum, Value *value, uint64_t scale, unsigned depth) {
  constexpr unsigned maxDepth = 6;
  if (++depth > maxDepth) {
    sum.terms[value] += scale;
    return;
  }
  Value *left = nullptr, *right = nullptr;
  uint64_t number = 0;
  if (match(value, m_ConstantInt(number))) {
    sum.constant += number * scale;
  } else if (match(value, m_AddLike(m_Value(left), m_Value(right)))) {
    add(sum, left, scale, depth);
    add(sum, right, scale, depth);
  } else if (match(value, m_Sub(m_Value(left), m_Value(right)))) {
    add(sum, left, scale, depth);
    add(sum, right, -scale, depth);
  } else if (match(value, m_Shl(m_Value(left), m_ConstantInt(number))) &&
             number < 64) {
    add(sum, left, scale << number, depth);
  } else if (&sum == &rest &&
             match(value, m_Mul(m_Value(left), m_Value(right))) &&
             (isa<Argument>(left) || isa<Argument>(right))) {
    if (!isa<Argument>(right))
      std::swap(left, right);
    add(factors[right], left, scale, depth);
  } else if (&sum == &rest && isa<Argument>(value)) {
    factors[value].constant += scale;
  } else {
    sum.terms[value] += scale;
  }
}

static Value *emit(IRBuilderBase &builder, const Address &address) {
  Type *i32 = builder.getInt32Ty(), *i64 = builder.getInt64Ty();
  // Instruction selection would fold the extensions of a plain `mul` away.
  auto *multiply = InlineAsm::get(FunctionType::get(i64, {i32, i32}, false),
                                  "mul.wide.s32 $0, $1, $2;", "=l,r,r", false);
  Value *pointer =
      builder.CreatePtrAdd(address.base, address.rest.emit(builder, i64));
  for (const auto &[stride, factor] : address.factors) {
    CallInst *product = builder.CreateCall(
        multiply, {builder.CreateAdd(factor.emit(builder, i32),
                                     builder.getInt32(Lo_32(factor.constant))),
                   builder.CreateTrunc(stride, i32)});
    product->setDoesNotAccessMemory();
    product->setDoesNotThrow();
    product->addFnAttr(Attribute::WillReturn);
    pointer = builder.CreatePtrAdd(pointer, product);
  }
  return builder.CreatePtrAdd(pointer, builder.getInt64(address.rest.constant));
}

void gpurunner::factorAddresses(Function &kernel) {
  LoopAnalyses analyses(kernel);
  if (!analyses.loops.empty())
    return;
  ScalarEvolution &evolution = analyses.evolution;
  auto fits = [&](const SCEV *value) {
    return evolution.getSignedRange(value).getMinSignedBits() <= 32;
  };
  SmallVector<std::pair<Instruction *, Address>> found;
  for (auto *gep : collectAll<GetElementPtrInst>(kernel)) {
    if (all_of(gep->users(), IsaPred<GetElementPtrInst>) ||
        !gep->getType()->isPointerTy())
      continue;
    Address address(gep, kernel.getDataLayout());
    if (address.factors.empty() || !all_of(address.factors, [&](auto &entry) {
          return fits(evolution.getSCEV(entry.first)) &&
                 fits(entry.second.analyze(evolution));
        }))
      continue;
    // In blocks of their own, the addresses would no longer share their terms.
    if (!found.empty() && found.front().first->getParent() != gep->getParent())
      return;
    found.emplace_back(gep, std::move(address));
  }

  SmallVector<WeakTrackingVH> replaced;
  for (const auto &[gep, address] : found) {
    IRBuilder<> builder(gep);
    gep->replaceAllUsesWith(emit(builder, address));
    replaced.emplace_back(gep);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}
