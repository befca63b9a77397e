// Turns a large function into a state machine over parts of bounded size, since
// much of LLVM is superlinear in the size of a function. A part is a function
// that is entered at one of several blocks, and returns the number of the entry
// to go on with. Values that outlive a call of a part are kept in a frame.

#include "Backends/CPU/BlockOrder.h"
#include "Backends/CPU/ThreadCode.h"
#include "IR/Outlined.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::cpu;

/// A part ends after `partSize` instructions, but not within a loop of at most
/// `maxWholeLoop`.
static constexpr size_t partSize = 1024, maxWholeLoop = 2048;

/// A part returns twice the next entry's number, plus one if the thread is to
/// suspend first. Nothing leads back to the first entry, so 0 means the end.
static unsigned encode(size_t entry, bool suspends) {
  return 2 * entry + suspends;
}

namespace {
class Splitter : IRBuilder<> {
public:
  explicit Splitter(Function &function)
      : IRBuilder(function.getContext()), function(function) {}

  SmallVector<Function *> run();

private:
  Function *createPart();
  void distributeBlocks();
  size_t addEntry(BasicBlock *from, BasicBlock *to);
  void connectBlocks(Function &part);
  void connectValues(Function &part);
  Value *getAddress(Instruction *value);
  void buildDriver();

  Value *getFrame(Function *part) { return part->getArg(function.arg_size()); }

  Function &function;
  SmallVector<Function *> parts;
  /// The blocks that a suspension ends.
  SmallPtrSet<BasicBlock *, 16> suspending;
  /// For each entry, its part.
  SmallVector<Constant *> entries;
  /// Keyed by edge. A target without phis has one entry for all its edges.
  DenseMap<std::pair<BasicBlock *, BasicBlock *>, size_t> entryNumbers;
  MapVector<Instruction *, uint64_t> offsets;
  uint64_t frameBytes = 0;
  Align frameAlignment;
};
} // namespace

/// A part takes the function's arguments, the frame and an entry's number. The
/// frame may hold pointers that are based on arguments, so none is `noalias`.
Function *Splitter::createPart() {
  SmallVector<Type *> parameters(function.getFunctionType()->params());
  parameters.append({getPtrTy(), getInt32Ty()});
  Function *part =
      Function::Create(FunctionType::get(getInt32Ty(), parameters, false),
                       GlobalValue::InternalLinkage,
                       function.getName() + partSuffix, function.getParent());
  part->addFnAttrs(AttrBuilder(Context, function.getAttributes().getFnAttrs()));
  if (DISubprogram *scope = function.getSubprogram())
    part->setSubprogram(MDNode::replaceWithDistinct(scope->clone()));
  BasicBlock *start = BasicBlock::Create(Context, "", part);
  BasicBlock *never = BasicBlock::Create(Context, "", part);
  IRBuilder<>(never).CreateUnreachable();
  IRBuilder<>(start).CreateSwitch(part->getArg(parameters.size() - 1), never);
  return parts.emplace_back(part);
}

void Splitter::distributeBlocks() {
  SmallVector<CallInst *> suspensions = findCalls(function, hook::suspend);
  for (CallInst *call : reverse(suspensions))
    call->getParent()->splitBasicBlock(call->getNextNode());
  splitLongBlocks(function, partSize / 4);
  for (CallInst *call : suspensions) {
    suspending.insert(call->getParent());
    call->eraseFromParent();
  }

  BlockOrder order(function);
  Function *part = nullptr;
  size_t size = 0;
  for (BasicBlock *block : order) {
    part = part ? part : createPart();
    part->splice(part->end(), &function, block->getIterator());
    size += block->size();
    if (size >= partSize && !order.isInLoopOfAtMost(block, maxWholeLoop)) {
      part = nullptr;
      size = 0;
    }
  }
}

/// Lets the part of `to` be entered as if by the edge from `from`.
size_t Splitter::addEntry(BasicBlock *from, BasicBlock *to) {
  auto [known, isNew] = entryNumbers.try_emplace(
      {to->phis().empty() ? nullptr : from, to}, entries.size());
  if (!isNew)
    return known->second;
  Function *part = to->getParent();
  BasicBlock *landing = BasicBlock::Create(Context, "", part, to);
  BranchInst::Create(to, landing);
  for (PHINode &phi : to->phis()) {
    // A switch may have several edges to one block.
    phi.addIncoming(phi.getIncomingValueForBlock(from), landing);
    phi.removeIncomingValueIf(
        [&](unsigned i) { return phi.getIncomingBlock(i) == from; });
  }
  cast<SwitchInst>(part->front().getTerminator())
      ->addCase(getInt32(entries.size()), landing);
  entries.push_back(part);
  return known->second;
}

/// Turns each edge that leaves `part` or suspends into a return.
void Splitter::connectBlocks(Function &part) {
  for (BasicBlock *block : to_vector(make_pointer_range(part))) {
    Instruction *terminator = block->getTerminator();
    if (isa<ReturnInst>(terminator)) {
      SetInsertPoint(terminator);
      CreateRet(getInt32(0));
      terminator->eraseFromParent();
      continue;
    }
    bool suspends = suspending.contains(block);
    for (BasicBlock *next :
         SmallSetVector<BasicBlock *, 2>(from_range, successors(block))) {
      if (next->getParent() == &part && !suspends)
        continue;
      BasicBlock *leave =
          BasicBlock::Create(Context, "", &part, block->getNextNode());
      IRBuilder<>(leave).CreateRet(
          getInt32(encode(addEntry(block, next), suspends)));
      terminator->replaceSuccessorWith(next, leave);
    }
  }
}

