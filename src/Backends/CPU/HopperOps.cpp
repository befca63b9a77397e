// Turns NVVM's mbarriers, bulk copies, named and cluster barriers, and their
// fences into calls of the runtime.

#include "Backends/CPU/CPULowering.h"
#include "Backends/CPU/EmulatorEmitter.h"
#include "IR/Conventions.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;
using namespace mlir::NVVM;

namespace {
class HopperExpansion : EmulatorEmitter {
public:
  HopperExpansion(Operation *op, const Target &target, bool sanitize)
      : EmulatorEmitter(op, target), op(op), sanitize(sanitize) {}

  void run();

private:
  /// The op's result, null if it has none, or nullopt if it is not of this
  /// kind.
  using Expansion = std::optional<Value>;
  using Switch = llvm::TypeSwitch<Operation *, Expansion>;

  Expansion expandMBarrierOp();
  Expansion expandCopy();
  Expansion expandBarrier();
  Expansion expandFence();
  Value expand(BarrierOp barrier);
  Value storeCoordinates(ValueRange coordinates);

  /// Makes a call without a result, if `predicate` holds or is null.
  Value emulateIf(Value predicate, EmulatorCall callee,
                  ArrayRef<Argument> arguments) {
    auto body = [&] { emulate(callee, arguments); };
    predicate ? when(predicate, body) : body();
    return {};
  }
  Value fence(bool isForBlock = false) {
    LLVM::FenceOp::create(*this, LLVM::AtomicOrdering::seq_cst,
                          isForBlock ? "block" : "");
    return {};
  }

  Operation *op;
  bool sanitize;
};
} // namespace

HopperExpansion::Expansion HopperExpansion::expandMBarrierOp() {
  auto arrive = [&](auto one, Argument count, Argument bytes,
                    unsigned flags = 0) {
    if constexpr (requires { one.getRelaxed(); })
      flags |= one.getRelaxed() ? Relaxed : 0;
    if (isa<MBarrierArriveDropOp, MBarrierArriveDropExpectTxOp,
            MBarrierArriveDropNocompleteOp>(op))
      flags |= Drops;
    return emulate(EmulatorCall::MBarrierArrive,
                   {one.getAddr(), count, bytes, flags});
  };
  return Switch(op)
      .Case([&](MBarrierInitOp init) {
        // Where all threads initialize it with no barrier after that, all have
        // done so before any arrives, as on a GPU.
        emulateIf(init.getPredicate(), EmulatorCall::MBarrierInit,
                  {init.getAddr(), init.getCount()});
        return suspend();
      })
      .Case([&](MBarrierInvalOp invalidate) {
        return emulate(EmulatorCall::MBarrierInvalidate,
                       {invalidate.getAddr()});
      })
      .Case<MBarrierArriveOp, MBarrierArriveDropOp>([&](auto one) {
        return arrive(one, one.getCount() ? Argument(Value(one.getCount())) : 1,
                      0);
      })
      .Case<MBarrierArriveNocompleteOp, MBarrierArriveDropNocompleteOp>(
          [&](auto one) {
            return arrive(one, Value(one.getCount()), 0, MustNotComplete);
          })
      .Case([&](MBarrierArriveExpectTxOp one) {
        if (!one.getPredicate())
          return arrive(one, 1, one.getTxcount());
        when(one.getPredicate(), [&] { arrive(one, 1, one.getTxcount()); });
        return Value();
      })
      .Case([&](MBarrierArriveDropExpectTxOp one) {
        return arrive(one, 1, one.getTxcount());
      })
      .Case([&](MBarrierExpectTxOp one) {
        return arrive(one, 0, one.getTxcount(), Relaxed);
      })
      .Case([&](MBarrierCompleteTxOp one) {
        return arrive(one, 0, i32(0) - one.getTxcount(), Relaxed);
      })
      .Case([&](CpAsyncMBarrierArriveOp one) {
        return arrive(one, one.getNoinc(), 0, FollowsCopies);
      })
      .Case<MBarrierTestWaitOp, MBarrierTryWaitOp>([&](auto wait) -> Value {
        return wrap(emulate(EmulatorCall::MBarrierWait,
                            {wait.getAddr(), wait.getStateOrPhase(), true}))
            .ne(0);
      })
      .Case([&](MBarrierTryWaitParityOp wait) {
        return emulate(EmulatorCall::MBarrierWait,
                       {wait.getAddr(), wait.getPhase(), false});
      })
      .Default(std::nullopt);
}

