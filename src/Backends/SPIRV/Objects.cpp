// Traces pointers to their underlying objects, lays the objects out in arrays,
// and turns pointer arithmetic into index arithmetic.

#include "Backends/SPIRV/Objects.h"
#include "IR/Conventions.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::vulkan;

/// The high 32 bits of a synthetic address are this plus its address space.
static constexpr uint32_t syntheticBase = 0x7f000000;

Access::Access(Instruction *instruction) : instruction(instruction) {
  if (auto *update = dyn_cast<AtomicRMWInst>(instruction)) {
    pointer = update->getPointerOperand();
    type = update->getType();
    alignment = update->getAlign();
  } else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(instruction)) {
    pointer = swap->getPointerOperand();
    type = swap->getNewValOperand()->getType();
    alignment = swap->getAlign();
  } else {
    pointer = getLoadStorePointerOperand(instruction);
    type = getLoadStoreType(instruction);
    alignment = getLoadStoreAlignment(instruction);
  }
  bytes = instruction->getDataLayout().getTypeStoreSize(type);
}

unsigned Access::getPieceBytes() const {
  if (instruction->isAtomic())
    return bytes;
  uint64_t widest =
      type->getScalarSizeInBits() > 32 || type->isPointerTy() ? 8 : 4;
  return MinAlign(MinAlign(bytes, alignment.value()), widest);
}

static bool isLaunch(const Value *object) {
  return isa<GlobalVariable>(object) && object->getName() == hook::launch;
}

static bool isDynamicMemory(const Value *object) {
  const auto *global = dyn_cast<GlobalVariable>(object);
  return global && global->isDeclaration() && !isLaunch(global);
}

void Objects::findObjects() {
  SmallVector<Constant *> globals;
  for (GlobalVariable &global : kernel.getModule().globals())
    if (global.getAddressSpace() == workgroupAddressSpace || isLaunch(&global))
      globals.push_back(&global);
  convertUsersOfConstantsToInstructions(globals, &kernel.function);
  for (Instruction &instruction : instructions(kernel.function)) {
    if (isa<AllocaInst>(instruction))
      places[&instruction].kind = Array::Kind::Private;
    for (Value *operand : instruction.operand_values())
      if (isa<GlobalVariable>(operand) && is_contained(globals, operand))
        places[operand].kind =
            isLaunch(operand) ? Array::Kind::Launch : Array::Kind::Workgroup;
  }

  // Vectors of pointers are only ever built to be stored.
  for (Instruction *user :
       collectAll<PtrToIntInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst,
                  InsertElementInst>(kernel.function))
    for (Use &operand : user->operands())
      if (operand->getType()->isPointerTy() &&
          operand.getOperandNo() !=
              (isa<StoreInst, PtrToIntInst>(user) ? 1U : 0U))
        escaped.insert_range(findOrigins(operand).objects);
}

Objects::Origins Objects::findOrigins(Value *pointer) const {
  Origins origins;
  SmallSetVector<Value *, 8> sources;
  sources.insert(pointer);
  for (size_t i = 0; i < sources.size(); ++i) {
    Value *source = sources[i];
    if (places.contains(source)) {
      origins.objects.insert(source);
    } else if (isa<GetElementPtrInst, AddrSpaceCastInst, FreezeInst, PHINode,
                   SelectInst>(source)) {
      for (Value *operand : cast<User>(source)->operand_values())
        if (operand->getType()->isPointerTy())
          sources.insert(operand);
    } else if (!isa<ConstantData>(source)) {
      origins.mayBeDevice = true;
      auto *load = dyn_cast<LoadInst>(source);
      if (!load || !isLaunch(getUnderlyingObject(load->getPointerOperand())))
        origins.objects.insert_range(escaped);
    }
  }
  return origins;
}

/// Makes one array of `objects`.
void Objects::layOut(ArrayRef<Value *> objects) {
  const DataLayout &layout = kernel.function.getDataLayout();
  unsigned space = Array::firstAddressSpace + kernel.arrays.size();
  Array &array = kernel.arrays.emplace_back();
  // The optimiser may already have relied on each object's alignment.
  auto padFor = [&](Value *object) {
    return array.bytes =
               alignTo(array.bytes,
                       std::max(Align(8), object->getPointerAlignment(layout)));
  };
  for (Value *object : objects) {
    array.kind = places[object].kind;
    places[object].space = space;
    if (isDynamicMemory(object)) {
      array.isDynamic = true;
      continue;
    }
    places[object].offset = padFor(object);
    if (auto *variable = dyn_cast<AllocaInst>(object))
      array.bytes += *variable->getAllocationSize(layout);
    else if (isLaunch(object))
      array.bytes += kernel.launchBytes;
    else
      array.bytes +=
          layout.getTypeAllocSize(cast<GlobalVariable>(object)->getValueType());
  }
  auto dynamicNames = make_filter_range(objects, isDynamicMemory);
  for_each(dynamicNames, padFor);
  for (Value *name : dynamicNames)
    places[name].offset = array.bytes;
}

/// Sizes each array's elements for its narrowest access, since wider accesses
/// are cheap to split. Atomics override that: they cannot span elements.
void Objects::chooseElements() {
  for (auto [i, array] : enumerate(kernel.arrays)) {
    unsigned widestAtomic = 0;
    for (const Access &access : accesses) {
      if (!is_contained(access.spaces, Array::firstAddressSpace + i))
        continue;
      array.elementBytes = std::min(array.elementBytes, access.getPieceBytes());
      if (access.instruction->isAtomic())
        widestAtomic =
            std::max<unsigned>({widestAtomic, 4, access.getPieceBytes()});
    }
    if (widestAtomic)
      array.elementBytes = widestAtomic;
    if (array.kind == Array::Kind::Launch ||
        !kernel.isNative(Type::getIntNTy(kernel.function.getContext(),
                                         8 * array.elementBytes)))
      array.elementBytes = 4;
  }
}

