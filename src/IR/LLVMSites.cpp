// Reads site ids (see Sites.h) from the debug locations of LLVM IR.

#include "IR/LLVMSites.h"
#include "IR/SourceValue.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace gpurunner;

SiteId gpurunner::getSiteId(const Instruction &instruction) {
  return instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() : 0;
}

SiteId gpurunner::getSiteId(const Function &function) {
  return function.getSubprogram() ? function.getSubprogram()->getLine() : 0;
}

/// The earliest site that uses `value`, or 0.
static SiteId findFirstUse(const Value &value) {
  SiteId first = 0;
  for (const User *user : value.users()) {
    const auto *instruction = dyn_cast<Instruction>(user);
    SiteId site = instruction              ? getSiteId(*instruction)
                  : isa<GlobalValue>(user) ? 0
                                           : findFirstUse(*user);
    if (site && (!first || site < first))
      first = site;
  }
  return first;
}

std::vector<Import> gpurunner::listImports(const Module &module) {
  std::vector<Import> imports;
  for (const GlobalValue &value : module.global_values())
    if (value.isDeclaration() && !value.use_empty() &&
        !value.getName().starts_with("llvm.") &&
        !value.getName().starts_with(SourceValue::symbolPrefix))
      imports.push_back({value.getName().str(), findFirstUse(value)});
  return imports;
}
