// Translates types, values, control flow and the entry point.

#include "Backends/SPIRV/Translator.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;
using enum spv::Op;

bool Translator::isLegalType(Type *type) const {
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    return is_contained({2U, 4U}, vector->getNumElements()) &&
           kernel.isNative(vector->getElementType());
  return type->isVoidTy() || type->isLabelTy() || kernel.isNative(type);
}

unsigned Translator::getWidth(Type *type) const {
  if (type->isPointerTy())
    return kernel.findArray(type->getPointerAddressSpace()) ? 32 : 64;
  return type->getScalarSizeInBits();
}

Id Translator::getType(Type *type) {
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    return writer.getType(OpTypeVector, {getType(vector->getElementType()),
                                         vector->getNumElements()});
  unsigned width = getWidth(type);
  if (width == 1)
    return writer.getType(OpTypeBool);
  if (type->isFloatingPointTy()) {
    floatWidths.insert(width);
    if (width != 32)
      writer.require(width == 16 ? spv::Capability::Float16
                                 : spv::Capability::Float64);
    return writer.getType(OpTypeFloat, {width});
  }
  if (width < 32)
    writer.require(width == 8 ? spv::Capability::Int8 : spv::Capability::Int16);
  return writer.getInteger(width);
}

Id Translator::getNumber(Type *type, uint64_t bits) {
  unsigned width = getWidth(type);
  if (width == 1)
    return writer.getConstant(bits ? OpConstantTrue : OpConstantFalse,
                              getType(type));
  bits &= maskTrailingOnes<uint64_t>(width);
  Words words = {Lo_32(bits)};
  if (width == 64)
    words.emplace_back(Hi_32(bits));
  return writer.getConstant(OpConstant, getType(type), words);
}

std::optional<uint64_t> Translator::evaluate(Constant *constant) const {
  const DataLayout &layout = kernel.function.getDataLayout();
  Type *type = constant->getType();
  if (isa<UndefValue>(constant))
    return 0;
  constant = ConstantFoldConstant(constant, layout);
  auto *bits = dyn_cast_or_null<ConstantInt>(ConstantFoldCastOperand(
      type->isPointerTy() ? Instruction::PtrToInt : Instruction::BitCast,
      constant,
      Type::getIntNTy(type->getContext(), layout.getTypeSizeInBits(type)),
      layout));
  return bits ? std::optional(bits->getZExtValue()) : std::nullopt;
}

Id Translator::getConstant(Constant *constant) {
  auto *vector = dyn_cast<FixedVectorType>(constant->getType());
  if (!vector) {
    std::optional<uint64_t> bits = evaluate(constant);
    return bits ? getNumber(constant->getType(), *bits) : 0;
  }
  Words elements;
  for (unsigned i : seq(vector->getNumElements()))
    elements.emplace_back(getConstant(constant->getAggregateElement(i)));
  return writer.getConstant(OpConstantComposite, getType(vector), elements);
}

Id Translator::getValue(Value *value) {
  if (auto *constant = dyn_cast<Constant>(value))
    return getConstant(constant);
  // Blocks and phi operands may be forward references.
  Id &id = ids[value];
  return id = id ? id : writer.createId();
}

Id Translator::emit(spv::Op op, Id type, ArrayRef<Word> operands) {
  Words words = {type, writer.createId()};
  append_range(words, operands);
  emitVoid(op, words);
  return words[1].value;
}

void Translator::emitVoid(spv::Op op, ArrayRef<Word> operands) {
  writer.add(Section::Functions, op, operands);
}

Id Translator::emitLike(spv::Op op, Instruction &instruction) {
  Words operands;
  for (Value *operand : instruction.operand_values())
    operands.emplace_back(getValue(operand));
  return emit(op, instruction.getType(), operands);
}

Id Translator::translateBranch(BranchInst &branch) {
  Construct construct = kernel.constructs.lookup(branch.getParent());
  if (construct.latch)
    emitVoid(OpLoopMerge, {getValue(construct.merge), getValue(construct.latch),
                           spv::LoopControlMask::MaskNone});
  else if (construct.merge)
    emitVoid(OpSelectionMerge,
             {getValue(construct.merge), spv::SelectionControlMask::MaskNone});
  if (branch.isUnconditional())
    emitVoid(OpBranch, {getValue(branch.getSuccessor(0))});
  else
    emitVoid(OpBranchConditional,
             {getValue(branch.getCondition()), getValue(branch.getSuccessor(0)),
              getValue(branch.getSuccessor(1))});
  return done;
}

