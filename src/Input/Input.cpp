// Finds out which steps a program needs, and runs those in order.

#include "Input/Input.h"
#include "Frontend/Sites.h"
#include "Input/Steps.h"
#include "Sparse/Offload.h"
#include "Sparse/Sparse.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace gpurunner;

namespace {
/// What a module has that is above the GPU dialect.
struct Contents {
  explicit Contents(ModuleOp module);

  bool hasScript = false;
  bool hasBufferization = false;
  /// Ops that are to be rewritten even if they are on buffers.
  bool hasComposites = false;
  /// The first op of a dialect that the runner lacks.
  Operation *foreign = nullptr;
};
} // namespace

static bool hasTensor(TypeRange types) {
  return llvm::any_of(types, llvm::IsaPred<TensorType>);
}

Contents::Contents(ModuleOp module) {
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    StringRef dialect = op->getName().getDialectNamespace();
    auto function = dyn_cast<FunctionOpInterface>(op);
    hasScript |= dialect == "transform";
    hasBufferization |= dialect == "bufferization" ||
                        hasTensor(op->getResultTypes()) ||
                        (function && hasTensor(function.getArgumentTypes()));
    hasComposites |= dialect == "sparse_tensor" ||
                     op->getName().getStringRef() == "linalg.softmax";
    if (!foreign && !op->isRegistered())
      foreign = op;
  });
}

void gpurunner::prepareContext(MLIRContext &context, const Source &source,
                               const InputOptions &options) {
  context.allowUnregisteredDialects(options.allowsUnregistered);
  // Bytecode too spells out the names of its dialects.
  if (source.getContents().contains("transform") ||
      !options.transformFile.empty() || !options.passPipeline.empty())
    addTransformOps(context);
}

/// The user's passes, and then the user's script.
static Status runSchedule(ModuleOp module, const InputOptions &options,
                          std::vector<Site> &sites,
                          std::vector<gpurunner::Diagnostic> &warnings) {
  MLIRContext *context = module.getContext();
  OwningOpRef<ModuleOp> given;
  if (!options.transformFile.empty()) {
    GPURUNNER_LET(parsed, parseScript(*context, options, sites));
    given = std::move(parsed);
  }
  DiagnosticCollector diagnostics(context, sites, warnings);
  // Remarks are how a script shows what it has matched.
  ScopedDiagnosticHandler remarks(context, [&](mlir::Diagnostic &found) {
    if (found.getSeverity() != DiagnosticSeverity::Remark)
      return failure();
    warnings.push_back(
        {Severity::Note, sites[getSiteId(found.getLocation())], found.str()});
    return success();
  });
  if (!options.passPipeline.empty())
    GPURUNNER_TRY(
        diagnostics.check(runUserPasses(module, options.passPipeline)));

  OwningOpRef<ModuleOp> own = takeScript(module);
  if (given)
    return diagnostics.check(applyScript(*given, module));
  if (own->getBody()->empty() ||
      options.passPipeline.find("transform-interpreter") != std::string::npos)
    return {};
  return diagnostics.check(applyScript(*own, module));
}

static LogicalResult lowerToBuffers(ModuleOp module,
                                    const CompileOptions &options) {
  // The sanitizer takes a buffer to be gone as soon as it is freed.
  bool defersFrees = !options.kernels.sanitize;
  if (options.input.mapsToGpu)
    markBufferOps(module);
  if (Contents(module).hasBufferization &&
      failed(bufferize(module, defersFrees)))
    return failure();
  removeFoldBarriers(module);
  if (options.input.sparse == SparseMode::Kernels)
    launchSparseLoops(module);
  if (failed(expandSoftmax(module)))
    return failure();
  if (options.input.mapsToGpu &&
      failed(mapToGpu(
          module, {defersFrees, options.isPackaged || options.entry.empty()})))
    return failure();
  return placeKernelBuffers(module);
}

Status gpurunner::lowerInput(ModuleOp module, const CompileOptions &options,
                             std::vector<Site> &sites,
                             std::vector<Diagnostic> &warnings) {
  const InputOptions &input = options.input;
  Contents contents(module);
  if (Operation *op = contents.foreign)
    return Failure(ExitStatus::Rejected,
                   concat("'", op->getName().getStringRef().str(),
                          "' is not an op that this runner has; pipe the file "
                          "through its dialect's own opt tool to lower it"),
                   sites[getSiteId(op->getLoc())]);

  bool hasSchedule = contents.hasScript || !input.transformFile.empty() ||
                     !input.passPipeline.empty();
  if (!hasSchedule && !contents.hasBufferization && !contents.hasComposites &&
      !input.mapsToGpu)
    return {};

  addInterfaces(*module.getContext());
  if (hasSchedule)
    GPURUNNER_TRY(runSchedule(module, input, sites, warnings));
  DiagnosticCollector diagnostics(module.getContext(), sites, warnings);
  GPURUNNER_TRY(diagnostics.check(prepareTensors(module, options.entry)));
  GPURUNNER_TRY(diagnostics.check(expandTensorOps(module)));
  GPURUNNER_TRY(diagnostics.check(lowerSparseTensors(module, options)));
  return diagnostics.check(lowerToBuffers(module, options));
}
