// A worklist over the aliases of a buffer, and the passes that use it.

#include "Transforms/Program/Writes.h"
#include "IR/Conventions.h"
#include "IR/Emitter.h"
#include "IR/Escapes.h"
#include "IR/Search.h"
#include "IR/ValueMarks.h"
#include "Transforms/Program/Passes.h"
#include "loader/Symbols.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace gpurunner;

namespace {
class WriteAnalysis {
public:
  explicit WriteAnalysis(SymbolTableCollection &symbols) : symbols(symbols) {}
  BufferUse trace(Value buffer);

private:
  bool follow(OpOperand &use);
  bool enter(OpOperand &use, SymbolRefAttr callee, OperandRange arguments);
  bool leave(func::FuncOp function, unsigned position);

  bool followOnHost(Operation *user);
  void recordAccess(OpOperand &use);

  SymbolTableCollection &symbols;
  SetVector<Value> aliases;
  BufferUse found;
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
  found.returners.push_back(function);
  auto uses = function.getSymbolUses(function->getParentOp());
  return uses && llvm::all_of(*uses, [&](auto use) {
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
          arith::SelectOp, nvgpu::TmaCreateDescriptorOp>(user)) {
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

/// Whether `user` only takes a descriptor apart, or computes with an address.
/// The checks for overlapping arguments do that.
bool WriteAnalysis::followOnHost(Operation *user) {
  if (user->getParentOfType<gpu::GPUModuleOp>() || !isPure(user) ||
      user->getNumRegions() || user->hasTrait<OpTrait::IsTerminator>())
    return false;
  if (auto parts = dyn_cast<memref::ExtractStridedMetadataOp>(user))
    aliases.insert(parts.getBaseBuffer());
  else if (!isa<arith::CmpIOp>(user))
    aliases.insert_range(user->getResults());
  return true;
}

/// The flags of the runtime's function that `op` calls, if it keeps no pointer.
static CallFlags getBuiltInEffects(Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  CallFlags flags = call ? getCallFlags(call.getCallee()) : NoFlags;
  return flags & NoCapture ? flags : NoFlags;
}

static bool writesOutsideStack(Operation *op) {
  return llvm::any_of(op->getOperands(), [&](Value place) {
    return hasEffect<MemoryEffects::Write>(op, place) &&
           !isa_and_present<memref::AllocaOp, LLVM::AllocaOp>(
               place.getDefiningOp());
  });
}

void WriteAnalysis::recordAccess(OpOperand &use) {
  Operation *user = use.getOwner();
  CallFlags builtIn = getBuiltInEffects(user);
  bool writes = hasEffect<MemoryEffects::Write>(user, use.get()) ||
                builtIn & WritesElements;
  bool reads = hasEffect<MemoryEffects::Read>(user, use.get()) ||
               builtIn & ReadsElements ||
               isa<nvgpu::TmaAsyncLoadOp, nvgpu::TmaPrefetchOp,
                   nvgpu::WarpgroupGenerateDescriptorOp>(user);
  if (!found.isWriteCertain && (writes || (!reads && !found.writer)))
    std::tie(found.writer, found.isWriteCertain) = std::pair(user, writes);
  if (isa<gpu::GPUDialect>(user->getDialect()) ||
      user->getParentOfType<gpu::GPUModuleOp>())
    found.reachesDevice = true;
  else if (reads || writes)
    found.hostUsers.push_back(user);
  found.isSaved |= !reads && !writes && writesOutsideStack(user);
  // Such an op may compute an address within the buffer.
  if (isPure(user))
    aliases.insert_range(user->getResults());
}

BufferUse WriteAnalysis::trace(Value buffer) {
  aliases.insert(buffer);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < aliases.size(); ++i)
    for (OpOperand &use : aliases[i].getUses())
      if (!isa<memref::DimOp, memref::PrefetchOp, memref::RankOp,
               gpu::HostRegisterOp, gpu::HostUnregisterOp>(use.getOwner()) &&
          !isValueMark(use.getOwner()) && !followOnHost(use.getOwner()) &&
          !follow(use))
        recordAccess(use);
  return std::move(found);
}

BufferUse gpurunner::findUse(Value buffer, SymbolTableCollection &symbols) {
  return WriteAnalysis(symbols).trace(buffer);
}

static void markWrittenBuffers(ModuleOp module) {
  SymbolTableCollection symbols;
  for (auto launch : collect<gpu::LaunchFuncOp>(module)) {
    auto kernel =
        symbols.lookupSymbolIn<gpu::GPUFuncOp>(module, launch.getKernel());
    if (!kernel)
      continue;
    SmallVector<bool> written;
    for (Value argument :
         kernel.getArguments().take_front(kernel.getNumArguments()))
      written.push_back(isa<MemRefType>(argument.getType()) &&
                        findUse(argument, symbols).writer);
    launch->setAttr(writtenAttrName,
                    DenseBoolArrayAttr::get(module.getContext(), written));
  }
}

/// A store to a constant global is undefined, and LLVM would silently drop it.
static void thawWrittenConstants(ModuleOp module) {
  static constexpr StringLiteral constantAttrName = "constant";
  SymbolTableCollection symbols;
  // A global's copies in GPU modules have its location.
  DenseSet<Location> written;
  for (Operation *op :
       collect<memref::GetGlobalOp, LLVM::AddressOfOp>(module)) {
    auto buffer = dyn_cast<memref::GetGlobalOp>(op);
    Operation *global = symbols.lookupNearestSymbolFrom(
        op, buffer ? buffer.getNameAttr()
                   : cast<LLVM::AddressOfOp>(op).getGlobalNameAttr());
    if (global && global->hasAttr(constantAttrName) &&
        findUse(op->getResult(0), symbols).isWriteCertain)
      written.insert(global->getLoc());
  }
  for (Operation *global : collect<memref::GlobalOp, LLVM::GlobalOp>(module))
    if (written.contains(global->getLoc()))
      global->removeAttr(constantAttrName);
}

static void registerConstants(ModuleOp module) {
  SymbolTableCollection symbols;
  DenseSet<Operation *> mayChange;
  SmallVector<std::pair<memref::GetGlobalOp, Operation *>> forDevice;
  for (auto op : collect<memref::GetGlobalOp>(module)) {
    if (op->getParentOfType<gpu::GPUModuleOp>())
      continue;
    auto global =
        symbols.lookupSymbolIn<memref::GlobalOp>(module, op.getNameAttr());
    if (!global || !global.getConstant())
      continue;
    BufferUse use = findUse(op, symbols);
    if (use.writer)
      mayChange.insert(global);
    else if (use.reachesDevice)
      forDevice.emplace_back(op, global);
  }
  for (auto [op, global] : forDevice) {
    if (mayChange.contains(global))
      continue;
    Emitter emit(op);
    emit.setInsertionPointAfter(op);
    MemRefType type = op.getType();
    Value unranked = memref::CastOp::create(
        emit,
        UnrankedMemRefType::get(type.getElementType(), type.getMemorySpace()),
        op);
    gpu::HostRegisterOp::create(emit, unranked)
        ->setAttr(constantBufferAttrName, emit.getUnitAttr());
  }
}

namespace gpurunner {
#define GEN_PASS_DEF_REGISTERCONSTANTS
#define GEN_PASS_DEF_THAWWRITTENCONSTANTS
#define GEN_PASS_DEF_MARKWRITTENBUFFERS
#include "Transforms/Program/Passes.h.inc"
GPURUNNER_DEFINE_PASS(ThawWrittenConstants,
                      thawWrittenConstants(getOperation()))
GPURUNNER_DEFINE_PASS(RegisterConstants, registerConstants(getOperation()))
GPURUNNER_DEFINE_PASS(MarkWrittenBuffers, markWrittenBuffers(getOperation()))
} // namespace gpurunner
