// Lets a failure name the calls that led to it. Code on this processor is
// unwound, so its frames have to be kept. A GPU cannot be, so there the sites
// of the calls are passed down as arguments, which inlining makes constants.

#include "LLVMTransforms/Callers.h"
#include "IR/Primitives.h"
#include "LLVMTransforms/KernelModule.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gpurunner;

/// The most calls that a kernel's message lists.
static constexpr unsigned maxDepth = 16;

void gpurunner::keepFrames(llvm::Module &module) {
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    for (CallGraphNode *node : *component) {
      Function *function = node->getFunction();
      if (!function || function->isDeclaration())
        continue;
      function->setUWTableKind(UWTableKind::Async);
      bool mayRecurse = component.hasCycle();
      for (CallInst *call : collectAll<CallInst>(*function)) {
        mayRecurse |= call->isIndirectCall();
        // Merged calls have no one site.
        if (!call->getIntrinsicID())
          call->setCannotMerge();
      }
      // A recursion may need its tail calls to fit on the stack.
      if (!mayRecurse)
        function->addFnAttr("disable-tail-calls", "true");
    }
  }
}

static bool postsFailure(const Value *value, const DeviceImage &image) {
  if (getCalleeName(value) != primitive::post)
    return false;
  const auto *call = cast<CallInst>(value);
  const auto *id = dyn_cast<ConstantInt>(call->getArgOperand(0));
  return id && id->getZExtValue() < image.messages.size() &&
         image.messages[id->getZExtValue()].kind !=
             DeviceMessage::Kind::Print &&
         isa<AllocaInst>(call->getArgOperand(1)) &&
         isa<ConstantInt>(call->getArgOperand(2));
}

/// For each function that leads to a failure, the most calls that lead to it.
static MapVector<Function *, unsigned> measureDepths(Function &post,
                                                     const DeviceImage &image) {
  SetVector<Function *> failing;
  for (User *user : post.users())
    if (postsFailure(user, image))
      failing.insert(cast<CallInst>(user)->getFunction());
  SmallVector<CallInst *> calls;
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < failing.size(); ++i)
    for (User *user : failing[i]->users())
      if (auto *call = dyn_cast<CallInst>(user);
          call && call->getCalledFunction() == failing[i] &&
          !failing[i]->isVarArg())
        failing.insert(calls.emplace_back(call)->getFunction());

  MapVector<Function *, unsigned> depths;
  for (unsigned round = 0; round < maxDepth; ++round) {
    for (CallInst *call : calls) {
      unsigned depth = std::min(depths[call->getFunction()] + 1, maxDepth);
      unsigned &known = depths[call->getCalledFunction()];
      known = std::max(known, depth);
    }
  }
  return depths;
}

/// The original stays, for calls through pointers and from other modules.
static Function *cloneWithSites(Function &original, unsigned depth) {
  SmallVector<Type *> parameters(original.getFunctionType()->params());
  parameters.append(depth, Type::getInt32Ty(original.getContext()));
  Function *clone = Function::Create(
      FunctionType::get(original.getReturnType(), parameters, false),
      GlobalValue::ExternalLinkage, original.getName() + "_called",
      original.getParent());
  ValueToValueMapTy mapping;
  for (auto [from, to] : zip(original.args(), clone->args()))
    mapping[&from] = &to;
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(clone, &original, mapping,
                    CloneFunctionChangeType::LocalChangesOnly, returns);
  clone->setLinkage(GlobalValue::InternalLinkage);
  return clone;
}

static void appendWords(CallInst &post, ArrayRef<Value *> sites) {
  IRBuilder<> builder(&post);
  Type *word = builder.getInt64Ty();
  auto *words = cast<AllocaInst>(post.getArgOperand(1));
  uint64_t count = cast<ConstantInt>(post.getArgOperand(2))->getZExtValue();
  for (Value *site : sites)
    builder.CreateStore(builder.CreateZExt(site, word),
                        builder.CreateConstGEP1_64(word, words, count++));
  // Only messages of one length share an array.
  words->setAllocatedType(ArrayType::get(word, count));
  post.setArgOperand(2, builder.getInt32(count));
}

static void redirect(CallInst &call, Function &clone, ArrayRef<Value *> sites) {
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments(call.args());
  arguments.push_back(builder.getInt32(getSiteId(call)));
  append_range(arguments, sites);
  arguments.resize(clone.arg_size(), builder.getInt32(0));
  CallInst *longer = builder.CreateCall(&clone, arguments);
  longer->setCallingConv(call.getCallingConv());
  longer->setAttributes(call.getAttributes());
  replaceWith(&call, longer);
}

Status gpurunner::passCallers(llvm::Module &module, PassContext &context) {
  Function *post = module.getFunction(primitive::post);
  if (!post)
    return {};
  MapVector<Function *, unsigned> depths = measureDepths(*post, context.image);
  DenseMap<Function *, Function *> clones;
  for (auto [function, depth] : depths)
    if (depth)
      clones[function] = cloneWithSites(*function, depth);

  auto rewrite = [&](Function &function, size_t firstSite) {
    SmallVector<Value *> sites(
        make_pointer_range(drop_begin(function.args(), firstSite)));
    for (CallInst *call : collectAll<CallInst>(function))
      if (Function *clone = clones.lookup(call->getCalledFunction()))
        redirect(*call, *clone, sites);
      else if (!sites.empty() && postsFailure(call, context.image))
        appendWords(*call, sites);
  };
  for (Function *function : make_first_range(depths)) {
    rewrite(*function, function->arg_size());
    if (Function *clone = clones.lookup(function))
      rewrite(*clone, function->arg_size());
  }
  return {};
}
