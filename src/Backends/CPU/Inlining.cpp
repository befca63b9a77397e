// Inlines the functions that kernels call. That shows their sync points, and
// lets thread loops be vectorised, so only code growth speaks against it.

#include "Backends/CPU/ThreadCode.h"
#include "IR/Conventions.h"
#include "IR/Primitives.h"
#include "IR/SourceValue.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CallGraph.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// A function stays if it has more instructions than NVPTX would inline, and
/// its copies would add more than `maxGrowth`.
static constexpr uint64_t maxInlinedSize = 512, maxGrowth = 8192;

/// Whether passes that look only at kernels have to see what `function` does.
/// A fiber can ask the runtime for its ids.
static bool concernsBlock(Function &function, bool isInFiber) {
  return any_of(findReachable(function), [&](Constant *reached) {
    if (auto *global = dyn_cast<GlobalVariable>(reached))
      return global->getAddressSpace() == workgroupAddressSpace;
    auto *callee = dyn_cast<Function>(reached);
    if (isInFiber && reached->getName() == hook::id)
      return false;
    return callee && (callee->getName().starts_with(hook::prefix) ||
                      callee->getName() == primitive::abort ||
                      any_of(instructions(callee), [](Instruction &one) {
                        return one.isAtomic() || one.isVolatile();
                      }));
  });
}

Status cpu::inlineAll(llvm::Module &module, PassContext &context) {
  SmallPtrSet<Function *, 8> kernels(from_range, context.getKernels(module));
  for (Function *function : listDefinitions(module)) {
    function->addFnAttr(Attribute::NullPointerIsValid);
    function->setCallingConv(CallingConv::C);
    function->setConvergent();
  }

  // Callees come first, so that a size includes all that will be inlined.
  CallGraph graph(module);
  DenseMap<Function *, uint64_t> inlinedSizes;
  for (CallGraphNode *node : post_order(&graph)) {
    Function *function = node->getFunction();
    if (!function || function->isDeclaration() || kernels.contains(function))
      continue;
    uint64_t size = function->getInstructionCount();
    for (CallGraphNode *callee : make_second_range(*node))
      size += inlinedSizes.lookup(callee->getFunction());
    bool isLong = size > maxInlinedSize &&
                  size * function->getNumUses() > size + maxGrowth;
    // A debugger does best with real frames, of which the library needs none.
    bool isStepped =
        isForStepping(context.options) && function->getSubprogram();
    if ((isLong || isStepped) && !concernsBlock(*function, isStepped)) {
      function->removeFnAttr(Attribute::AlwaysInline);
      function->addFnAttr(Attribute::NoInline);
    } else {
      markAlwaysInline(*function);
      inlinedSizes[function] = size;
    }
  }
  runPasses(module, context.machine, "always-inline,globaldce");
  return {};
}
