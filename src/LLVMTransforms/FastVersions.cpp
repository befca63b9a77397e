// Kernel versioning on alignment, index ranges and aliasing. Disjoint buffers
// become alias scopes on each access: a `noalias` parameter would also rule out
// writes by other threads, and let LLVM move loads across barriers.

#include "LLVMTransforms/FastVersions.h"
#include "IR/Conventions.h"
#include "LLVMTransforms/KernelModule.h"
#include "core/FastGuard.h"

#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace gpurunner;
using Role = LaunchFacts::Role;

/// Folds `extractvalue` of memref descriptors, to expose the pointer arguments.
static void unpackDescriptors(Function &kernel) {
  for (Instruction *extract : collectAll<ExtractValueInst>(kernel))
    if (Value *field = simplifyInstruction(extract, kernel.getDataLayout()))
      replaceWith(extract, field);
}

/// Whether `instruction` may synchronize with concurrent writers of memory.
static bool synchronizes(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  StringRef name = call ? call->getCalledOperand()->getName() : "";
  return isa<FenceInst>(instruction) || instruction.isVolatile() ||
         (instruction.isAtomic() && !instruction.use_empty()) ||
         name.contains("membar") || name.contains("fence") ||
         name.contains("atomic");
}

/// Whether `type` contains a pointer that may point into a buffer.
static bool holdsPointer(Type *type) {
  return type->isPointerTy()
             ? type->getPointerAddressSpace() != workgroupAddressSpace
             : any_of(type->subtypes(), holdsPointer);
}

static bool mayHoldAddress(Type *type) {
  return type->isIntegerTy()
             ? type->getIntegerBitWidth() >= 64
             : type->isPointerTy() || any_of(type->subtypes(), mayHoldAddress);
}

/// Whether `instruction` may produce or use a pointer of unknown provenance:
/// one not based on a parameter, alloca or global, which may alias any buffer.
static bool mayUseUnknownPointer(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  if (!call)
    return isa<IntToPtrInst, LoadInst, AtomicRMWInst, AtomicCmpXchgInst,
               VAArgInst>(instruction) &&
           holdsPointer(instruction.getType());
  Function *callee = call->getCalledFunction();
  if (!callee || !callee->isDeclaration())
    return !callee;
  // A backend's primitives access no buffer.
  if (callee->getName().starts_with("__gpurunner_"))
    return false;
  bool isOpaque = !call->onlyReadsMemory() &&
                  !call->onlyAccessesInaccessibleMemOrArgMem() &&
                  any_of(callee->getFunctionType()->params(), mayHoldAddress);
  return isOpaque || holdsPointer(call->getType());
}

/// Whether loads from the kernel's read-only buffers can be `!invariant.load`.
static bool hasInvariantInputs(Function &kernel) {
  return none_of(findReachable(kernel), [&](Constant *reached) {
    auto *function = dyn_cast<Function>(reached);
    return function && any_of(instructions(function), [](Instruction &one) {
             return synchronizes(one) || mayUseUnknownPointer(one);
           });
  });
}

/// The address that `instruction` loads from or stores to, or null.
static Value *getAccessedPointer(Instruction &instruction) {
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return update->getPointerOperand();
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
    Intrinsic::ID id = call->getIntrinsicID();
    bool isStore = id == Intrinsic::masked_store;
    return isStore || id == Intrinsic::masked_load
               ? call->getArgOperand(isStore)
               : nullptr;
  }
  return getLoadStorePointerOperand(&instruction);
}

static void assumeNoOverlap(Function &kernel, ArrayRef<Role> roles) {
  LLVMContext &context = kernel.getContext();
  MDBuilder builder(context);
  MDNode *domain = builder.createAnonymousAliasScopeDomain();
  MapVector<const Value *, Metadata *> scopes;
  for (auto [argument, role] : zip_equal(kernel.args(), roles))
    if (role == Role::ReadPointer || role == Role::WrittenPointer)
      scopes[&argument] = builder.createAnonymousAliasScope(domain);

  bool areInputsConstant = hasInvariantInputs(kernel);
  for (Instruction &instruction : instructions(kernel)) {
    Value *pointer = getAccessedPointer(instruction);
    if (!pointer)
      continue;
    const Value *object = getUnderlyingObjectAggressive(pointer);
    Metadata *own = scopes.lookup(object);
    if (!own &&
        object->getType()->getPointerAddressSpace() != workgroupAddressSpace)
      continue;
    SmallVector<Metadata *> others(make_second_range(scopes));
    erase(others, own);
    instruction.setMetadata(LLVMContext::MD_noalias,
                            MDNode::get(context, others));
    if (!own)
      continue;
    instruction.setMetadata(LLVMContext::MD_alias_scope,
                            MDNode::get(context, own));
    if (areInputsConstant && isa<LoadInst>(instruction) &&
        roles[cast<Argument>(object)->getArgNo()] == Role::ReadPointer)
      instruction.setMetadata(LLVMContext::MD_invariant_load,
                              MDNode::get(context, {}));
  }
}

static void assumeGuard(Function &kernel, ArrayRef<Role> roles) {
  LLVMContext &context = kernel.getContext();
  for (auto [argument, role] : zip_equal(kernel.args(), roles)) {
    if (role == Role::Extent)
      argument.addAttr(Attribute::get(
          context, Attribute::Range,
          ConstantRange(APInt(64, 0), APInt(64, FastGuard::maxExtent + 1))));
    else if (role != Role::Other)
      argument.addAttr(
          Attribute::getWithAlignment(context, Align(FastGuard::alignment)));
  }
  assumeNoOverlap(kernel, roles);
}

Function *gpurunner::applyLaunchFacts(Function &kernel,
                                      const LaunchFacts &facts,
                                      bool wantsGuard) {
  if (facts.roles.size() != kernel.arg_size())
    return nullptr;
  for (auto [position, value] : facts.constants) {
    Argument *argument = kernel.getArg(position);
    argument->replaceAllUsesWith(
        ConstantInt::getSigned(argument->getType(), value));
  }
  if (!is_contained(facts.roles, Role::Extent))
    return nullptr;
  unpackDescriptors(kernel);
  if (facts.isProved) {
    assumeGuard(kernel, facts.roles);
    return nullptr;
  }
  if (facts.versions == LaunchFacts::Versions::General || !wantsGuard)
    return nullptr;
  ValueToValueMapTy mapping;
  Function *fast = facts.versions == LaunchFacts::Versions::Fast
                       ? &kernel
                       : CloneFunction(&kernel, mapping);
  fast->setName(kernel.getName() + "_fast");
  assumeGuard(*fast, facts.roles);
  return fast;
}
