// Turns the calls of NVIDIA's intrinsics that have an op into that op, so that
// later passes check and emulate one form of each instruction.

#include "Backends/CPU/CPULowering.h"
#include "IR/Emitter.h"
#include "Transforms/Kernel/NVVMIntrinsic.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace mlir::NVVM;

namespace {
/// Each method returns the new op, or null if the call is not of its kind.
class Raising : Emitter {
public:
  explicit Raising(const NVVMIntrinsic &call)
      : Emitter(call.op), call(call), words(call.words),
        operands(call.op->getOperands()),
        type(call.op->getNumResults() ? call.op->getResult(0).getType()
                                      : Type()) {}

  Operation *raise();

private:
  Operation *raiseByName();
  Operation *raiseWarpOp();
  Operation *raiseBarrier();
  Operation *raisePermutation();
  Operation *raiseDotProduct();
  Operation *raiseFp8Product();

  const NVVMIntrinsic &call;
  ArrayRef<StringRef> words;
  ValueRange operands;
  Type type;
};
} // namespace

/// The ops that have the intrinsic's operands and result, and no attributes.
Operation *Raising::raiseByName() {
  std::string name =
      llvm::StringSwitch<StringRef>(call.name)
          .Cases({"bar.warp.sync", "exit", "nanosleep", "fence.sc.cluster",
                  "cp.async.commit.group", "cp.async.bulk.commit.group"},
                 call.name)
          .StartsWith("read.ptx.sreg.", call.name)
          .StartsWith("barrier.cluster.arrive.relaxed",
                      "cluster.arrive.relaxed")
          .StartsWith("barrier.cluster.arrive", "cluster.arrive")
          .StartsWith("barrier.cluster.wait", "cluster.wait")
          .Default("")
          .str();
  llvm::replace(name, '_', '.');
  std::optional<RegisteredOperationName> known =
      RegisteredOperationName::lookup("nvvm." + name, getContext());
  if (!known)
    return nullptr;
  return OpBuilder::create(
      OperationState(getLoc(), *known, operands, call.op->getResultTypes()));
}

Operation *Raising::raiseWarpOp() {
  if (!call.has("sync") || words.size() < 3)
    return nullptr;
  if (words[0] == "shfl")
    return ShflOp::create(*this, type, operands[0], operands[1], operands[2],
                          operands[3], *symbolizeShflKind(words[2]),
                          isa<LLVM::LLVMStructType>(type) ? getUnitAttr()
                                                          : UnitAttr());
  if (words[0] == "vote")
    return VoteSyncOp::create(*this, type, operands[0], operands[1],
                              *symbolizeVoteSyncKind(words[1]));
  if (words[0] == "match")
    return MatchSyncOp::create(*this, type, operands[0], operands[1],
                               *symbolizeMatchSyncKind(words[1]));
  if (words[0] == "redux")
    return ReduxOp::create(*this, type, operands[0],
                           *symbolizeReduxKind(words[2]), operands[1],
                           call.has("abs"), call.has("NaN"));
  return nullptr;
}

Operation *Raising::raiseBarrier() {
  if (words[0] == "membar")
    return MembarOp::create(*this, call.has("cta")  ? MemScopeKind::CTA
                                   : call.has("gl") ? MemScopeKind::GPU
                                                    : MemScopeKind::SYS);
  if (!call.name.starts_with("barrier.cta."))
    return nullptr;
  Value count = call.has("count") ? operands[1] : Value();
  if (call.has("arrive"))
    return BarrierArriveOp::create(*this, operands[0], count);
  if (call.has("sync"))
    return BarrierOp::create(*this, Type(), operands[0], count,
                             BarrierReductionAttr(), Value());

  // The op reduces only over the whole of barrier 0, and on i32 predicates.
  if (count || !matchPattern(operands[0], m_Zero()))
    return nullptr;
  auto kind =
      getAttr<BarrierReductionAttr>(*symbolizeBarrierReduction(words[3]));
  Value result = BarrierOp::create(*this, getI32Type(), Value(), Value(), kind,
                                   wrap(operands.back()).toBits(32))
                     .getRes();
  return Value(wrap(result).to(type)).getDefiningOp();
}

Operation *Raising::raisePermutation() {
  if (words[0] != "prmt")
    return nullptr;
  return PermuteOp::create(
      *this, type, operands[0], operands.size() == 3 ? operands[1] : Value(),
      operands.back(),
      symbolizePermuteMode(words.back()).value_or(PermuteMode::DEFAULT));
}

Operation *Raising::raiseDotProduct() {
  if (words[0] != "idp4a" && words[0] != "idp2a")
    return nullptr;
  auto split = [&](Value word, unsigned width) -> Value {
    return LLVM::BitcastOp::create(
        *this, VectorType::get(32 / width, getIntegerType(width)), word);
  };
  auto sign = [](StringRef letter) {
    return letter == "s" ? DotAccumulateType::SIGNED
                         : DotAccumulateType::UNSIGNED;
  };
  Value b = split(operands[1], 8);
  if (words[0] == "idp4a")
    return DotAccumulate4WayOp::create(*this, type, split(operands[0], 8),
                                       sign(words[1]), b, sign(words[2]),
                                       operands[2]);
  APInt isHigh;
  if (!matchPattern(operands[2], m_ConstantInt(&isHigh)))
    return nullptr;
  return DotAccumulate2WayOp::create(*this, type, split(operands[0], 16),
                                     sign(words[1]), b, sign(words[2]),
                                     operands[3], isHigh.getBoolValue());
}

Operation *Raising::raiseFp8Product() {
  if (!call.isFp8Product())
    return nullptr;
  int64_t k = words[1].ends_with("k16") ? 16 : 32, inA = k / 8, inB = k / 16;
  return MmaOp::create(
      *this, type, operands.take_front(inA), operands.slice(inA, inB),
      operands.drop_front(inA + inB), {16, 8, k}, std::nullopt, std::nullopt,
      std::array{*symbolizeMMATypes(words[5]), *symbolizeMMATypes(words[6])},
      std::array{MMALayout::row, MMALayout::col});
}

Operation *Raising::raise() {
  for (auto method : {&Raising::raiseByName, &Raising::raiseWarpOp,
                      &Raising::raiseBarrier, &Raising::raisePermutation,
                      &Raising::raiseDotProduct, &Raising::raiseFp8Product})
    if (Operation *raised = (this->*method)())
      return raised;
  return nullptr;
}

static void raiseNVVMIntrinsics(ModuleOp module) {
  for (const NVVMIntrinsic &call : NVVMIntrinsic::collect(module)) {
    if (Operation *raised = Raising(call).raise()) {
      call.op->replaceAllUsesWith(raised);
      call.op->erase();
    }
  }
}

namespace gpurunner {
#define GEN_PASS_DEF_CPURAISENVVMINTRINSICS
#include "Backends/CPU/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CPURaiseNVVMIntrinsics,
                      raiseNVVMIntrinsics(getOperation()))
} // namespace gpurunner
