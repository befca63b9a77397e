// Queries, limit checks and rewrites on a kernel module's LLVM IR.

#include "LLVMTransforms/KernelModule.h"
#include "IR/Primitives.h"
#include "core/MessageRing.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace gpurunner;

void gpurunner::replaceWith(Instruction *instruction, Value *value) {
  if (value)
    instruction->replaceAllUsesWith(value);
  instruction->eraseFromParent();
}

void gpurunner::replaceUsesIn(Function &function, Value *from, Value *to) {
  from->replaceUsesWithIf(to, [&](Use &use) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    return user && user->getFunction() == &function;
  });
}

StringRef gpurunner::getCalleeName(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee ? callee->getName() : "";
}

SmallVector<CallInst *> gpurunner::findCalls(Function &function,
                                             StringRef name) {
  SmallVector<CallInst *> calls = collectAll<CallInst>(function);
  erase_if(calls, [&](CallInst *call) { return getCalleeName(call) != name; });
  return calls;
}

CallInst *gpurunner::createCall(IRBuilderBase &builder, StringRef name,
                                Type *result, ArrayRef<Value *> arguments) {
  auto *type = FunctionType::get(
      result, map_to_vector(arguments, std::mem_fn(&Value::getType)), false);
  return builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type),
      arguments);
}

void gpurunner::markAlwaysInline(Function &function) {
  function.removeFnAttr(Attribute::NoInline);
  function.removeFnAttr(Attribute::OptimizeNone);
  function.addFnAttr(Attribute::AlwaysInline);
}

void gpurunner::inlineIntoKernels(llvm::Module &module, TargetMachine &machine,
                                  ArrayRef<Function *> kernels) {
  for (Function *function : listDefinitions(module)) {
    function->setConvergent();
    if (!is_contained(kernels, function))
      markAlwaysInline(*function);
  }
  runPasses(module, machine, "always-inline,globaldce");
}

void gpurunner::endAbortedThreads(Function &kernel) {
  // In reverse, since changeToUnreachable() erases the rest of the block.
  SmallVector<CallInst *> aborts = findCalls(kernel, primitive::abort);
  for (CallInst *abort : reverse(aborts)) {
    BasicBlock *block = abort->getParent();
    changeToUnreachable(abort);
    block->getTerminator()->eraseFromParent();
    ReturnInst::Create(kernel.getContext(), block);
  }
}

SetVector<Constant *> gpurunner::findReachable(Function &function) {
  SetVector<Constant *> reached;
  reached.insert(&function);
  auto addOperands = [&](User &user) {
    for (Value *operand : user.operands())
      if (isa<Constant>(operand) && !isa<ConstantData>(operand))
        reached.insert(cast<Constant>(operand));
  };
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < reached.size(); ++i) {
    if (auto *callee = dyn_cast<Function>(reached[i]))
      for_each(instructions(callee), addOperands);
    else
      addOperands(*reached[i]);
  }
  return reached;
}

WorkgroupLayout gpurunner::layOutWorkgroupMemory(Function &kernel) {
  WorkgroupLayout layout;
  const DataLayout &sizes = kernel.getDataLayout();
  for (Constant *constant : findReachable(kernel)) {
    auto *global = dyn_cast<GlobalVariable>(constant);
    if (!global || global->getAddressSpace() != workgroupAddressSpace ||
        global->isDeclaration())
      continue;
    layout.bytes =
        int64_t(alignTo(layout.bytes, sizes.getPreferredAlign(global)));
    layout.offsets[global] = layout.bytes;
    layout.bytes += int64_t(sizes.getTypeAllocSize(global->getValueType()));
  }
  return layout;
}

