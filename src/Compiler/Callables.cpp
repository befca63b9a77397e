// A kernel becomes callable through a launcher that takes the launch's sizes as
// arguments. That would cost the file's own launches of the kernel their
// specialization, so such a kernel is left for a compilation of its own, unless
// the two have to share its globals.

#include "Compiler/Callables.h"
#include "Compiler/BareKernel.h"
#include "Compiler/Entry.h"
#include "Compiler/Images.h"
#include "IR/Search.h"
#include "IR/Sites.h"
#include "Transforms/Program/Writes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace gpurunner;

/// An error in the function's types becomes its refusal.
static Callable describe(FunctionOpInterface function,
                         const ArgumentNames &names) {
  Callable callable{{function.getName().str()}};
  ScopedDiagnosticHandler handler(
      function.getContext(),
      [&](mlir::Diagnostic &error) { callable.refusal = error.str(); });
  auto kernel = dyn_cast<gpu::GPUFuncOp>(*function);
  if (kernel)
    callable.module = kernel->getParentOfType<gpu::GPUModuleOp>().getName();
  FailureOr<Signature> signature = describeFunction(function);
  if (failed(signature) || (kernel && failed(checkPassable(kernel))))
    return callable;
  callable.signature = std::move(*signature);
  callable.uses.resize(callable.signature.arguments.size());
  // A workgroup attribution is an argument of the block, and comes last.
  if (auto given = names.find(getSiteId(function.getLoc()));
      given != names.end() &&
      (kernel || given->second.size() == callable.uses.size()))
    for (auto [use, name] : llvm::zip(callable.uses, given->second))
      use.name = name;
  return callable;
}

static void launchThrough(Callable &callable, gpu::GPUFuncOp kernel,
                          LaunchShape shape) {
  shape = addKnownSizes(shape, kernel);
  callable.signature.symbol = addLauncher(kernel, shape, /*isOpen=*/true);
  callable.grid = shape.grid;
  callable.block = shape.block;
  callable.cluster = shape.cluster;
  callable.dynamicWorkgroupBytes = shape.dynamicWorkgroupBytes;
}

static FailureOr<Callable> addOneKernel(ModuleOp module,
                                        const BareLaunch &launch,
                                        const ArgumentNames &names) {
  FailureOr<gpu::GPUFuncOp> kernel = findKernel(module, launch.kernel);
  if (failed(kernel))
    return failure();
  Callable callable = describe(*kernel, names);
  if (!callable.refusal.empty())
    return kernel->emitError(callable.refusal);
  // Its launches in the file are about to be dropped with the host's code.
  dropOtherKernels(*kernel);
  launchThrough(callable, *kernel, launch.shape);
  return callable;
}

static std::vector<Callable> addAll(ModuleOp module,
                                    const ArgumentNames &names) {
  std::vector<Callable> callables;
  for (auto function : module.getOps<FunctionOpInterface>())
    if (!function.isExternal() && function.isPublic())
      callables.push_back(describe(function, names));

  SymbolTableCollection symbols;
  DenseSet<Operation *> launched;
  for (auto launch : collect<gpu::LaunchFuncOp>(module))
    launched.insert(symbols.lookupSymbolIn(module, launch.getKernel()));
  for (gpu::GPUFuncOp kernel : listKernels(module)) {
    Callable &callable = callables.emplace_back(describe(kernel, names));
    callable.signature.symbol.clear();
    if (callable.refusal.empty() &&
        (!launched.contains(kernel) ||
         findOp(kernel->getParentOp(), isGlobalState)))
      launchThrough(callable, kernel, {{}, {}});
  }
  return callables;
}

FailureOr<std::vector<Callable>>
gpurunner::addCallables(ModuleOp module, const CompileOptions &options,
                        const ArgumentNames &names) {
  if (options.launch.isWanted) {
    FailureOr<Callable> kernel = addOneKernel(module, options.launch, names);
    if (failed(kernel))
      return failure();
    return std::vector{*kernel};
  }
  if (options.entry.empty())
    return addAll(module, names);
  if (failed(chooseEntry(module, options)))
    return failure();
  return std::vector{
      describe(module.lookupSymbol<FunctionOpInterface>(options.entry), names)};
}

/// Whether every call of `function` reaches `op`, or the loops around it.
static bool isUnconditional(Operation *op, FunctionOpInterface function) {
  while (isa<LoopLikeOpInterface>(op->getParentOp()))
    op = op->getParentOp();
  return op->getBlock() == &function.front();
}

static void findUses(Callable &callable, FunctionOpInterface function,
                     SymbolTableCollection &symbols) {
  for (auto [use, argument] :
       llvm::zip(callable.uses, function.getArguments())) {
    if (!isa<MemRefType>(argument.getType()))
      continue;
    BufferUse found = findUse(argument, symbols);
    use.writer = found.writer ? getSiteId(found.writer->getLoc()) : 0;
    use.isWriteCertain = found.isWriteCertain;
    for (Operation *user : found.hostUsers)
      if (isUnconditional(user, function))
        use.hostUser = getSiteId(user->getLoc());
  }
}

/// A launch may have gained the host's globals as further arguments.
static bool takesWords(const Callable &kernel, FunctionOpInterface launcher) {
  OperandRange passed =
      collect<gpu::LaunchFuncOp>(launcher).front().getKernelOperands();
  return passed.size() == kernel.uses.size() &&
         llvm::none_of(passed.getTypes(), llvm::IsaPred<ComplexType>);
}

/// The functions that may return a buffer which the program has a pointer to:
/// one that it has saved, or has loaded.
static DenseSet<Operation *> findKeepers(ModuleOp module,
                                         SymbolTableCollection &symbols) {
  DenseSet<Operation *> keepers;
  module.walk([&](Operation *op) {
    if (op->getNumResults() == 0 ||
        !isa<BaseMemRefType>(op->getResult(0).getType()) ||
        op->getParentOfType<gpu::GPUModuleOp>())
      return;
    bool isNew = isa<memref::AllocOp, memref::ReallocOp, gpu::AllocOp>(op);
    bool isLoaded = isa<memref::LoadOp, affine::AffineLoadOp>(op) &&
                    !op->getOperand(0).getDefiningOp<memref::AllocaOp>();
    if (!isNew && !isLoaded && !isa<UnrealizedConversionCastOp>(op))
      return;
    if (BufferUse use = findUse(op->getResult(0), symbols);
        !isNew || use.isSaved)
      keepers.insert_range(use.returners);
  });
  return keepers;
}

std::vector<Signature>
gpurunner::finishCallables(ModuleOp module, std::vector<Callable> &callables) {
  SymbolTableCollection symbols;
  SymbolTable &table = symbols.getSymbolTable(module);
  DenseSet<Operation *> keepers = findKeepers(module, symbols);
  std::vector<Signature> exports;
  llvm::erase_if(callables, [&](Callable &callable) {
    Signature &signature = callable.signature;
    signature.site = 0;
    if (signature.symbol.empty())
      return false;
    // One that the C library has a name for was renamed.
    std::string name = signature.symbol;
    if (!table.lookup(name))
      name += '$';
    // One that only kernels call is gone.
    auto function = table.lookup<FunctionOpInterface>(name);
    if (!function)
      return true;
    signature.symbol = name;
    signature.site = getSiteId(function.getLoc());
    exports.push_back(signature);
    signature.symbol = HostCode::getExportSymbol(name);
    findUses(callable, function, symbols);
    callable.takesWords =
        !callable.module.empty() && takesWords(callable, function);
    callable.mayKeepResults = keepers.contains(function);
    return false;
  });
  return exports;
}
