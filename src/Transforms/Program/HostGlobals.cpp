// Passes mutable host globals to kernels as arguments. import-helpers clones
// each into the GPU modules that use it. This replaces the clone by a
// parameter, threaded from the launch through the call graph.

#include "IR/Emitter.h"
#include "IR/Types.h"
#include "Transforms/Program/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace gpurunner;

/// The launches of each kernel, by its symbol.
using Launches = DenseMap<SymbolRefAttr, SmallVector<gpu::LaunchFuncOp>>;

namespace {
/// Passes one global to the functions of one GPU module.
class GlobalPasser {
public:
  GlobalPasser(const Launches &launches, gpu::GPUModuleOp kernels,
               memref::GlobalOp global)
      : launches(launches), kernels(kernels), global(global) {}

  LogicalResult run() {
    for (auto op : collect<memref::GetGlobalOp>(kernels)) {
      if (op.getName() != global.getName())
        continue;
      Value argument = getArgument(op->getParentOfType<FunctionOpInterface>());
      if (!argument)
        return failure();
      replace(op, argument);
    }
    global.erase();
    return success();
  }

private:
  /// Null after an error.
  Value getArgument(FunctionOpInterface function) {
    if (Value known = arguments.lookup(function))
      return known;
    unsigned position = function.getNumArguments();
    if (isa<LLVM::LLVMFuncOp>(function) ||
        failed(function.insertArgument(position, global.getType(), {},
                                       function.getLoc())))
      return refuse(function);
    Value argument = arguments[function] = function.getArgument(position);

    auto name = SymbolRefAttr::get(
        kernels.getNameAttr(), FlatSymbolRefAttr::get(function.getNameAttr()));
    for (gpu::LaunchFuncOp launch : launches.lookup(name)) {
      Emitter builder(launch);
      launch.getKernelOperandsMutable().append(
          Value(memref::GetGlobalOp::create(builder, global.getType(),
                                            global.getName())));
    }
    if (gpu::GPUDialect::isKernel(function))
      return argument;

    auto uses = SymbolTable::getSymbolUses(function, &kernels.getBodyRegion());
    for (SymbolTable::SymbolUse use :
         uses.value_or(SymbolTable::UseRange({}))) {
      auto call = dyn_cast<func::CallOp>(use.getUser());
      if (!call)
        return refuse(use.getUser());
      Value passed = getArgument(call->getParentOfType<FunctionOpInterface>());
      if (!passed)
        return {};
      call.getOperandsMutable().append(passed);
    }
    return argument;
  }

  Value refuse(Operation *op) {
    op->emitError() << "a kernel reaches the host's global @"
                    << global.getName()
                    << " from here; pass it as an argument instead";
    return {};
  }

  const Launches &launches;
  gpu::GPUModuleOp kernels;
  memref::GlobalOp global;
  DenseMap<Operation *, Value> arguments;
};
} // namespace

static LogicalResult passHostGlobals(ModuleOp module) {
  DenseSet<Location> hostGlobals;
  for (Operation &op : *module.getBody())
    if (isa<memref::GlobalOp, LLVM::GlobalOp>(op))
      hostGlobals.insert(op.getLoc());
  Launches launches;
  for (auto launch : collect<gpu::LaunchFuncOp>(module))
    launches[launch.getKernel()].push_back(launch);

  for (auto kernels : module.getOps<gpu::GPUModuleOp>()) {
    for (Operation *op : collect<memref::GlobalOp, LLVM::GlobalOp>(kernels)) {
      if (!hostGlobals.contains(op->getLoc()))
        continue;
      // A constant can stay a clone, and other memory spaces are device-only.
      if (auto global = dyn_cast<LLVM::GlobalOp>(op)) {
        if (!global.getConstant() && global.getAddrSpace() == 0)
          return op->emitError("a kernel cannot share this variable with the "
                               "host; make it a memref.global");
        continue;
      }
      auto global = cast<memref::GlobalOp>(op);
      if (!global.getConstant() && !isWorkgroupMemory(global.getType()) &&
          failed(GlobalPasser(launches, kernels, global).run()))
        return failure();
    }
  }
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_PASSHOSTGLOBALS
#include "Transforms/Program/Passes.h.inc"
GPURUNNER_DEFINE_PASS(PassHostGlobals, passHostGlobals(getOperation()))
} // namespace gpurunner