Value HopperExpansion::storeCoordinates(ValueRange coordinates) {
  Value file = getRegisterFile(countBytes(coordinates));
  storeRegisters(file, 0, coordinates);
  return file;
}

HopperExpansion::Expansion HopperExpansion::expandCopy() {
  constexpr int allBytes = 0xffff;
  auto store = [&](auto one, Value predicate, int reduction) -> Expansion {
    if (one.getMode() != TMAStoreMode::TILE)
      return std::nullopt;
    return emulateIf(predicate, EmulatorCall::TensorStore,
                     {one.getSrcMem(), one.getTmaDescriptor(),
                      storeCoordinates(one.getCoordinates()),
                      one.getCoordinates().size(), reduction});
  };
  return Switch(op)
      .Case([&](CpAsyncBulkTensorGlobalToSharedClusterOp load) -> Expansion {
        if (load.getMode() != TMALoadMode::TILE ||
            !load.getIm2colOffsets().empty() || load.getGroup())
          return std::nullopt;
        return emulateIf(load.getPredicate(), EmulatorCall::TensorLoad,
                         {load.getDstMem(), load.getTmaDescriptor(),
                          storeCoordinates(load.getCoordinates()),
                          load.getCoordinates().size(), load.getMbar(),
                          load.getMulticastMask()});
      })
      .Case([&](CpAsyncBulkTensorSharedCTAToGlobalOp one) {
        return store(one, one.getPredicate(), int(Reduction::None));
      })
      .Case([&](CpAsyncBulkTensorReduceOp one) {
        return store(one, {}, int(Reduction::Add) + int(one.getRedKind()));
      })
      .Case([&](CpAsyncBulkGlobalToSharedClusterOp copy) {
        return emulate(EmulatorCall::BulkCopy,
                       {copy.getDstMem(), copy.getSrcMem(), copy.getSize(),
                        copy.getMbar(), copy.getMulticastMask(), allBytes});
      })
      .Case([&](CpAsyncBulkSharedCTAToSharedClusterOp copy) {
        return emulate(EmulatorCall::BulkCopy,
                       {copy.getDstMem(), copy.getSrcMem(), copy.getSize(),
                        copy.getMbar(), 0, allBytes});
      })
      .Case([&](CpAsyncBulkSharedCTAToGlobalOp copy) {
        return emulate(
            EmulatorCall::BulkCopy,
            {copy.getDstMem(), copy.getSrcMem(), copy.getSize(), 0, 0,
             copy.getByteMask() ? Argument(copy.getByteMask()) : allBytes});
      })
      .Case([&](CpAsyncBulkCommitGroupOp) {
        return emulate(EmulatorCall::BulkCommit);
      })
      .Case([&](CpAsyncBulkWaitGroupOp wait) {
        return emulate(EmulatorCall::BulkWait,
                       {wait.getGroup(), wait.getRead().value_or(false)});
      })
      .Case([&](BulkStoreOp fill) {
        LLVM::MemsetOp::create(
            *this, fill.getAddr(),
            constant(getI8Type(), int64_t(fill.getInitVal())), fill.getSize(),
            /*isVolatile=*/false);
        return Value();
      })
      .Case<CpAsyncBulkPrefetchOp, CpAsyncBulkTensorPrefetchOp>(
          [](auto) { return Value(); })
      .Default(std::nullopt);
}

Value HopperExpansion::expand(BarrierOp barrier) {
  if (!barrier.getNumberOfThreads() && !barrier.getRes()) {
    gpu::BarrierOp::create(*this);
    return {};
  }
  Int counts =
      wrap(emulate(EmulatorCall::NamedBarrier,
                   {barrier.getBarrierId(), barrier.getNumberOfThreads(), true,
                    barrier.getReductionPredicate()}));
  std::optional<BarrierReduction> reduction = barrier.getReductionOp();
  Int numTrue = counts.toBits(32);
  if (!reduction || reduction == BarrierReduction::POPC)
    return numTrue;
  return (reduction == BarrierReduction::OR ? numTrue.ne(0)
                                            : (counts >> 32).eq(0))
      .toBits(32);
}