Id Translator::dispatch(Instruction &instruction) {
  Type *type = instruction.getType();
  auto operand = [&](unsigned i) {
    return getValue(instruction.getOperand(i));
  };
  auto literal = [&](unsigned i) {
    return cast<ConstantInt>(instruction.getOperand(i))->getZExtValue();
  };
  if (auto *binary = dyn_cast<BinaryOperator>(&instruction))
    return translateBinary(*binary);
  if (auto *comparison = dyn_cast<CmpInst>(&instruction))
    return translateComparison(*comparison);
  if (auto *cast = dyn_cast<CastInst>(&instruction))
    return translateCast(*cast);
  if (auto *call = dyn_cast<CallInst>(&instruction))
    return isa<IntrinsicInst>(call) ? translateIntrinsic(*call)
                                    : translateHook(*call);
  if (instruction.isAtomic())
    return translateAtomic(instruction);

  switch (instruction.getOpcode()) {
  case Instruction::Load:
  case Instruction::Store:
    return translateAccess(instruction);
  case Instruction::FNeg:
    return addNoContraction(emitLike(OpFNegate, instruction), instruction);
  case Instruction::Select:
    return emitLike(OpSelect, instruction);
  // A `cmpxchg` is represented by its old value, the only member extracted.
  case Instruction::ExtractValue:
  case Instruction::Freeze:
    return operand(0);
  case Instruction::ExtractElement:
    return emit(OpCompositeExtract, type, {operand(0), literal(1)});
  case Instruction::InsertElement:
    return emit(OpCompositeInsert, type, {operand(1), operand(0), literal(2)});
  case Instruction::PHI: {
    auto &phi = cast<PHINode>(instruction);
    Words words = {getType(type), getValue(&phi)};
    for (auto [value, from] : zip(phi.incoming_values(), phi.blocks()))
      words.append({getValue(value), getValue(from)});
    emitVoid(OpPhi, words);
    return done;
  }
  case Instruction::Br:
    return translateBranch(cast<BranchInst>(instruction));
  case Instruction::Ret:
    emitVoid(OpReturn, {});
    return done;
  default:
    return 0;
  }
}

Status Translator::translate(Instruction &instruction) {
  SmallVector<Value *> values(instruction.operand_values());
  if (isa<CallInst>(instruction))
    values.pop_back();
  values.push_back(&instruction);
  for (Value *value : values) {
    if (!isLegalType(value->getType()) && !isa<AtomicCmpXchgInst>(value)) {
      std::string what = "the type ";
      raw_string_ostream(what) << *value->getType();
      return kernel.refuse(instruction, what);
    }
    if (isa<Constant>(value) && !getValue(value))
      return kernel.refuse(instruction, "the address of a function");
  }

  Id result = dispatch(instruction);
  if (!result) {
    StringRef callee = getCalleeName(&instruction);
    return kernel.refuse(
        instruction,
        "'" + (callee.empty() ? instruction.getOpcodeName() : callee) + "'");
  }
  if (result == done)
    return {};
  if (auto [named, isNew] = ids.try_emplace(&instruction, result); !isNew)
    emitVoid(OpCopyObject,
             {getType(instruction.getType()), named->second, result});
  return {};
}

void Translator::addEntryPoint(Id function) {
  Words entry = encodeString(kernel.info.symbol,
                             {spv::ExecutionModel::GLCompute, function});
  append_range(entry, interface);
  writer.add(Section::EntryPoints, OpEntryPoint, entry);

  auto askFor = [&](const char *control, spv::Capability capability,
                    spv::ExecutionMode mode) {
    for (unsigned width : floatWidths) {
      if (!kernel.hasFloatControl(control, width))
        continue;
      writer.require(capability);
      writer.add(Section::ExecutionModes, OpExecutionMode,
                 {function, mode, width});
    }
  };
  askFor(feature::denormPreserve, spv::Capability::DenormPreserve,
         spv::ExecutionMode::DenormPreserve);
  askFor(feature::signedZeroInfNanPreserve,
         spv::Capability::SignedZeroInfNanPreserve,
         spv::ExecutionMode::SignedZeroInfNanPreserve);
  askFor(feature::roundingModeRte, spv::Capability::RoundingModeRTE,
         spv::ExecutionMode::RoundingModeRTE);
}

static bool mayWriteBeforeBarrier(const Kernel &kernel) {
  df_iterator_default_set<BasicBlock *> seen;
  auto writesToBuffer = [&](Instruction &instruction) {
    return !isa<CallInst>(instruction) && instruction.mayWriteToMemory() &&
           any_of(instruction.operand_values(), [&](Value *operand) {
             Type *type = operand->getType();
             return type->isPointerTy() &&
                    !kernel.findArray(type->getPointerAddressSpace());
           });
  };
  for (CallInst *barrier : findCalls(kernel.function, hook::barrier)) {
    BasicBlock *own = barrier->getParent();
    if (std::any_of(own->begin(), barrier->getIterator(), writesToBuffer))
      return true;
    for (BasicBlock *from : predecessors(own))
      for (BasicBlock *block : inverse_depth_first_ext(from, seen))
        if (any_of(*block, writesToBuffer))
          return true;
  }
  return false;
}

Status Translator::run() {
  writesBeforeBarrier = mayWriteBeforeBarrier(kernel);
  hasFence = any_of(instructions(kernel.function), IsaPred<FenceInst>);
  Id nothing = writer.getType(OpTypeVoid);
  Id function = emit(OpFunction, nothing,
                     {spv::FunctionControlMask::MaskNone,
                      writer.getType(OpTypeFunction, {nothing})});
  for (BasicBlock &block : kernel.function) {
    emitVoid(OpLabel, {getValue(&block)});
    if (block.isEntryBlock())
      declareArrays();
    for (Instruction &instruction : block)
      GPURUNNER_TRY(translate(instruction));
  }
  emitVoid(OpFunctionEnd, {});
  addEntryPoint(function);
  return {};
}
