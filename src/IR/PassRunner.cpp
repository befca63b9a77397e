// Runs pass pipelines with timing, IR printing and `--verify-each`.
//
// After the host/device split, neither module verifies: the host launches
// kernels that it lacks, and the other has `gpu.func`s in a builtin module. So
// we verify a clone in which both are repaired.

#include "IR/PassRunner.h"
#include "IR/Emitter.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "llvm/Support/FileSystem.h"

using namespace mlir;
using namespace gpurunner;

static void declareKernel(SymbolTable &symbols, gpu::LaunchFuncOp launch) {
  OpBuilder builder(launch.getContext());
  Operation *module = symbols.lookup(launch.getKernelModuleName());
  if (!module)
    symbols.insert(
        module = gpu::GPUModuleOp::create(
            builder, launch.getLoc(), launch.getKernelModuleName().getValue()));
  if (!isa<gpu::GPUModuleOp>(module) ||
      SymbolTable::lookupSymbolIn(module, launch.getKernelName()))
    return;
  builder.setInsertionPointToEnd(&module->getRegion(0).front());
  auto type =
      LLVM::LLVMFunctionType::get(builder.getType<LLVM::LLVMVoidType>(), {});
  LLVM::LLVMFuncOp::create(builder, launch.getLoc(),
                           launch.getKernelName().getValue(), type)
      ->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                builder.getUnitAttr());
}

static LogicalResult verifyPart(ModuleOp module) {
  OwningOpRef<ModuleOp> copy = module.clone();
  OpBuilder builder(module.getContext());
  if (!copy->getOps<gpu::GPUFuncOp>().empty()) {
    auto kernels =
        gpu::GPUModuleOp::create(builder, module.getLoc(), "kernels");
    kernels.getBodyRegion().takeBody(copy->getBodyRegion());
    copy->getBodyRegion().emplaceBlock().push_back(kernels);
  }
  SymbolTable symbols(*copy);
  for (auto launch : collect<gpu::LaunchFuncOp>(*copy))
    declareKernel(symbols, launch);
  // This op's verifier rejects a numeric memory space.
  for (auto op : collect<gpu::DynamicSharedMemoryOp>(*copy)) {
    Emitter emit(op);
    MemRefType type = op.getType();
    retype(emit, op,
           MemRefType(MemRefType::Builder(type).setMemorySpace(
               builder.getAttr<gpu::AddressSpaceAttr>(
                   gpu::AddressSpace::Workgroup))),
           [&](Value named) { return emit.reinterpret(named, type); });
  }
  // This op's verifier rejects fp8, which the CPU emulates.
  for (Operation *op : collectIf(*copy, [](Operation *op) {
         return op->getName().getStringRef() == "nvvm.mma.sync";
       })) {
    Emitter emit(op);
    replace(op, UnrealizedConversionCastOp::create(emit, op->getResultTypes(),
                                                   op->getOperands())
                    .getResult(0));
  }
  return verify(*copy);
}

namespace {
struct VerifyEach : PassInstrumentation {
  void runAfterPass(Pass *pass, Operation *op) override {
    auto module = dyn_cast<ModuleOp>(op);
    if (!module)
      return;
    ScopedDiagnosticHandler annotator(
        op->getContext(), [&](mlir::Diagnostic &error) {
          error.attachNote()
              << "the IR is invalid after the pass '"
              << (pass->getArgument().empty() ? pass->getName()
                                              : pass->getArgument())
              << "'";
          return failure();
        });
    if (failed(verifyPart(module)))
      signalPassFailure(pass);
  }
};
} // namespace

PassRunner::PassRunner(PassDebugOptions options) : options(std::move(options)) {
  using Mode = DefaultTimingManager::DisplayMode;
  timing.setEnabled(this->options.showsTiming);
  timing.setDisplayMode(this->options.listsTiming ? Mode::List : Mode::Tree);
  total = timing.getRootScope();
}

void PassRunner::enablePrinting(StringRef name, PassManager &passes) {
  if (!options.printsIR())
    return;
  auto before = [this](Pass *pass, Operation *) {
    return options.printsBeforeAll ||
           llvm::is_contained(options.printBefore, pass->getArgument());
  };
  auto after = [this](Pass *pass, Operation *) {
    return options.printsAfterAll || options.printsAfterFailure ||
           llvm::is_contained(options.printAfter, pass->getArgument());
  };
  // IR that does not verify would be printed in the generic form.
  OpPrintingFlags flags = OpPrintingFlags().assumeVerified();
  if (options.treeDirectory.empty())
    return passes.enableIRPrinting(
        before, after, options.printsModuleScope, options.printsAfterChange,
        options.printsAfterFailure, llvm::errs(), flags);
  // Upstream reports a folder that it cannot make, but makes no parents.
  (void)llvm::sys::fs::create_directories(options.treeDirectory);
  passes.enableIRPrintingToFileTree(
      before, after, options.printsModuleScope, options.printsAfterChange,
      options.printsAfterFailure,
      (options.treeDirectory + "/" + Twine(numPrinted++) + "-" + name).str(),
      flags);
}

LogicalResult PassRunner::run(StringRef name, ModuleOp module,
                              PassManager &passes) {
  if (options.verifiesEach)
    passes.addInstrumentation(std::make_unique<VerifyEach>());
  enablePrinting(name, passes);
  TimingScope scope = total.nest(name);
  passes.enableTiming(scope);
  return passes.run(module);
}

LogicalResult PassRunner::run(StringRef name, ModuleOp module,
                              function_ref<void(OpPassManager &)> populate) {
  PassManager passes(module.getContext(), ModuleOp::getOperationName());
  passes.enableVerifier(false);
  populate(passes);
  return run(name, module, passes);
}
