// Synthesizes a host function that launches a kernel with its own arguments, so
// that a file without host code compiles like any other.

#include "Compiler/BareKernel.h"
#include "IR/Emitter.h"
#include "IR/Search.h"
#include "IR/Types.h"
#include "contracts/Status.h"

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

std::string gpurunner::qualify(gpu::GPUFuncOp kernel) {
  return (SymbolTable::getSymbolName(kernel->getParentOp()).getValue() +
          "::" + kernel.getName())
      .str();
}

FailureOr<gpu::GPUFuncOp> gpurunner::findKernel(ModuleOp module,
                                                std::string name) {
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

LaunchShape gpurunner::addKnownSizes(LaunchShape shape, gpu::GPUFuncOp kernel) {
  for (auto [size, known] :
       {std::pair{&shape.grid, kernel.getKnownGridSizeAttr()},
        {&shape.block, kernel.getKnownBlockSizeAttr()},
        {&shape.cluster, kernel.getKnownClusterSizeAttr()}})
    if (*size == Dim3{} && known)
      llvm::copy(known.asArrayRef(), size->begin());
  return shape;
}

static bool isKernelLocalMemory(MemRefType type) {
  auto space = dyn_cast_or_null<gpu::AddressSpaceAttr>(type.getMemorySpace());
  return isWorkgroupMemory(type) ||
         (space && space.getValue() == gpu::AddressSpace::Private);
}

LogicalResult gpurunner::checkPassable(gpu::GPUFuncOp kernel) {
  for (auto [i, type] : llvm::enumerate(kernel.getArgumentTypes()))
    if (auto memref = dyn_cast<MemRefType>(type);
        memref && isKernelLocalMemory(memref))
      return kernel.emitError("arg")
             << i
             << " is in workgroup or private memory, which no launch can pass";
  return success();
}

static LogicalResult checkSizes(gpu::GPUFuncOp kernel,
                                const LaunchShape &shape) {
  if (shape.grid == Dim3{} && shape.block == Dim3{} &&
      !kernel.getKnownBlockSize())
    return kernel.emitError("to launch this kernel with no host code, give "
                            "--grid and --block");
  if (DenseI32ArrayAttr grid = kernel.getKnownGridSizeAttr();
      grid && shape.grid != Dim3{} &&
      !llvm::equal(shape.grid, grid.asArrayRef()))
    return kernel.emitError("--grid is not this kernel's known_grid_size");
  return success();
}

void gpurunner::dropOtherKernels(gpu::GPUFuncOp kernel) {
  for (auto other : collect<gpu::GPUFuncOp>(kernel->getParentOp()))
    if (other != kernel && other.isKernel())
      other.erase();
}

StringRef gpurunner::addLauncher(gpu::GPUFuncOp kernel,
                                 const LaunchShape &shape, bool isOpen) {
  auto module = kernel->getParentOfType<ModuleOp>();
  module.getContext()->loadDialect<arith::ArithDialect, func::FuncDialect>();
  Emitter emit(kernel);
  emit.setInsertionPointToEnd(module.getBody());
  SmallVector<Type> types(kernel.getArgumentTypes());
  types.append(isOpen ? sizeof(LaunchShape) / sizeof(int64_t) : 0,
               emit.getIndexType());
  std::string name = launcherName.str();
  if (isOpen)
    name += concat("_", module.getBody()->getOperations().size());
  // With the kernel's very location, it would be taken for one of its helpers.
  emit.setLoc(NameLoc::get(emit.getStringAttr(name), kernel.getLoc()));
  auto function =
      func::FuncOp::create(emit, name, emit.getFunctionType(types, {}));
  emit.setInsertionPointToStart(function.addEntryBlock());

  auto given = function.getArguments().drop_front(kernel.getNumArguments());
  auto build = [&](Dim3 size, unsigned first) -> gpu::KernelDim3 {
    if (size == Dim3{} && isOpen)
      return {given[first], given[first + 1], given[first + 2]};
    size = size == Dim3{} ? Dim3{1, 1, 1} : size;
    return {emit.index(size[0]), emit.index(size[1]), emit.index(size[2])};
  };
  gpu::KernelDim3 grid = build(shape.grid, 0), block = build(shape.block, 3);
  std::optional<gpu::KernelDim3> cluster;
  if (shape.hasCluster() || isOpen)
    cluster = build(shape.cluster, 6);
  Value bytes = isOpen ? emit.wrap(given.back()).toBits(32)
                       : emit.i32(shape.dynamicWorkgroupBytes);
  gpu::LaunchFuncOp::create(emit, kernel, grid, block, bytes,
                            function.getArguments().drop_back(given.size()),
                            Type(), ValueRange(), cluster);
  func::ReturnOp::create(emit);
  module->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                  emit.getUnitAttr());
  return function.getName();
}

FailureOr<BareLauncher> gpurunner::addLauncher(ModuleOp module,
                                               const BareLaunch &launch) {
  FailureOr<gpu::GPUFuncOp> found = findKernel(module, launch.kernel);
  if (failed(found) || failed(checkSizes(*found, launch.shape)) ||
      failed(checkPassable(*found)))
    return failure();
  gpu::GPUFuncOp kernel = *found;
  dropOtherKernels(kernel);
  return BareLauncher{kernel,
                      addLauncher(kernel, addKnownSizes(launch.shape, kernel),
                                  /*isOpen=*/false)};
}
