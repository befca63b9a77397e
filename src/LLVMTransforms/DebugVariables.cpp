// Describes values as those of C. Vectors and memrefs are arrays. The slot of a
// memref has the address of its first element, its sizes, and its strides.
//
// DWARF has strides, but GDB ignores them when it subscripts an array of C, and
// LLDB always does. So no type here has any.

#include "LLVMTransforms/DebugVariables.h"
#include "Support/ElementType.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"

#include <numeric>

using namespace llvm;
using namespace llvm::dwarf;
using namespace gpurunner;

static constexpr uint64_t wordBytes = 8;
/// GDB reads all the pieces of a value at once, and by default at most 64 KiB.
static constexpr int64_t maxPieces = 1024, maxPiecedBytes = 1 << 16;

static int64_t multiply(ArrayRef<int64_t> numbers) {
  return std::reduce(numbers.begin(), numbers.end(), int64_t(1),
                     std::multiplies());
}

/// The size of `value`, or for a memref of its elements.
static int64_t countBytes(const SourceValue &value) {
  return multiply(value.lanes) *
         (value.element == SourceValue::pointer ? wordBytes
          : value.element == SourceValue::dim3
              ? 3 * wordBytes
              : ElementType::parse(value.element)->bytes());
}

static DIType *getWord(DIBuilder &builder) {
  return builder.createBasicType("index", 64, DW_ATE_signed);
}

static DIType *getArray(DIBuilder &builder, DIType *element,
                        ArrayRef<int64_t> sizes) {
  for (int64_t size : reverse(sizes))
    element = builder.createArrayType(
        size * element->getSizeInBits(), 0, element,
        builder.getOrCreateArray(builder.getOrCreateSubrange(0, size)));
  return element;
}

static DIType *getStruct(DIBuilder &builder, StringRef name,
                         ArrayRef<std::pair<StringRef, DIType *>> members) {
  SmallVector<Metadata *> fields;
  uint64_t bits = 0;
  for (auto [field, type] : members) {
    fields.push_back(builder.createMemberType(nullptr, field, nullptr, 0,
                                              type->getSizeInBits(), 0, bits,
                                              DINode::FlagZero, type));
    bits += type->getSizeInBits();
  }
  return builder.createStructType(nullptr, name, nullptr, 0, bits, 0,
                                  DINode::FlagZero, nullptr,
                                  builder.getOrCreateArray(fields));
}

DIType *gpurunner::getDim3Type(DIBuilder &builder) {
  DIType *word = getWord(builder);
  return getStruct(builder, SourceValue::dim3,
                   {{"x", word}, {"y", word}, {"z", word}});
}

/// An enumeration whose names are numbers. Debuggers know no floats this small,
/// and would print such integers as text.
static DIType *getByte(DIBuilder &builder, const ElementType &element) {
  bool isSigned = element.minInteger() < 0;
  SmallVector<Metadata *> patterns;
  for (unsigned bits = 0; bits < 256; ++bits) {
    char byte = char(bits);
    patterns.push_back(builder.createEnumerator(
        element.isFloat() ? gpurunner::concat(element.loadFloat(&byte))
                          : gpurunner::concat(int(element.loadInteger(&byte))),
        APSInt(APInt(8, bits), !isSigned)));
  }
  return builder.createEnumerationType(
      nullptr, element.spelling(), nullptr, 0, 8, 0,
      builder.getOrCreateArray(patterns),
      builder.createBasicType("byte", 8,
                              isSigned ? DW_ATE_signed : DW_ATE_unsigned));
}

static DIType *getNumber(DIBuilder &builder, ElementType element) {
  uint64_t bits = 8 * element.bytes();
  if (element.isComplex && element.bits >= 32)
    return builder.createBasicType("complex", bits, DW_ATE_complex_float);
  if (std::exchange(element.isComplex, false))
    return getArray(builder, getNumber(builder, element), 2);
  if (element.isBool())
    return builder.createBasicType("i1", bits, DW_ATE_boolean);
  if (bits == 8)
    return getByte(builder, element);
  // Debuggers tell it from f16 only by its name in C.
  if (element.kind == ElementType::Kind::BFloat)
    return builder.createBasicType("__bf16", bits, DW_ATE_float);
  return builder.createBasicType(element.spelling(), bits,
                                 element.isFloat()          ? DW_ATE_float
                                 : element.minInteger() < 0 ? DW_ATE_signed
                                                            : DW_ATE_unsigned);
}

