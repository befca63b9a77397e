// Debuggers resolve a breakpoint in each of the JIT's objects by itself, and
// move it down to the next line that has code there. A breakpoint in the body
// of a gpu.launch would so land in the host's object too, after the launch.
// These stand-ins for the kernels keep that from showing.

#include "LLVMTransforms/KernelStandIns.h"
#include "LLVMTransforms/DebugVariables.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

#include <set>

using namespace llvm;
using namespace gpurunner;

/// LLDB keeps a breakpoint in every object, so the host gets each line as code
/// that never runs. GDB passes over these lines, which are not statements.
static void addLines(llvm::Module &module, DIBuilder &debug, DIFile *file,
                     const std::set<unsigned> &lines) {
  IRBuilder<> builder(module.getContext());
  Function *function = Function::Create(
      FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
      GlobalValue::InternalLinkage, "__gpurunner_kernel_lines", module);
  // The start of a function is always a statement, so it is in another file.
  DIFile *nowhere = debug.createFile("<kernels>", "");
  DISubprogram *start = debug.createFunction(
      nowhere, function->getName(), "", nowhere, 1,
      debug.createSubroutineType({}), 1, DINode::FlagArtificial,
      DISubprogram::SPFlagDefinition, nullptr, nullptr, nullptr, nullptr, "",
      /*UseKeyInstructions=*/true);
  function->setSubprogram(start);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  auto addCode = [&](unsigned line, DILocalScope *scope) {
    builder.SetCurrentDebugLocation(
        DILocation::get(module.getContext(), line, 0, scope));
    builder.CreateStore(builder.getInt8(0), function->getArg(0),
                        /*isVolatile=*/true);
  };
  addCode(1, start);
  for (unsigned line : lines)
    addCode(line, debug.createLexicalBlockFile(start, file));
  builder.CreateRetVoid();
}

void gpurunner::addKernelStandIns(llvm::Module &module, DIBuilder &debug,
                                  DIFile *file, ArrayRef<Site> sites) {
  std::set<unsigned> lines;
  for (const Site &site : sites)
    if (site.line)
      lines.insert(site.line);
  if (lines.empty())
    return;
  addLines(module, debug, file, lines);
  // GDB moves the breakpoint back once the kernels are loaded, but until then
  // it would complain of a condition on these.
  for (StringRef name : SourceValue::idNames)
    debug.createGlobalVariableExpression(nullptr, name, "", file, 0,
                                         getDim3Type(debug),
                                         /*IsLocalToUnit=*/true);
}
