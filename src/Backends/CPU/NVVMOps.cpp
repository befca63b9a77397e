// Emulates the NVVM ops that need no special hardware, following the PTX ISA.
// The conversion to LLVM rejects any op that remains.

#include "Backends/CPU/CPULowering.h"
#include "Backends/CPU/EmulatorEmitter.h"
#include "Backends/CPU/Hooks.h"
#include "Backends/CPU/NVVMFloats.h"
#include "IR/Primitives.h"
#include "IR/Sites.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;

namespace {
class NVVMExpansion : EmulatorEmitter {
public:
  NVVMExpansion(Operation *op, const Target &target)
      : EmulatorEmitter(op, target), op(op) {}

  void run();

private:
  /// The op's result, null if it has none, or nullopt if it is unsupported.
  using Expansion = std::optional<Value>;

  Expansion readRegister();
  template <typename Id>
  Int read(unsigned axis) {
    return wrap(make<Id>(gpu::Dimension(axis))).toBits(32);
  }
  /// Reads `Id` along the matching axis, if the op is one of `X`, `Y` and `Z`.
  template <typename Id, typename X, typename Y, typename Z>
  Expansion readAxis() {
    return isa<X, Y, Z>(op) ? Expansion(read<Id>(isa<Y>(op) + 2 * isa<Z>(op)))
                            : std::nullopt;
  }
  Expansion expand(NVVM::ShflOp shfl);
  Expansion expand(NVVM::VoteSyncOp vote);
  Expansion expand(NVVM::MatchSyncOp match);
  Expansion expand(NVVM::ReduxOp redux);
  Expansion reduceFloats(NVVM::ReduxOp redux);
  Expansion expand(NVVM::CpAsyncOp copy);

  /// Waits for the lanes in `members`, and returns those that have not exited.
  Int waitForLanes(Value members) {
    Value lanes = wrap(members).toBits(64);
    return wrap(call(hook::syncPoint, getI64Type(),
                     {i32(int(Wait::Lanes)), lanes}))
        .toBits(32);
  }

  Operation *op;
};
} // namespace

NVVMExpansion::Expansion NVVMExpansion::readRegister() {
  using namespace NVVM;
  for (Expansion id :
       {readAxis<gpu::ThreadIdOp, ThreadIdXOp, ThreadIdYOp, ThreadIdZOp>(),
        readAxis<gpu::BlockDimOp, BlockDimXOp, BlockDimYOp, BlockDimZOp>(),
        readAxis<gpu::BlockIdOp, BlockIdXOp, BlockIdYOp, BlockIdZOp>(),
        readAxis<gpu::GridDimOp, GridDimXOp, GridDimYOp, GridDimZOp>(),
        readAxis<gpu::ClusterIdOp, ClusterIdXOp, ClusterIdYOp, ClusterIdZOp>(),
        readAxis<gpu::ClusterDimOp, ClusterDimXOp, ClusterDimYOp,
                 ClusterDimZOp>(),
        readAxis<gpu::ClusterBlockIdOp, BlockInClusterIdXOp,
                 BlockInClusterIdYOp, BlockInClusterIdZOp>(),
        readAxis<gpu::ClusterDimBlocksOp, ClusterDimBlocksXOp,
                 ClusterDimBlocksYOp, ClusterDimBlocksZOp>()})
    if (id)
      return id;
  if (isa<LaneMaskEqOp, LaneMaskLtOp, LaneMaskLeOp, LaneMaskGeOp, LaneMaskGtOp>(
          op)) {
    Int own = laneBit(laneId()), lower = own - 1;
    return isa<LaneMaskEqOp>(op)   ? own
           : isa<LaneMaskLtOp>(op) ? lower
           : isa<LaneMaskLeOp>(op) ? lower | own
           : isa<LaneMaskGeOp>(op) ? lower ^ -1
                                   : (lower | own) ^ -1;
  }
  if (isa<ClusterId, ClusterDim>(op)) {
    Int rank = i32(0), count = i32(1);
    for (unsigned axis = 0; axis < 3; ++axis) {
      rank = rank + count * read<gpu::ClusterBlockIdOp>(axis);
      count = count * read<gpu::ClusterDimBlocksOp>(axis);
    }
    return isa<ClusterId>(op) ? rank : count;
  }
  // Cycles stand in for nanoseconds.
  if (isa<ClockOp, Clock64Op, GlobalTimerOp, GlobalTimerLoOp>(op)) {
    auto cycles = LLVM::CallIntrinsicOp::create(
        *this, getI64Type(), getStringAttr("llvm.readcyclecounter"),
        ValueRange());
    return wrap(cycles.getResult(0)).to(op->getResult(0).getType());
  }
  // As on sm_90, a block gets multiples of 128 bytes, and the system 1024 more.
  if (isa<TotalSmemSize, AggrSmemSize>(op)) {
    Int bytes = wrap(call(hook::staticBytes, getI32Type(), {}));
    bytes = bytes + call(primitive::dynamicBytes, getI32Type(), {});
    return ((bytes + 127) & -128) + (isa<AggrSmemSize>(op) ? 1024 : 0);
  }
  // The device has one core, with room for 64 warps.
  return llvm::TypeSwitch<Operation *, Expansion>(op)
      .Case([&](LaneIdOp) { return laneId(); })
      .Case([&](WarpIdOp) { return subgroupId(); })
      .Case([&](DynamicSmemSize) {
        return call(primitive::dynamicBytes, getI32Type(), {});
      })
      .Case([&](WarpSizeOp) { return i32(32); })
      .Case([&](WarpDimOp) { return i32(64); })
      .Case([&](SmDimOp) { return i32(1); })
      .Case<SmIdOp, GridIdOp>([&](auto) { return i32(0); })
      .Default(std::nullopt);
}

