// That buffers do not overlap is said of each access, with scopes. A `noalias`
// parameter would say too that no other thread writes the buffer, and LLVM
// would move its loads across barriers.

#include "LLVMTransforms/FastVersions.h"
#include "IR/Primitives.h"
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

/// Takes pointers out of the descriptors that lowering has wrapped them in.
static void unpackDescriptors(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    if (!isa<ExtractValueInst>(instruction))
      continue;
    if (Value *field =
            simplifyInstruction(&instruction, kernel.getDataLayout())) {
      instruction.replaceAllUsesWith(field);
      instruction.eraseFromParent();
    }
  }
}

/// Whether `instruction` may take data from other work while the kernel runs.
static bool synchronizes(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  StringRef name = call ? call->getCalledOperand()->getName() : "";
  return isa<FenceInst>(instruction) || instruction.isVolatile() ||
         (instruction.isAtomic() && !instruction.use_empty()) ||
         name.contains("membar") || name.contains("fence") ||
         name.contains("atomic");
}

/// Whether `type` has a pointer that may lead into a buffer.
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

/// Whether `instruction` may reach memory by an address that is not derived
/// from a parameter, an allocation or a global. That may be any buffer's.
static bool forgesPointer(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  if (!call)
    return isa<IntToPtrInst, LoadInst, AtomicRMWInst, AtomicCmpXchgInst,
               VAArgInst>(instruction) &&
           holdsPointer(instruction.getType());
  Function *callee = call->getCalledFunction();
  if (!callee || !callee->isDeclaration())
    return !callee;
  // The primitives that a backend defines keep to their own memory.
  if (callee->getName().starts_with("__gpurunner_"))
    return false;
  bool isOpaque = !call->onlyReadsMemory() &&
                  !call->onlyAccessesInaccessibleMemOrArgMem() &&
                  any_of(callee->getFunctionType()->params(), mayHoldAddress);
  return isOpaque || holdsPointer(call->getType());
}

/// Whether the buffers that the kernel only reads stay as they are.
static bool keepsInputs(Function &kernel) {
  return none_of(findReachable(kernel), [&](Constant *reached) {
    auto *function = dyn_cast<Function>(reached);
    return function && any_of(instructions(function), [](Instruction &one) {
             return synchronizes(one) || forgesPointer(one);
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

  bool areInputsConstant = keepsInputs(kernel);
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
                                      const LaunchFacts &facts) {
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
  ValueToValueMapTy mapping;
  Function *fast = CloneFunction(&kernel, mapping);
  fast->setName(kernel.getName() + "_fast");
  assumeGuard(*fast, facts.roles);
  return fast;
}
