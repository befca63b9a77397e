// Adds the host module's entry points, and prepares it for code generation.

#include "LLVMTransforms/HostModule.h"
#include "IR/LLVMCalls.h"
#include "IR/Outlined.h"
#include "LLVMTransforms/Passes.h"
#include "loader/Symbols.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <map>

using namespace llvm;
using namespace gpurunner;

/// Erases llvm.global_ctors or llvm.global_dtors, and returns its functions in
/// order of priority.
static SmallVector<Function *> takeStructors(Module &module, StringRef name) {
  GlobalVariable *list = module.getNamedGlobal(name);
  if (!list)
    return {};
  std::multimap<uint64_t, Function *> ordered;
  for (Value *entry : list->getInitializer()->operands()) {
    auto *fields = cast<Constant>(entry);
    ordered.emplace(cast<ConstantInt>(fields->getOperand(0))->getZExtValue(),
                    cast<Function>(fields->getOperand(1)));
  }
  list->eraseFromParent();
  return to_vector(make_second_range(ordered));
}

namespace {
/// A cursor over the array of 64-bit words that HostCode::entrySymbol takes.
struct WordCursor {
  Value *next() {
    return builder.CreateConstGEP1_64(builder.getInt64Ty(), first, count++);
  }

  static unsigned countMembers(Type *type) {
    return type->isStructTy() ? type->getStructNumElements()
                              : type->getArrayNumElements();
  }

  Value *load(Type *type) {
    if (!type->isAggregateType())
      return builder.CreateLoad(type, next());
    Value *value = PoisonValue::get(type);
    for (unsigned i = 0; i < countMembers(type); ++i)
      value = builder.CreateInsertValue(
          value, load(ExtractValueInst::getIndexedType(type, i)), i);
    return value;
  }

  void store(Value *value) {
    if (!value->getType()->isAggregateType())
      builder.CreateStore(value, next());
    else
      for (unsigned i = 0; i < countMembers(value->getType()); ++i)
        store(builder.CreateExtractValue(value, i));
  }

  IRBuilderBase &builder;
  Value *first;
  uint64_t count = 0;
};
} // namespace