NVVMExpansion::Expansion NVVMExpansion::expand(NVVM::ShflOp shfl) {
  Int lane = laneId(), offset = wrap(shfl.getOffset()) & 31;
  Int packed = wrap(shfl.getMaskAndClamp());
  Int segment = packed >> 8 & 31, free = segment ^ 31;
  Int first = lane & segment, bound = first | (packed & free);

  NVVM::ShflKind kind = shfl.getKind();
  Int source = kind == NVVM::ShflKind::up     ? lane - offset
               : kind == NVVM::ShflKind::down ? lane + offset
               : kind == NVVM::ShflKind::bfly ? lane ^ offset
                                              : first | (offset & free);
  Int isValid = wrap(make<arith::CmpIOp>(kind == NVVM::ShflKind::up
                                             ? arith::CmpIPredicate::sge
                                             : arith::CmpIPredicate::sle,
                                         Value(source), Value(bound)));
  Value value = shuffle(wrap(shfl.getThreadMask()), shfl.getVal(),
                        isValid.select(source, lane));
  if (!shfl.getReturnValueAndIsValid())
    return value;
  return pack(shfl.getType(), {value, isValid});
}

NVVMExpansion::Expansion NVVMExpansion::expand(NVVM::VoteSyncOp vote) {
  Int lanes = waitForLanes(vote.getMask());
  Int own = wrap(vote.getPred()).select(laneBit(laneId()), 0);
  Int ballot =
      wrap(reduce(own, lanes, subgroupSize, 1,
                  [&](Value a, Value b) -> Value { return wrap(a) | b; }));
  switch (vote.getKind()) {
  case NVVM::VoteSyncKind::ballot:
    return ballot;
  case NVVM::VoteSyncKind::any:
    return ballot.ne(0);
  case NVVM::VoteSyncKind::all:
    return ballot.eq(lanes);
  case NVVM::VoteSyncKind::uni:
    Int none = ballot.eq(0);
    return none | ballot.eq(lanes);
  }
  return std::nullopt;
}

NVVMExpansion::Expansion NVVMExpansion::expand(NVVM::MatchSyncOp match) {
  Int lanes = waitForLanes(match.getThreadMask()), own = wrap(match.getVal());
  Value equal = loop(i32(0), i32(subgroupSize), mask(0),
                     [&](Int lane, Value found) -> Value {
                       Int isEqual = own.eq(shuffle(lanes, own, lane));
                       return isEqual.select(laneBit(lane), 0) | found;
                     });
  Int peers = lanes & equal;
  if (match.getKind() == NVVM::MatchSyncKind::any)
    return peers;
  Int areAllEqual = peers.eq(lanes);
  return pack(match.getType(), {areAllEqual.select(lanes, 0), areAllEqual});
}

NVVMExpansion::Expansion NVVMExpansion::reduceFloats(NVVM::ReduxOp redux) {
  PtxEmitter floats(redux);
  Value value =
      redux.getAbs() ? make<math::AbsFOp>(redux.getVal()) : redux.getVal();
  return floats.canonicalize(
      reduce(value, waitForLanes(redux.getMaskAndClamp()), subgroupSize, 1,
             [&](Value a, Value b) {
               return floats.extremum(redux.getKind() == NVVM::ReduxKind::FMAX,
                                      redux.getNan(), a, b);
             }));
}