static DIType *getElement(DIBuilder &builder, const SourceValue &value) {
  if (value.element == SourceValue::pointer)
    return builder.createPointerType(nullptr, 64);
  if (value.element == SourceValue::dim3)
    return getDim3Type(builder);
  return getNumber(builder, *ElementType::parse(value.element));
}

namespace {
class Declarer {
public:
  Declarer(DIBuilder &builder, const SourceValue &value, AllocaInst &slot,
           DILocation *location)
      : builder(builder), value(value), slot(slot), location(location) {}
  void run();

private:
  DILocalVariable *declare(const Twine &name, DIType *type,
                           ArrayRef<uint64_t> address, unsigned argument = 0);
  void declare(DIType *type, ArrayRef<uint64_t> address) {
    declare(value.name, type, address, value.argument);
  }
  uint64_t getSizeOffset(size_t axis) const { return wordBytes * (1 + axis); }
  uint64_t getStrideOffset(size_t axis) const {
    return getSizeOffset(value.sizes->size() + axis);
  }
  Metadata *getLength(const Twine &name, uint64_t offset);
  void declareDynamic(DIType *element, MutableArrayRef<Metadata *> lengths);
  void declarePieces(DIType *element, ArrayRef<int64_t> outer);

  DIBuilder &builder;
  const SourceValue &value;
  AllocaInst &slot;
  DILocation *location;
};
} // namespace

/// `address` computes the variable's address from that of the slot.
DILocalVariable *Declarer::declare(const Twine &name, DIType *type,
                                   ArrayRef<uint64_t> address,
                                   unsigned argument) {
  DILocalScope *scope = location->getScope();
  DILocalVariable *variable =
      argument ? builder.createParameterVariable(scope, name.str(), argument,
                                                 scope->getFile(),
                                                 location->getLine(), type)
               : builder.createAutoVariable(scope, name.str(), scope->getFile(),
                                            location->getLine(), type);
  builder.insertDeclare(&slot, variable, builder.createExpression(address),
                        location, std::next(slot.getIterator()));
  return variable;
}

/// The word at `offset` in the slot, as the length of an array. That is a
/// variable, as in C. GDB cannot find one in an inlined function, so there the
/// slot is the array's descriptor, as in Fortran.
Metadata *Declarer::getLength(const Twine &name, uint64_t offset) {
  DILocalVariable *variable =
      declare(value.name + name, getWord(builder), {DW_OP_plus_uconst, offset});
  if (!location->getInlinedAt())
    return variable;
  return builder.createExpression(
      {DW_OP_push_object_address, DW_OP_plus_uconst, offset, DW_OP_deref});
}

void Declarer::declareDynamic(DIType *element,
                              MutableArrayRef<Metadata *> lengths) {
  // LLDB would misplace rows of a dynamic length. It finds a length by its
  // name, so without one it shows none.
  if (!location->getInlinedAt() && lengths.front() &&
      any_of(lengths.drop_front(), IsaPred<DIVariable>))
    lengths.front() =
        declare("", getWord(builder), {DW_OP_plus_uconst, getSizeOffset(0)});
  auto axes = map_to_vector(lengths, [&](Metadata *length) -> Metadata * {
    return builder.getOrCreateSubrange(0, length);
  });
  if (location->getInlinedAt())
    return declare(
        builder.createArrayType(
            0, 0, element, builder.getOrCreateArray(axes),
            builder.createExpression({DW_OP_push_object_address, DW_OP_deref})),
        {});
  // LLDB would mix up the lengths of one type with several.
  for (Metadata *axis : reverse(axes))
    element =
        builder.createArrayType(0, 0, element, builder.getOrCreateArray(axis));
  declare(element, DW_OP_deref);
}

/// A plain array, with one piece for each index of the `outer` dimensions.
void Declarer::declarePieces(DIType *element, ArrayRef<int64_t> outer) {
  DIType *type = getArray(builder, element, *value.sizes);
  uint64_t count = multiply(outer), bits = type->getSizeInBits() / count;
  for (uint64_t piece = 0; piece < count; ++piece) {
    SmallVector<uint64_t> address = {DW_OP_constu, 0};
    for (uint64_t axis = outer.size(), rest = piece; axis--;
         rest /= outer[axis])
      append_values(address, DW_OP_over, DW_OP_plus_uconst,
                    getStrideOffset(axis), DW_OP_deref, DW_OP_constu,
                    rest % outer[axis] * countBytes(value), DW_OP_mul,
                    DW_OP_plus);
    append_values(address, DW_OP_swap, DW_OP_deref, DW_OP_plus);
    if (count > 1)
      append_values(address, DW_OP_LLVM_fragment, piece * bits, bits);
    declare(type, address);
  }
}