/// The place in the frame for `value`, or for the memory of an alloca.
Value *Splitter::getAddress(Instruction *value) {
  auto [offset, isNew] = offsets.try_emplace(value);
  if (isNew) {
    const DataLayout &layout = function.getDataLayout();
    auto *variable = dyn_cast<AllocaInst>(value);
    Align alignment = variable ? variable->getAlign()
                               : layout.getABITypeAlign(value->getType());
    frameAlignment = std::max(frameAlignment, alignment);
    offset->second = alignTo(frameBytes, alignment);
    frameBytes =
        offset->second + (variable ? *variable->getAllocationSize(layout)
                                   : layout.getTypeAllocSize(value->getType()));
  }
  return createField(*this, getFrame(GetInsertBlock()->getParent()),
                     offset->second);
}

/// Reloads each operand that its definition no longer dominates.
void Splitter::connectValues(Function &part) {
  DominatorTree dominators(part);
  LoopInfo loops(dominators);
  SmallVector<std::tuple<Use *, Instruction *, Instruction *>> broken;
  for (Instruction &user : instructions(part)) {
    for (Use &use : user.operands()) {
      if (auto *argument = dyn_cast<Argument>(use);
          argument && argument->getParent() == &function)
        use = part.getArg(argument->getArgNo());
      auto *value = dyn_cast<Instruction>(use);
      if (!value || (value->getFunction() == &part && !isa<AllocaInst>(value) &&
                     dominators.dominates(value, use)))
        continue;
      auto *phi = dyn_cast<PHINode>(&user);
      Instruction *place =
          phi ? phi->getIncomingBlock(use)->getTerminator() : &user;
      // The vectoriser must see that the value is invariant.
      for (Loop *loop = loops.getLoopFor(place->getParent());
           loop && !loop->contains(value) && loop->getLoopPredecessor();
           loop = loop->getParentLoop())
        place = loop->getLoopPredecessor()->getTerminator();
      broken.emplace_back(&use, value, place);
    }
  }
  for (auto [use, value, place] : broken) {
    SetInsertPoint(place);
    Value *address = getAddress(value);
    Value *reloaded = isa<AllocaInst>(value)
                          ? address
                          : CreateLoad(value->getType(), address);
    // A phi has one value for all the edges from a block.
    if (auto *phi = dyn_cast<PHINode>(use->getUser()))
      phi->setIncomingValueForBlock(phi->getIncomingBlock(*use), reloaded);
    else
      use->set(reloaded);
  }
}

void Splitter::buildDriver() {
  auto *type = ArrayType::get(getPtrTy(), entries.size());
  auto *table = new GlobalVariable(
      *function.getParent(), type, /*isConstant=*/true,
      GlobalValue::InternalLinkage, ConstantArray::get(type, entries),
      function.getName() + ".parts");
  auto addBlock = [&] { return BasicBlock::Create(Context, "", &function); };
  BasicBlock *start = addBlock(), *step = addBlock(), *end = addBlock();
  SetInsertPoint(start);
  SetCurrentDebugLocation({});
  AllocaInst *frame = CreateAlloca(ArrayType::get(getInt8Ty(), frameBytes));
  frame->setAlignment(frameAlignment);
  CreateBr(step);

  SetInsertPoint(step);
  PHINode *state = CreatePHI(getInt32Ty(), 3);
  state->addIncoming(getInt32(0), start);
  Value *entry = CreateLShr(state, 1);
  SmallVector<Value *> arguments(make_pointer_range(function.args()));
  arguments.append({frame, entry});
  Value *next = CreateCall(
      parts.front()->getFunctionType(),
      CreateLoad(getPtrTy(), CreateGEP(getPtrTy(), table, entry)), arguments);
  if (!suspending.empty()) {
    BasicBlock *suspend = addBlock(), *rest = addBlock();
    CreateCondBr(CreateTrunc(next, getInt1Ty()), suspend, rest);
    SetInsertPoint(suspend);
    createCall(*this, hook::suspend, getVoidTy());
    CreateBr(rest);
    SetInsertPoint(rest);
  }
  state->addIncoming(next, GetInsertBlock());
  CreateCondBr(CreateIsNull(next), end, step);
  SetInsertPoint(end);
  CreateRetVoid();
}

/// Makes the locations in `part` refer to its own subprogram.
static void adoptLocations(Function &part) {
  DISubprogram *scope = part.getSubprogram();
  if (!scope)
    return;
  DenseMap<const MDNode *, MDNode *> cache;
  auto adopt = [&](Metadata *node) -> Metadata * {
    auto *location = dyn_cast<DILocation>(node);
    return location ? DebugLoc::replaceInlinedAtSubprogram(
                          location, *scope, part.getContext(), cache)
                          .get()
                    : node;
  };
  for (Instruction &instruction : instructions(part)) {
    if (DILocation *location = instruction.getDebugLoc())
      instruction.setDebugLoc(cast<DILocation>(adopt(location)));
    updateLoopMetadataDebugLocations(instruction, adopt);
  }
}

SmallVector<Function *> Splitter::run() {
  removeUnreachableBlocks(function);
  SmallVector<AllocaInst *> variables = collectAll<AllocaInst>(function);
  BasicBlock *first = &function.getEntryBlock();
  distributeBlocks();
  addEntry(nullptr, first);
  for (Function *part : parts)
    connectBlocks(*part);
  for (Function *part : parts)
    connectValues(*part);
  for (Instruction *value : make_first_range(offsets)) {
    if (isa<AllocaInst>(value))
      continue;
    SetInsertPoint(*value->getInsertionPointAfterDef());
    CreateStore(value, getAddress(value));
  }
  for (AllocaInst *variable : variables)
    variable->eraseFromParent();
  for (Function *part : parts)
    adoptLocations(*part);
  buildDriver();
  return parts;
}

SmallVector<Function *> cpu::splitIntoParts(Function &function) {
  return Splitter(function).run();
}
