// Synthesizes a host function that launches a kernel with its own arguments, so
// that a file without host code compiles like any other.

#include "Compiler/BareKernel.h"
#include "IR/Emitter.h"
#include "IR/Types.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace gpurunner;

static constexpr StringLiteral launcherName = "__gpurunner_launch";

SmallVector<gpu::GPUFuncOp> gpurunner::listKernels(ModuleOp module) {
  SmallVector<gpu::GPUFuncOp> kernels;
  for (auto container : module.getOps<gpu::GPUModuleOp>())
    for (auto function : container.getOps<gpu::GPUFuncOp>())
      if (function.isKernel())
        kernels.push_back(function);
  return kernels;
}

static std::string qualify(gpu::GPUFuncOp kernel) {
  return (SymbolTable::getSymbolName(kernel->getParentOp()).getValue() +
          "::" + kernel.getName())
      .str();
}

static FailureOr<gpu::GPUFuncOp> findKernel(ModuleOp module, std::string name) {
  std::erase(name, '@');
  SmallVector<gpu::GPUFuncOp> all = listKernels(module);
  SmallVector<gpu::GPUFuncOp> found =
      llvm::filter_to_vector(all, [&](auto kernel) {
        return name.empty() || kernel.getName() == name ||
               qualify(kernel) == name;
      });
  if (found.size() == 1)
    return found.front();

  InFlightDiagnostic error = module.emitError();
  if (all.empty())
    return error << "there is no gpu.func kernel to launch";
  if (found.empty())
    error << "there is no kernel '" << name << "'";
  else
    error << "there are " << found.size() << " kernels"
          << (name.empty() ? "" : " of that name");
  return error << "; choose one of "
               << llvm::join(
                      llvm::map_range(found.empty() ? all : found, qualify),
                      ", ")
               << " with --kernel";
}

/// The option's value, else the kernel's known size, else 1x1x1.
static gpu::KernelDim3 buildSize(Emitter &emit, Dim3 size,
                                 DenseI32ArrayAttr known) {
  if (size == Dim3{} && known)
    llvm::copy(known.asArrayRef(), size.begin());
  else if (size == Dim3{})
    size = {1, 1, 1};
  return {emit.index(size[0]), emit.index(size[1]), emit.index(size[2])};
}

static bool isKernelLocalMemory(MemRefType type) {
  auto space = dyn_cast_or_null<gpu::AddressSpaceAttr>(type.getMemorySpace());
  return isWorkgroupMemory(type) ||
         (space && space.getValue() == gpu::AddressSpace::Private);
}

static LogicalResult checkLaunchable(gpu::GPUFuncOp kernel,
                                     const LaunchShape &shape) {
  if (shape.grid == Dim3{} && shape.block == Dim3{} &&
      !kernel.getKnownBlockSize())
    return kernel.emitError("to launch this kernel with no host code, give "
                            "--grid and --block");
  if (DenseI32ArrayAttr grid = kernel.getKnownGridSizeAttr();
      grid && shape.grid != Dim3{} &&
      !llvm::equal(shape.grid, grid.asArrayRef()))
    return kernel.emitError("--grid is not this kernel's known_grid_size");
  for (auto [i, type] : llvm::enumerate(kernel.getArgumentTypes()))
    if (auto memref = dyn_cast<MemRefType>(type);
        memref && isKernelLocalMemory(memref))
      return kernel.emitError("arg")
             << i
             << " is in workgroup or private memory, which no launch can pass";
  return success();
}

FailureOr<BareLauncher> gpurunner::addLauncher(ModuleOp module,
                                               const BareLaunch &launch) {
  const LaunchShape &shape = launch.shape;
  FailureOr<gpu::GPUFuncOp> found = findKernel(module, launch.kernel);
  if (failed(found) || failed(checkLaunchable(*found, shape)))
    return failure();
  gpu::GPUFuncOp kernel = *found;

  module.getContext()->loadDialect<arith::ArithDialect, func::FuncDialect>();
  Emitter emit(kernel);
  emit.setInsertionPointToEnd(module.getBody());
  auto function =
      func::FuncOp::create(emit, launcherName, kernel.getFunctionType());
  emit.setInsertionPointToStart(function.addEntryBlock());
  gpu::KernelDim3 grid =
      buildSize(emit, shape.grid, kernel.getKnownGridSizeAttr());
  gpu::KernelDim3 block =
      buildSize(emit, shape.block, kernel.getKnownBlockSizeAttr());
  std::optional<gpu::KernelDim3> cluster;
  if (shape.hasCluster())
    cluster = buildSize(emit, shape.cluster, {});
  gpu::LaunchFuncOp::create(
      emit, kernel, grid, block, Value(emit.i32(shape.dynamicWorkgroupBytes)),
      function.getArguments(), Type(), ValueRange(), cluster);
  func::ReturnOp::create(emit);
  module->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                  emit.getUnitAttr());

  // The module's other kernels may not compile for this device.
  for (gpu::GPUFuncOp other : listKernels(module))
    if (other != kernel && other->getParentOp() == kernel->getParentOp())
      other.erase();
  return BareLauncher{kernel, function.getName()};
}