void Declarer::run() {
  DIType *element = getArray(builder, getElement(builder, value), value.lanes);
  if (!value.sizes)
    return declare(element, {});
  ArrayRef<int64_t> sizes = *value.sizes;
  ArrayRef<int64_t> outer = sizes.drop_back(value.numContiguous);
  bool isStatic = !is_contained(sizes, -1);
  bool isContiguous = outer.empty() || is_contained(sizes, 0);
  if (isStatic && isContiguous)
    return declare(getArray(builder, element, sizes), DW_OP_deref);
  if (isStatic && multiply(outer) <= maxPieces &&
      multiply(sizes) * countBytes(value) <= maxPiecedBytes)
    return declarePieces(element, outer);
  if (isContiguous || (sizes.size() == 2 && outer.size() == 1)) {
    SmallVector<Metadata *> lengths;
    for (auto [axis, size] : enumerate(sizes))
      lengths.push_back(
          size < 0 ? getLength("_size" + Twine(axis), getSizeOffset(axis))
                   : ConstantAsMetadata::get(ConstantInt::get(
                         Type::getInt64Ty(slot.getContext()), size)));
    // A window can be subscripted as an unknown number of its matrix's rows.
    if (!isContiguous)
      lengths = {nullptr, getLength("_stride0", getStrideOffset(0))};
    return declareDynamic(element, lengths);
  }
  DIType *words = getArray(builder, getWord(builder), int64_t(sizes.size()));
  declare(getStruct(builder, "",
                    {{"data", builder.createPointerType(element, 64)},
                     {"sizes", words},
                     {"strides", words}}),
          {});
}

AllocaInst *gpurunner::declareVariable(DIBuilder &builder, Function &function,
                                       const SourceValue &value,
                                       DILocation *location) {
  uint64_t bytes = value.sizes ? wordBytes * (1 + 2 * value.sizes->size())
                               : countBytes(value);
  auto *slot = new AllocaInst(
      ArrayType::get(Type::getInt8Ty(function.getContext()), bytes), 0, nullptr,
      Align(wordBytes), value.name, function.front().begin());
  Declarer(builder, value, *slot, location).run();
  return slot;
}

namespace {
/// Stores numbers one after another, each in a power of two of bytes.
struct SlotWriter {
  void write(Value *value) {
    Type *type = value->getType();
    if (type->isAggregateType()) {
      for (unsigned i = 0; ExtractValueInst::getIndexedType(type, i); ++i)
        write(builder.CreateExtractValue(value, i));
      return;
    }
    if (type->isIntOrIntVectorTy())
      value = builder.CreateIntCast(
          value,
          type->getWithNewBitWidth(
              std::max<uint64_t>(8, PowerOf2Ceil(type->getScalarSizeInBits()))),
          isSigned);
    builder.CreateAlignedStore(
        value, builder.CreateConstGEP1_64(builder.getInt8Ty(), &slot, offset),
        Align(1));
    offset += slot.getDataLayout().getTypeStoreSize(value->getType());
  }

  IRBuilder<> &builder;
  AllocaInst &slot;
  bool isSigned;
  uint64_t offset = 0;
};
} // namespace

void gpurunner::assignVariable(CallInst &call, const SourceValue &value,
                               AllocaInst &slot) {
  IRBuilder<> builder(&call);
  Result<ElementType> element = ElementType::parse(value.element);
  SlotWriter writer{builder, slot,
                    !element.failed() && element->minInteger() < 0};
  if (!value.sizes) {
    for (Value *argument : call.args())
      writer.write(argument);
    return;
  }
  // The descriptor has two pointers, the offset, the sizes and the strides.
  auto field = [&](unsigned i) {
    return builder.CreateExtractValue(call.getArgOperand(0), i);
  };
  Value *offset =
      builder.CreateMul(field(2), builder.getInt64(countBytes(value)));
  writer.write(builder.CreatePtrAdd(field(1), offset));
  if (!value.sizes->empty())
    for (unsigned i : {3, 4})
      writer.write(field(i));
}