NVVMExpansion::Expansion NVVMExpansion::expand(NVVM::ReduxOp redux) {
  using From = NVVM::ReduxKind;
  using To = vector::CombiningKind;
  const std::map<From, To> kinds = {
      {From::ADD, To::ADD},    {From::AND, To::AND},   {From::OR, To::OR},
      {From::XOR, To::XOR},    {From::MIN, To::MINSI}, {From::MAX, To::MAXSI},
      {From::UMIN, To::MINUI}, {From::UMAX, To::MAXUI}};
  auto kind = kinds.find(redux.getKind());
  if (kind == kinds.end())
    return reduceFloats(redux);
  return reduce(redux.getVal(), waitForLanes(redux.getMaskAndClamp()),
                subgroupSize, 1, [&](Value a, Value b) {
                  return vector::makeArithReduction(*this, getLoc(),
                                                    kind->second, a, b);
                });
}

/// The copy completes immediately, which PTX allows.
NVVMExpansion::Expansion NVVMExpansion::expand(NVVM::CpAsyncOp copy) {
  Value to = copy.getDst();
  Int size = i32(copy.getSize());
  Int bytes = copy.getCpSize() ? size.min(Value(copy.getCpSize())) : size;
  LLVM::MemcpyOp::create(*this, to, copy.getSrc(), bytes, /*isVolatile=*/false);
  if (copy.getCpSize()) {
    // Unlike a memset, this shows the sanitizer which value is written.
    Value zeros = string(std::string(copy.getSize(), '\0'));
    Value rest = LLVM::GEPOp::create(*this, to.getType(), getI8Type(), to,
                                     ValueRange{bytes});
    LLVM::MemcpyOp::create(*this, rest, zeros, size - bytes,
                           /*isVolatile=*/false);
  }
  return Value();
}

void NVVMExpansion::run() {
  Expansion result =
      llvm::TypeSwitch<Operation *, Expansion>(op)
          .Case<NVVM::ShflOp, NVVM::VoteSyncOp, NVVM::ReduxOp, NVVM::CpAsyncOp>(
              [&](auto specific) { return expand(specific); })
          .Case<NVVM::CpAsyncCommitGroupOp, NVVM::CpAsyncWaitGroupOp,
                NVVM::NanosleepOp>([](auto) { return Value(); })
          .Case([&](NVVM::SyncWarpOp sync) {
            syncLanes(wrap(sync.getMask()));
            return Value();
          })
          .Case([&](NVVM::ElectSyncOp elect) -> Value {
            Value members = elect.getMembermask();
            Int lanes = waitForLanes(members ? members : Value(i32(-1)));
            return lanes.countTrailingZeros().eq(laneId());
          })
          .Case([&](NVVM::MatchSyncOp match) { return expand(match); })
          .Case([&](NVVM::Exit) { return call(hook::exit, {}, {}); })
          .Case<NVVM::PMEventOp, NVVM::PrefetchOp>([](auto) { return Value(); })
          .Default([&](Operation *) { return readRegister(); });
  if (!result)
    return;
  if (*result)
    op->getResult(0).replaceAllUsesWith(*result);
  op->erase();
}

static void trackAsyncCopies(ModuleOp module) {
  for (Operation *op : collect<NVVM::CpAsyncOp, NVVM::CpAsyncCommitGroupOp,
                               NVVM::CpAsyncWaitGroupOp>(module)) {
    Emitter emit(op);
    emit.setInsertionPointAfter(op);
    if (auto copy = dyn_cast<NVVM::CpAsyncOp>(op)) {
      Value to = LLVM::AddrSpaceCastOp::create(
          emit, emit.getType<LLVM::LLVMPointerType>(), copy.getDst());
      emit.call(
          RuntimeCall::SanitizeStartCopy,
          {to, emit.i64(copy.getSize()), emit.i32(getSiteId(op->getLoc()))});
    } else if (auto wait = dyn_cast<NVVM::CpAsyncWaitGroupOp>(op)) {
      emit.call(RuntimeCall::SanitizeAwaitCopies, Value(emit.i32(wait.getN())));
    } else {
      emit.call(RuntimeCall::SanitizeCommitCopies);
    }
  }
}

static void expandNVVMOps(ModuleOp module, const Target &target) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (op->getName().getDialectNamespace() == "nvvm")
      ops.push_back(op);
  });
  for (Operation *op : ops)
    NVVMExpansion(op, target).run();
}

namespace gpurunner {
#define GEN_PASS_DEF_CPUTRACKASYNCCOPIES
#define GEN_PASS_DEF_CPUEXPANDNVVMOPS
#include "Backends/CPU/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CPUTrackAsyncCopies, trackAsyncCopies(getOperation()))
GPURUNNER_DEFINE_PASS(CPUExpandNVVMOps,
                      expandNVVMOps(getOperation(), orDefault(target)))
} // namespace gpurunner