Objects::Objects(Kernel &kernel) : kernel(kernel) {
  findObjects();
  EquivalenceClasses<Value *> groups;
  auto group = [&](auto &&objects) {
    std::array<Value *, 3> firstOfKind{};
    for (Value *object : objects) {
      Value *&first = firstOfKind[size_t(places[object].kind)];
      first = first ? first : object;
      groups.unionSets(first, object);
    }
  };
  // All declarations of dynamic workgroup memory alias.
  group(make_filter_range(make_first_range(places), isDynamicMemory));
  SmallVector<Origins> origins;
  for (Instruction *instruction :
       collectAll<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(
           kernel.function)) {
    Value *pointer = accesses.emplace_back(instruction).pointer;
    group(origins.emplace_back(findOrigins(pointer)).objects);
  }
  for (auto &[object, place] : places) {
    groups.insert(object);
    if (!place.space)
      layOut(to_vector(groups.members(object)));
  }

  for (auto [access, reached] : zip_equal(accesses, origins)) {
    for (Value *object : reached.objects)
      if (!is_contained(access.spaces, places[object].space))
        access.spaces.push_back(places[object].space);
    if (reached.mayBeDevice || access.spaces.empty())
      access.spaces.push_back(globalAddressSpace);
  }
  chooseElements();
}

Position Objects::locateAfter(GetElementPtrInst *step, unsigned elementBytes) {
  Position position = locate(step->getPointerOperand(), elementBytes);
  const DataLayout &layout = step->getDataLayout();
  IRBuilder<InstSimplifyFolder> builder(step->getContext(),
                                        InstSimplifyFolder(layout));
  builder.SetInsertPoint(step);
  auto add = [&](Value *index, int64_t scale) {
    bool isWhole = scale % int64_t(elementBytes) == 0;
    Value *&sum = isWhole ? position.elements : position.bytes;
    Value *term = builder.CreateMul(
        builder.CreateSExtOrTrunc(index, builder.getInt32Ty()),
        builder.getInt32(isWhole ? scale / int64_t(elementBytes) : scale));
    sum = builder.CreateAdd(sum, term);
  };
  unsigned width = layout.getIndexTypeSizeInBits(step->getType());
  SmallMapVector<Value *, APInt, 4> scales;
  APInt constant(width, 0);
  step->collectOffset(layout, width, scales, constant);
  for (auto &[index, scale] : scales)
    add(index, scale.getSExtValue());
  add(builder.getInt32(1), constant.getSExtValue());
  return position;
}

Position Objects::locate(Value *pointer, unsigned elementBytes) {
  std::pair key(pointer, elementBytes);
  if (auto found = positions.find(key); found != positions.end())
    return found->second;
  IRBuilder<> builder(pointer->getContext());
  Value *zero = builder.getInt32(0);
  if (auto *found = places.find(pointer); found != places.end())
    return {builder.getInt32(found->second.offset / elementBytes), zero};
  auto *source = dyn_cast<Instruction>(pointer);
  if (!source)
    return {zero, zero};

  builder.SetInsertPoint(source);
  Position position{};
  if (auto *step = dyn_cast<GetElementPtrInst>(source)) {
    position = locateAfter(step, elementBytes);
  } else if (isa<AddrSpaceCastInst, FreezeInst>(source)) {
    position = locate(source->getOperand(0), elementBytes);
  } else if (auto *choice = dyn_cast<SelectInst>(source)) {
    Position left = locate(choice->getTrueValue(), elementBytes);
    Position right = locate(choice->getFalseValue(), elementBytes);
    Value *condition = choice->getCondition();
    position = {builder.CreateSelect(condition, left.elements, right.elements),
                builder.CreateSelect(condition, left.bytes, right.bytes)};
  } else if (auto *phi = dyn_cast<PHINode>(source)) {
    PHINode *elements = builder.CreatePHI(zero->getType(), 2);
    PHINode *bytes = builder.CreatePHI(zero->getType(), 2);
    position = positions[key] = {elements, bytes};
    for (auto [value, from] : zip(phi->incoming_values(), phi->blocks())) {
      Position incoming = locate(value, elementBytes);
      elements->addIncoming(incoming.elements, from);
      bytes->addIncoming(incoming.bytes, from);
    }
  } else {
    builder.SetInsertPoint(source->getNextNode());
    position = {zero, builder.CreatePtrToInt(source, zero->getType())};
  }
  return positions[key] = position;
}

Value *Objects::pointsInto(IRBuilderBase &builder, Value *pointer,
                           unsigned space) {
  Value *address = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  return builder.CreateICmpEQ(builder.CreateLShr(address, 32),
                              builder.getInt64(syntheticBase + space));
}

void Objects::replaceWithAddresses() {
  Function &function = kernel.function;
  Type *i64 = Type::getInt64Ty(function.getContext());
  convertUsersOfConstantsToInstructions(
      to_vector(map_range(
          make_filter_range(make_first_range(places), IsaPred<Constant>),
          CastTo<Constant>)),
      &function);
  for (auto [object, place] : places) {
    Constant *address = ConstantExpr::getIntToPtr(
        ConstantInt::get(i64,
                         Make_64(syntheticBase + place.space, place.offset)),
        object->getType());
    replaceUsesIn(function, object, address);
    if (auto *variable = dyn_cast<AllocaInst>(object))
      variable->eraseFromParent();
  }
}