Status gpurunner::checkPrivateMemory(const Function &function,
                                     const DeviceImage &image) {
  // NVIDIA's limit. AMD's are lower, and LLVM checks those.
  constexpr uint64_t maxBytes = uint64_t(512) << 10;
  uint64_t bytes = 0;
  for (const Instruction &instruction : instructions(function))
    if (const auto *variable = dyn_cast<AllocaInst>(&instruction))
      if (std::optional<TypeSize> size =
              variable->getAllocationSize(function.getDataLayout()))
        if ((bytes += size->getKnownMinValue()) > maxBytes)
          return Failure(ExitStatus::Rejected,
                         concat("each thread needs ", bytes,
                                " bytes of private memory, but the limit is ",
                                maxBytes),
                         image.site(getSiteId(instruction)))
              .overLimit();
  return {};
}

/// Targets disagree about the padding of integers of over 64 bits.
static bool hasSameLayout(Type *type, const DataLayout &one,
                          const DataLayout &other) {
  if (auto *array = dyn_cast<ArrayType>(type);
      array && one.getTypeAllocSize(array) != other.getTypeAllocSize(array))
    return false;
  if (auto *record = dyn_cast<StructType>(type);
      record && one.getStructLayout(record)->getMemberOffsets() !=
                    other.getStructLayout(record)->getMemberOffsets())
    return false;
  return all_of(type->subtypes(),
                [&](Type *part) { return hasSameLayout(part, one, other); });
}

DataLayout gpurunner::getHostLayout() {
  return DataLayout("e-i64:64-i128:128-f80:128");
}

Status gpurunner::checkParameters(const Function &kernel,
                                  const DeviceImage &image) {
  DataLayout host = getHostLayout();
  for (const Argument &argument : kernel.args()) {
    Type *byValue = argument.getParamByValType();
    if (!hasSameLayout(byValue ? byValue : argument.getType(), host,
                       kernel.getDataLayout()))
      return Failure(ExitStatus::Unavailable,
                     "the device pads an argument's struct or array "
                     "differently from the host; pass its parts separately",
                     image.site(getSiteId(kernel)));
  }

  // NVIDIA's limit since CUDA 12.1.
  constexpr uint64_t maxBytes = 32764;
  uint64_t bytes = kernel.getDataLayout().getTypeAllocSize(
      StructType::get(kernel.getContext(), kernel.getFunctionType()->params()));
  if (bytes <= maxBytes)
    return {};
  return Failure(ExitStatus::Rejected,
                 concat("the kernel's arguments take ", bytes,
                        " bytes, but the limit is ", maxBytes),
                 image.site(getSiteId(kernel)));
}

SmallVector<Function *> gpurunner::listDefinitions(llvm::Module &module) {
  return filter_to_vector(make_pointer_range(module),
                          std::not_fn(&Function::isDeclaration));
}

void gpurunner::giveValidName(GlobalValue &value) {
  std::string name = value.getName().str();
  auto isValid = [](char c) { return isAlnum(c) || c == '_' || c == '$'; };
  if (all_of(name, isValid) && name.size() > 1 && !isDigit(name[0]))
    return;
  std::ranges::replace_if(name, std::not_fn(isValid), '_');
  if (name.empty() || !isAlpha(name[0]))
    name.insert(0, "_$");
  while (value.getParent()->getNamedValue(name) && name != value.getName())
    name += '$';
  value.setName(name);
}

void gpurunner::exportKernels(llvm::Module &module, DeviceImage &image,
                              ArrayRef<Function *> kernels,
                              ArrayRef<Function *> visible,
                              CallingConv::ID convention) {
  // Any function may contain a barrier.
  for (Function *function : listDefinitions(module))
    function->setConvergent();
  for (auto [function, kernel] : zip_equal(kernels, image.kernels)) {
    giveValidName(*function);
    kernel.symbol = function->getName();
    function->setCallingConv(convention);
    function->setLinkage(GlobalValue::ExternalLinkage);
  }
  internalizeModule(module, [&](const GlobalValue &value) {
    return is_contained(visible, &value) ||
           value.getName() == MessageRing::channelSymbol;
  });
}
