// Collects a program's launches, and determines whether its streams can
// overlap.

#include "Compiler/LaunchAnalysis.h"
#include "IR/Sites.h"
#include "Transforms/Host/SparseOps.h"
#include "loader/Symbols.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace gpurunner;

static KnownLaunch describeLaunch(gpu::LaunchFuncOp launch) {
  KnownLaunch known{launch.getKernelModuleName().str(),
                    launch.getKernelName().str(), getSiteId(launch.getLoc())};
  auto read = [](gpu::KernelDim3 size, Dim3 &into) {
    bool isKnown = true;
    for (auto [value, field] :
         llvm::zip(std::array{size.x, size.y, size.z}, into)) {
      std::optional<int64_t> constant = getConstantIntValue(value);
      isKnown &= constant.has_value();
      field = constant.value_or(1);
    }
    return isKnown;
  };
  LaunchShape &shape = known.shape;
  bool isGridKnown = read(launch.getGridSizeOperandValues(), shape.grid);
  known.isBlockKnown = read(launch.getBlockSizeOperandValues(), shape.block);
  // Sizes that are only known at run time may be zeros, for no cluster.
  if (Dim3 cluster; launch.hasClusterSize() &&
                    read(launch.getClusterSizeOperandValues(), cluster)) {
    shape.cluster = cluster;
    if (!isGridKnown)
      shape.grid = cluster;
  }
  if (Value bytes = launch.getDynamicSharedMemorySize())
    shape.dynamicWorkgroupBytes = getConstantIntValue(bytes).value_or(0);
  return known;
}

std::vector<KnownLaunch> gpurunner::findLaunches(ModuleOp module) {
  std::vector<KnownLaunch> launches;
  module.walk([&](gpu::LaunchFuncOp launch) {
    launches.push_back(describeLaunch(launch));
  });
  return launches;
}

/// The flags of the runtime function that `op` calls, if any.
static CallFlags getCalleeFlags(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  auto callee = call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee())
                     : SymbolRefAttr();
  return callee ? getCallFlags(callee.getRootReference().getValue()) : NoFlags;
}

static bool startsStream(Operation *op) {
  if (auto async = dyn_cast<gpu::AsyncOpInterface>(op))
    return async.getAsyncToken() && async.getAsyncDependencies().empty();
  return getCalleeFlags(op) & StartsStream;
}

/// Whether the straight-line code in `block` waits for each stream before it
/// uses another.
static bool usesStreamsInTurn(Block &block) {
  DenseMap<Value, Operation *> streams;
  Operation *busy = nullptr;
  for (Operation &op : block) {
    auto async = dyn_cast<gpu::AsyncOpInterface>(op);
    if (!async)
      continue;
    OperandRange dependencies = async.getAsyncDependencies();
    if (Value token = async.getAsyncToken()) {
      Operation *stream =
          dependencies.empty() ? &op : streams.lookup(dependencies.front());
      bool escapes = llvm::any_of(token.getUsers(), [&](Operation *user) {
        return user->getBlock() != &block || !isa<gpu::AsyncOpInterface>(user);
      });
      if (escapes || (busy && busy != stream))
        return false;
      busy = streams[token] = stream;
    } else if (isa<gpu::WaitOp>(op) &&
               llvm::any_of(dependencies, [&](Value waited) {
                 return streams.lookup(waited) == busy;
               })) {
      busy = nullptr;
    }
  }
  return true;
}

DeviceUse gpurunner::findDeviceUse(ModuleOp module, StringRef entry) {
  bool usesDevice = false, usesLibrary = false;
  SmallVector<Operation *> starts;
  module.walk([&](Operation *op) {
    CallFlags flags = getCalleeFlags(op);
    usesDevice |= (flags & UsesDevice) ||
                  isa_and_present<gpu::GPUDialect, nvgpu::NVGPUDialect,
                                  amdgpu::AMDGPUDialect>(op->getDialect());
    usesLibrary |= (flags & UsesLibrary) || isSparseOp(op);
    if (startsStream(op))
      starts.push_back(op);
  });
  if (!usesDevice)
    return DeviceUse::None;
  // Tuning for several streams makes the driver load a library's kernels
  // eagerly, which costs more than the overlap gains.
  if (starts.empty() || usesLibrary)
    return DeviceUse::OneStream;

  // Token-free ops overlap with nothing, so they do not count.
  auto main = module.lookupSymbol<FunctionOpInterface>(entry);
  bool runOnce = main && main.symbolKnownUseEmpty(module) &&
                 llvm::all_of(starts, [&](Operation *op) {
                   return op->getBlock() == &main.front();
                 });
  bool takeTurns =
      runOnce && (starts.size() == 1 ||
                  (llvm::all_of(starts, llvm::IsaPred<gpu::AsyncOpInterface>) &&
                   usesStreamsInTurn(main.front())));
  return takeTurns ? DeviceUse::OneStream : DeviceUse::SeveralStreams;
}
