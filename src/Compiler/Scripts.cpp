// Applies transform dialect scripts. A script is moved out of the payload
// before it runs, so it can neither match nor rewrite itself.

#include "Compiler/Scripts.h"
#include "Compiler/Frontend/Parser.h"
#include "Compiler/Pipelines.h"
#include "IR/Sites.h"

#include "mlir/Dialect/Transform/Transforms/TransformInterpreterUtils.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace gpurunner;
using transform::TransformDialect;

Result<OwningOpRef<ModuleOp>>
gpurunner::parseScript(MLIRContext &context, const InputOptions &options,
                       std::vector<Site> &sites) {
  // Site::line refers to the program, so a script position goes in the origin.
  auto inScript = [&](const Site &site) {
    return Site{.originFile = options.transformFile,
                .originLine = site.line,
                .originColumn = site.column};
  };
  std::vector<gpurunner::Diagnostic> warnings;
  Source source =
      Source::fromText(options.transformScript, options.transformFile);
  Result<Unit> unit = parse(source, context, warnings);
  if (unit.failed()) {
    Failure &failure = unit.failure();
    failure.error.site = inScript(failure.error.site);
    for (gpurunner::Diagnostic &note : failure.notes)
      note.site = inScript(note.site);
    return failure;
  }
  unit->module->walk([&](Operation *op) {
    sites.push_back(inScript(unit->sites[getSiteId(op->getLoc())]));
    op->setLoc(getSiteLocation(&context, sites.size() - 1));
  });
  return std::move(unit->module);
}

static bool isScript(Operation &op) {
  auto module = dyn_cast<ModuleOp>(op);
  if (!module)
    return op.getName().getDialectNamespace() == "transform";
  return !module.getBody()->empty() &&
         llvm::all_of(*module.getBody(), isScript);
}

OwningOpRef<ModuleOp> gpurunner::takeScript(ModuleOp module) {
  OwningOpRef<ModuleOp> script = ModuleOp::create(module.getLoc());
  script.get()->setAttr(TransformDialect::kWithNamedSequenceAttrName,
                        UnitAttr::get(module.getContext()));
  module.walk<WalkOrder::PreOrder>([&](ModuleOp inner) {
    inner->removeAttr(TransformDialect::kWithNamedSequenceAttrName);
    for (Operation &op : llvm::make_early_inc_range(*inner.getBody()))
      if (isScript(op))
        op.moveBefore(script->getBody(), script->getBody()->end());
  });
  return script;
}

/// `@__transform_main`, or else the sequences without a name.
static SmallVector<Operation *> findEntries(ModuleOp script) {
  SmallVector<Operation *> named, unnamed;
  script.walk([&](transform::TransformOpInterface op) {
    if (!isa<ModuleOp>(op->getParentOp()))
      return;
    auto name = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    if (!name && op->hasTrait<transform::PossibleTopLevelTransformOpTrait>())
      unnamed.push_back(op);
    if (name && name == TransformDialect::kTransformEntryPointSymbolName &&
        !op->getRegion(0).empty())
      named.push_back(op);
  });
  return named.empty() ? unnamed : named;
}

LogicalResult gpurunner::applyScript(ModuleOp script, ModuleOp module) {
  registerPasses();
  SmallVector<Operation *> entries = findEntries(script);
  if (entries.empty()) {
    Block *body = script.getBody();
    return emitError(body->empty() ? script.getLoc() : body->front().getLoc())
           << "the transform script has no transform.named_sequence @"
           << TransformDialect::kTransformEntryPointSymbolName
           << " to start from";
  }
  transform::TransformOptions options;
  options.enableEnforceSingleToplevelTransformOp(false);
  for (Operation *entry : entries) {
    if (entry->getRegion(0).getNumArguments() != 1)
      return entry->emitError("a script must start from a sequence with one "
                              "argument, which is the program");
    if (failed(
            transform::applyTransformNamedSequence(module, entry, {}, options)))
      return failure();
  }
  return verify(module);
}