HopperExpansion::Expansion HopperExpansion::expandBarrier() {
  return Switch(op)
      .Case([&](Barrier0Op) {
        gpu::BarrierOp::create(*this);
        return Value();
      })
      .Case([&](BarrierOp barrier) { return expand(barrier); })
      .Case([&](BarrierArriveOp arrive) {
        return emulate(
            EmulatorCall::NamedBarrier,
            {arrive.getBarrierId(), arrive.getNumberOfThreads(), false, 0});
      })
      .Case<ClusterArriveOp, ClusterArriveRelaxedOp>([&](auto) {
        return emulate(EmulatorCall::ClusterArrive,
                       {isa<ClusterArriveRelaxedOp>(op)});
      })
      .Case([&](ClusterWaitOp) { return emulate(EmulatorCall::ClusterWait); })
      .Case([&](MapaOp map) {
        return make<LLVM::AddrSpaceCastOp>(
            map.getType(),
            emulate(EmulatorCall::MapAddress, {map.getA(), map.getB()}));
      })
      // Registers are not scarce here, and a launch starts when the last has
      // ended.
      .Case<SetMaxRegisterOp, GriddepcontrolOp>([](auto) { return Value(); })
      .Default(std::nullopt);
}

HopperExpansion::Expansion HopperExpansion::expandFence() {
  auto fenceProxy = [&](ProxyKind kind) {
    bool isForAll = kind == ProxyKind::async;
    return sanitize ? emulate(EmulatorCall::ProxyFence,
                              {isForAll || kind == ProxyKind::async_shared,
                               isForAll || kind == ProxyKind::async_global})
                    : Value();
  };
  return Switch(op)
      .Case([&](MembarOp one) {
        return fence(one.getScope() == MemScopeKind::CTA);
      })
      .Case<FenceScClusterOp, FenceMbarrierInitOp, FenceSyncRestrictOp>(
          [&](auto) { return fence(); })
      .Case([&](FenceProxyOp one) { return fenceProxy(one.getKind()); })
      .Case([&](FenceProxySyncRestrictOp) {
        return fenceProxy(ProxyKind::async_shared);
      })
      // Tensor maps are not cached.
      .Case<FenceProxyAcquireOp, FenceProxyReleaseOp>(
          [](auto) { return Value(); })
      .Default(std::nullopt);
}

void HopperExpansion::run() {
  for (auto expandKind :
       {&HopperExpansion::expandMBarrierOp, &HopperExpansion::expandCopy,
        &HopperExpansion::expandBarrier, &HopperExpansion::expandFence})
    if (Expansion result = (this->*expandKind)())
      return replace(op, ArrayRef(*result).take_front(op->getNumResults()));
}

/// Workgroup memory that is no memref is a buffer of bytes to the sanitizer.
static void declareWorkgroupGlobals(ModuleOp module, const Target &target) {
  SymbolTableCollection symbols;
  for (auto address : collect<LLVM::AddressOfOp>(module)) {
    LLVM::GlobalOp global = address.getGlobal(symbols);
    if (!global || global.getAddrSpace() != workgroupAddressSpace)
      continue;
    EmulatorEmitter emit(address, target);
    emit.setInsertionPointAfter(address);
    emit.setLoc(global.getLoc());
    emit.emulate(EmulatorCall::DeclareWorkgroup,
                 {address.getResult(), emit.sizeOf(global.getType())});
  }
}

static void expandHopperOps(ModuleOp module, const Target &target,
                            bool sanitize) {
  for (Operation *op : collectIf(module, [](Operation *op) {
         return isa_and_present<NVVMDialect>(op->getDialect());
       }))
    HopperExpansion(op, target, sanitize).run();
  if (sanitize)
    declareWorkgroupGlobals(module, target);
}

/// The warps of a GPU leave this op together, and programs lean on that.
static void storeAccumulatorsInStep(ModuleOp module, const Target &target) {
  for (auto store : collect<nvgpu::WarpgroupMmaStoreOp>(module)) {
    EmulatorEmitter emit(store, target);
    emit.setInsertionPointAfter(store);
    emit.suspend();
  }
}

namespace gpurunner {
#define GEN_PASS_DEF_CPUEXPANDHOPPEROPS
#define GEN_PASS_DEF_CPUSTOREACCUMULATORSINSTEP
#include "Backends/CPU/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CPUExpandHopperOps,
                      expandHopperOps(getOperation(), orDefault(target),
                                      sanitize))
GPURUNNER_DEFINE_PASS(CPUStoreAccumulatorsInStep,
                      storeAccumulatorsInStep(getOperation(),
                                              orDefault(target)))
} // namespace gpurunner