/// Adds an empty void function, and points `builder` before its return.
static Function *beginFunction(IRBuilder<> &builder, Module &module,
                               ArrayRef<Type *> parameters) {
  auto *function = Function::Create(
      FunctionType::get(builder.getVoidTy(), parameters, false),
      GlobalValue::InternalLinkage, "__gpurunner_wrapper", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  builder.SetInsertPoint(builder.CreateRetVoid());
  return function;
}

/// A wrapper has no debug info, so inlining into it would drop the sites.
static CallInst *callOutOfLine(IRBuilder<> &builder, Function &function,
                               ArrayRef<Value *> arguments = {}) {
  CallInst *call = builder.CreateCall(&function, arguments);
  call->setCallingConv(function.getCallingConv());
  call->setIsNoInline();
  return call;
}

Function *gpurunner::addWordsWrapper(Function &function, bool hasResults) {
  IRBuilder<> builder(function.getContext());
  Function *wrapper =
      beginFunction(builder, *function.getParent(), builder.getPtrTy());
  WordCursor words{builder, wrapper->getArg(0)};
  SmallVector<Value *> arguments;
  for (Type *type : function.getFunctionType()->params())
    arguments.push_back(words.load(type));
  Value *results = callOutOfLine(builder, function, arguments);
  if (hasResults)
    WordCursor{builder, wrapper->getArg(0)}.store(results);
  return wrapper;
}

Function *gpurunner::addStructorCalls(Module &module, bool areConstructors) {
  IRBuilder<> builder(module.getContext());
  Function *all = beginFunction(builder, module, {});
  SmallVector<Function *> structors = takeStructors(
      module, areConstructors ? "llvm.global_ctors" : "llvm.global_dtors");
  if (!areConstructors)
    std::ranges::reverse(structors);
  for (Function *structor : structors)
    callOutOfLine(builder, *structor);
  return all;
}

/// Whether the address of `function` escapes, other than to a runtime task.
static bool escapes(const Function &function) {
  return any_of(function.uses(), [](const Use &use) {
    const auto *call = dyn_cast<CallInst>(use.getUser());
    return !call ||
           (!call->isCallee(&use) &&
            !(getCallFlags(call->getCalledOperand()->getName()) & SpawnsTask));
  });
}

/// Foreign code may invoke a callback on its own thread, which has no current
/// run, so each escaping function first binds its thread to the run.
void gpurunner::enterRunInCallbacks(Module &module) {
  auto callbacks =
      filter_to_vector(make_pointer_range(module), [](Function *function) {
        return !function->isDeclaration() && escapes(*function);
      });
  if (callbacks.empty())
    return;
  IRBuilder<> builder(module.getContext());
  auto *run = new GlobalVariable(
      module, builder.getPtrTy(), /*isConstant=*/false,
      GlobalValue::InternalLinkage,
      ConstantPointerNull::get(builder.getPtrTy()), "__gpurunner_run");
  appendToGlobalCtors(module, beginFunction(builder, module, {}),
                      /*Priority=*/0);
  builder.CreateStore(createRuntimeCall(builder, RuntimeCall::ShareRun), run);
  for (Function *callback : callbacks) {
    builder.SetInsertPointPastAllocas(callback);
    createRuntimeCall(builder, RuntimeCall::EnterRun,
                      builder.CreateLoad(builder.getPtrTy(), run));
  }
}

static void addEntries(Module &module, ArrayRef<HostEntry> entries) {
  SmallPtrSet<const GlobalValue *, 4> exported;
  auto add = [&](Function *function, StringRef name) {
    function->setName(name);
    function->setLinkage(GlobalValue::ExternalLinkage);
    exported.insert(function);
  };
  for (const auto &[function, symbol, hasResults] : entries)
    add(addWordsWrapper(*module.getFunction(function), hasResults), symbol);
  add(addStructorCalls(module, /*areConstructors=*/true),
      HostCode::startSymbol);
  add(addStructorCalls(module, /*areConstructors=*/false),
      HostCode::finishSymbol);
  internalizeModule(module, [&](const GlobalValue &value) {
    return exported.contains(&value);
  });
}

void gpurunner::prepareHostFunction(Function &function) {
  // A store through null must fault at its line instead of being deleted.
  function.addFnAttr(Attribute::NullPointerIsValid);
  // Keeps a large frame from jumping over the guard page.
  function.addFnAttr("probe-stack", "inline-asm");
  function.setSection("");
  if (function.getName().starts_with(outlinedPrefix)) {
    function.addFnAttr(Attribute::NoInline);
    // A crash in a shared function is located by its caller's frame.
    for (User *call : function.users())
      cast<CallInst>(call)->setTailCallKind(CallInst::TCK_NoTail);
  }
  hoistAllocas(function);
  if (function.isPresplitCoroutine())
    return;
  for (Instruction &instruction : instructions(function))
    if (auto *slot = dyn_cast<AllocaInst>(&instruction);
        slot && slot->isArrayAllocation())
      slot->setAlignment(std::max(slot->getAlign(), Align(bufferAlignment)));
}

/// Drivers map only writable memory, and a device's copy of a global may be
/// written back even if it is unchanged.
void gpurunner::prepareHostGlobals(Module &module) {
  for (GlobalVariable &global : module.globals()) {
    if (global.isDeclaration() || global.getName().starts_with("llvm."))
      continue;
    global.setConstant(false);
    global.setAlignment(
        std::max(global.getAlign().valueOrOne(), Align(bufferAlignment)));
  }
}

Status gpurunner::finishHostModule(
    Module &module, PassContext &context,
    const std::optional<std::vector<HostEntry>> &entries, unsigned optLevel) {
  enterRunInCallbacks(module);
  if (entries)
    addEntries(module, *entries);
  bool hasCoroutines =
      any_of(module, std::mem_fn(&Function::isPresplitCoroutine));
  return context.run(
      module,
      gpurunner::concat(
          "prepare-host-functions,",
          hasCoroutines ? "coro-early,cgscc(coro-split),coro-cleanup," : "",
          "split-glue,propagate-failures,keep-frames,default<O", optLevel,
          ">,prepare-host-globals"));
}
