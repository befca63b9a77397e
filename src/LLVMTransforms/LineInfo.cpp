// Until here, the line number in a debug location is a SiteId. This replaces
// that debug info with real line tables, for debuggers and profilers.

#include "Codegen/Codegen.h"
#include "LLVMTransforms/Passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpurunner;

Status gpurunner::replaceSites(llvm::Module &module, PassContext &context) {
  DeviceImage &image = context.image;
  const std::string &file = context.options.lineInfoFile;
  MapVector<Function *, SiteId> functions;
  DenseMap<Instruction *, SiteId> sites;
  for (Function &function : module) {
    // Line numbers in a linked library are not SiteIds.
    DISubprogram *scope = function.getSubprogram();
    if (file.empty() || !scope || scope->getFilename() != siteFile)
      continue;
    functions[&function] = getSiteId(function);
    for (Instruction &instruction : instructions(function))
      sites[&instruction] = getSiteId(instruction);
  }
  StripDebugInfo(module);
  image.hasLines = !functions.empty();
  if (!image.hasLines)
    return {};

  DIBuilder builder(module);
  // PTX has no escapes, so a quote would end the name.
  bool isPtx = module.getTargetTriple().isNVPTX();
  DIFile *source =
      builder.createFile(isPtx ? join(split(file, '"'), "?") : file, "");
  // Any other kind would make NVIDIA's assembler stop optimising.
  builder.createCompileUnit(dwarf::DW_LANG_C, source, "mlir-gpu-runner",
                            /*isOptimized=*/true, "", 0, "",
                            isPtx ? DICompileUnit::DebugDirectivesOnly
                                  : DICompileUnit::LineTablesOnly);
  for (auto [function, id] : functions) {
    unsigned line = image.site(id).line;
    DISubprogram *scope = builder.createFunction(
        source, function->getName(), "", source, line,
        builder.createSubroutineType({}), line, DINode::FlagZero,
        DISubprogram::SPFlagDefinition | DISubprogram::SPFlagOptimized);
    function->setSubprogram(scope);
    for (Instruction &instruction : instructions(function)) {
      Site site = image.site(sites.lookup(&instruction));
      instruction.setDebugLoc(
          DILocation::get(module.getContext(), site.line, site.column, scope));
    }
  }
  builder.finalize();
  return {};
}
