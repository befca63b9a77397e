// Mod/ref analysis: follows a buffer's aliases to find whether it is written.

#include "IR/Conventions.h"
#include "IR/Escapes.h"
#include "IR/Search.h"
#include "Transforms/Program/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace gpurunner;

namespace {
/// The strongest effect that is found on a buffer.
enum class Effect { Read, Unknown, Written };

class WriteAnalysis {
public:
  Effect trace(Value buffer);

  SymbolTableCollection symbols;

private:
  bool follow(OpOperand &use);
  bool enter(OpOperand &use, SymbolRefAttr callee, OperandRange arguments);
  bool leave(func::FuncOp function, unsigned position);

  SetVector<Value> aliases;
};
} // namespace

/// Follows one of the `arguments` of a call or a launch into `callee`.
bool WriteAnalysis::enter(OpOperand &use, SymbolRefAttr callee,
                          OperandRange arguments) {
  if (!callee || arguments.empty())
    return false;
  unsigned position = use.getOperandNumber() - arguments.getBeginOperandIndex();
  if (position >= arguments.size())
    return false;
  auto function = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
      use.getOwner(), callee);
  // An llvm.func may take more arguments than it names, or take a memref apart.
  if (!function || function.isExternal() ||
      !llvm::equal(function.getArgumentTypes(), arguments.getTypes()))
    return false;
  aliases.insert(function.getArgument(position));
  return true;
}

bool WriteAnalysis::leave(func::FuncOp function, unsigned position) {
  auto uses = function.getSymbolUses(function->getParentOp());
  return uses && llvm::all_of(*uses, [&](SymbolTable::SymbolUse use) {
           auto call = dyn_cast<func::CallOp>(use.getUser());
           if (call)
             aliases.insert(call.getResult(position));
           return call != nullptr;
         });
}

/// If `use` only forwards its buffer to known values, adds those as aliases.
bool WriteAnalysis::follow(OpOperand &use) {
  Operation *user = use.getOwner();
  if (isa<ViewLikeOpInterface, memref::CastOp, memref::TransposeOp,
          arith::SelectOp>(user)) {
    aliases.insert_range(user->getResults());
    return true;
  }
  if (auto launch = dyn_cast<gpu::LaunchFuncOp>(user))
    return enter(use, launch.getKernel(), launch.getKernelOperands());
  if (auto call = dyn_cast<CallOpInterface>(user))
    return enter(use, dyn_cast<SymbolRefAttr>(call.getCallableForCallee()),
                 call.getArgOperands());
  if (auto exit = dyn_cast<func::ReturnOp>(user))
    return leave(exit.getParentOp(), use.getOperandNumber());
  SmallVector<Value> inputs = findSuccessorInputs(use);
  aliases.insert_range(inputs);
  return !inputs.empty();
}

Effect WriteAnalysis::trace(Value buffer) {
  aliases.clear();
  aliases.insert(buffer);
  Effect effect = Effect::Read;
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < aliases.size(); ++i) {
    for (OpOperand &use : aliases[i].getUses()) {
      Operation *user = use.getOwner();
      if (isa<memref::DimOp>(user) || follow(use))
        continue;
      if (hasEffect<MemoryEffects::Write>(user, use.get()))
        return Effect::Written;
      if (!hasEffect<MemoryEffects::Read>(user, use.get()))
        effect = Effect::Unknown;
      // Such an op may compute an address within the buffer.
      if (isPure(user))
        aliases.insert_range(user->getResults());
    }
  }
  return effect;
}

static void markWrittenBuffers(ModuleOp module) {
  WriteAnalysis analysis;
  for (auto launch : collect<gpu::LaunchFuncOp>(module)) {
    auto kernel = analysis.symbols.lookupSymbolIn<gpu::GPUFuncOp>(
        module, launch.getKernel());
    if (!kernel)
      continue;
    SmallVector<bool> written;
    for (Value argument :
         kernel.getArguments().take_front(kernel.getNumArguments()))
      written.push_back(isa<MemRefType>(argument.getType()) &&
                        analysis.trace(argument) != Effect::Read);
    launch->setAttr(writtenAttrName,
                    DenseBoolArrayAttr::get(module.getContext(), written));
  }
}

/// A store to a constant global is undefined, and LLVM would silently drop it.
static void thawWrittenConstants(ModuleOp module) {
  static constexpr StringLiteral constantAttrName = "constant";
  WriteAnalysis analysis;
  // A global's copies in GPU modules have its location.
  DenseSet<Location> written;
  for (Operation *op :
       collect<memref::GetGlobalOp, LLVM::AddressOfOp>(module)) {
    auto buffer = dyn_cast<memref::GetGlobalOp>(op);
    Operation *global = analysis.symbols.lookupNearestSymbolFrom(
        op, buffer ? buffer.getNameAttr()
                   : cast<LLVM::AddressOfOp>(op).getGlobalNameAttr());
    if (global && global->hasAttr(constantAttrName) &&
        analysis.trace(op->getResult(0)) == Effect::Written)
      written.insert(global->getLoc());
  }
  for (Operation *global : collect<memref::GlobalOp, LLVM::GlobalOp>(module))
    if (written.contains(global->getLoc()))
      global->removeAttr(constantAttrName);
}

namespace gpurunner {
#define GEN_PASS_DEF_THAWWRITTENCONSTANTS
#define GEN_PASS_DEF_MARKWRITTENBUFFERS
#include "Transforms/Program/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ThawWrittenConstants,
                      thawWrittenConstants(getOperation()))
GPURUNNER_DEFINE_PASS(MarkWrittenBuffers, markWrittenBuffers(getOperation()))
} // namespace gpurunner
