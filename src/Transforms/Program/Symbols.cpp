// Passes on symbols: cloning callees into the GPU modules that use them,
// renaming those that clash with the C library, and dead symbol elimination.

#include "IR/Search.h"
#include "Transforms/Program/Passes.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

using namespace mlir;
using namespace gpurunner;

/// Calls `visit` with the top-level name of each symbol that `root` refers to.
static void forEachUse(Operation *root, function_ref<void(StringAttr)> visit) {
  root->walk([&](Operation *op) {
    op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](SymbolRefAttr use) {
      visit(use.getRootReference());
      return WalkResult::skip();
    });
  });
}

static StringAttr getName(Operation *op) {
  return op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
}

/// Unlike a SymbolTable, this tolerates duplicate names.
static DenseMap<StringAttr, Operation *> getSymbols(Block &block) {
  DenseMap<StringAttr, Operation *> symbols;
  for (Operation &op : block)
    if (StringAttr name = getName(&op))
      symbols.try_emplace(name, &op);
  return symbols;
}

static bool isDeclaration(Operation *op) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  return function && op->getNumRegions() && function.isExternal();
}

void gpurunner::importHelpers(ModuleOp module) {
  if (module->getNumRegions() != 1 || module.getBodyRegion().empty())
    return;
  DenseMap<StringAttr, Operation *> host = getSymbols(*module.getBody());
  for (auto kernels : module.getOps<gpu::GPUModuleOp>()) {
    if (kernels->getNumRegions() != 1 || kernels.getBodyRegion().empty())
      continue;
    Block &body = *kernels.getBody();
    DenseMap<StringAttr, Operation *> local = getSymbols(body);
    SmallVector<Operation *> work = {kernels};
    while (!work.empty()) {
      SmallVector<StringAttr> uses;
      forEachUse(work.pop_back_val(),
                 [&](StringAttr name) { uses.push_back(name); });
      for (StringAttr name : uses) {
        Operation *own = local.lookup(name), *helper = host.lookup(name);
        if (!helper || helper->hasTrait<OpTrait::SymbolTable>() ||
            (own && (!isDeclaration(own) || isDeclaration(helper))))
          continue;
        if (own)
          own->erase();
        body.push_back(local[name] = helper->clone());
        work.push_back(&body.back());
      }
    }
  }
}

/// Lowering and LLVM both add calls of `exp`, `memcpy` and their like, and
/// would take the program's function of that name for the library's.
static LogicalResult avoidLibraryNames(ModuleOp module, StringRef entry) {
  llvm::TargetLibraryInfoImpl library(llvm::Triple("x86_64-linux-gnu"));
  for (Operation *op :
       collect<func::FuncOp, gpu::GPUFuncOp, memref::GlobalOp>(module)) {
    StringAttr name = getName(op);
    llvm::LibFunc known{};
    if (isDeclaration(op) || name == entry || op->hasAttr("gpu.kernel") ||
        !library.getLibFunc(name, known))
      continue;
    Operation *scope = op->getParentOp();
    std::string fresh = name.str();
    while (SymbolTable::lookupSymbolIn(scope, fresh))
      fresh += '$';
    if (failed(SymbolTable::replaceAllSymbolUses(
            op, StringAttr::get(op->getContext(), fresh), scope)))
      return op->emitError()
             << "this needs a name that the C library does not have";
    SymbolTable::setSymbolName(op, fresh);
  }
  return success();
}

/// Public symbols are roots, except those that were cloned into a GPU module.
static bool isHostRoot(Operation *op, const DenseSet<Location> &imported) {
  return SymbolTable::getSymbolVisibility(op) ==
             SymbolTable::Visibility::Public &&
         !imported.contains(op->getLoc());
}

static void dropUnreachable(ModuleOp module, StringRef entry) {
  DenseSet<Location> imported;
  for (auto kernels : module.getOps<gpu::GPUModuleOp>())
    for (Operation &op : *kernels.getBody())
      imported.insert(op.getLoc());

  SetVector<Operation *> live;
  for (Operation &op : *module.getBody()) {
    StringAttr name = getName(&op);
    bool isRoot = entry.empty() ? name && (isa<gpu::GPUModuleOp>(op) ||
                                           isHostRoot(&op, imported))
                                : name && name == entry;
    // Lowered code names a binary in a string.
    if (!isa<ModuleOp>(op) && (!name || isRoot || isa<gpu::BinaryOp>(op)))
      live.insert(&op);
  }

  DenseMap<StringAttr, Operation *> symbols = getSymbols(*module.getBody());
  for (size_t i = 0; i < live.size(); ++i)
    if (!isa<gpu::GPUModuleOp>(live[i]))
      forEachUse(live[i], [&](StringAttr name) {
        if (Operation *used = symbols.lookup(name))
          live.insert(used);
      });
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (!live.contains(&op))
      op.erase();
}

namespace gpurunner {
#define GEN_PASS_DEF_IMPORTHELPERS
#define GEN_PASS_DEF_AVOIDLIBRARYNAMES
#define GEN_PASS_DEF_DROPUNREACHABLE
#include "Transforms/Program/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ImportHelpers, importHelpers(getOperation()))
GPURUNNER_DEFINE_PASS(AvoidLibraryNames,
                      avoidLibraryNames(getOperation(), entry))
GPURUNNER_DEFINE_PASS(DropUnreachable, dropUnreachable(getOperation(), entry))
} // namespace gpurunner
