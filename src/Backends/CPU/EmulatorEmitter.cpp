// Converts an op's operands to the types of the runtime's calls.

#include "Backends/CPU/EmulatorEmitter.h"
#include "Backends/CPU/Hooks.h"
#include "IR/BufferSpaces.h"
#include "IR/Sites.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;

static constexpr llvm::StringLiteral registerFileAttrName =
    "gpurunner.registers";

unsigned cpu::getRegisterWidth(Type type) {
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    return pointer.getAddressSpace() == fatPointerSpace ? 160
           : pointer.getAddressSpace() == resourceSpace ? 128
                                                        : 64;
  Type element = getElementTypeOrSelf(type);
  if (!element.isIntOrFloat())
    return 0;
  auto vector = dyn_cast<VectorType>(type);
  return element.getIntOrFloatBitWidth() *
         (vector ? vector.getNumElements() : 1);
}

Value EmulatorEmitter::convert(Argument argument, AbiType type) {
  Value value = argument.value;
  if (type != AbiType::Pointer) {
    Type integer = getIntegerType(type == AbiType::I32 ? 32 : 64);
    return value ? wrap(value).to(integer)
                 : constant(integer, argument.constant);
  }
  if (!value)
    return LLVM::ZeroOp::create(*this, getPointerType());
  return value.getType() == getPointerType()
             ? value
             : LLVM::AddrSpaceCastOp::create(*this, getPointerType(), value);
}

Value EmulatorEmitter::emulate(EmulatorCall callee,
                               ArrayRef<Argument> arguments) {
  const EmulatorCallInfo &info = getCallInfo(callee);
  SmallVector<Value> values = {i32(getSiteId(getLoc()))};
  for (auto [argument, type] :
       llvm::zip_equal(arguments, info.types.subspan(2)))
    values.push_back(convert(argument, type));
  AbiType resultType = info.types.front();
  Value result = call(info.name,
                      resultType == AbiType::Void      ? Type()
                      : resultType == AbiType::Pointer ? getPointerType()
                                                       : getI64Type(),
                      values);
  return info.blocks ? suspend() : result;
}

Value EmulatorEmitter::suspend() {
  return call(hook::syncPoint, getI64Type(), {i32(int(Wait::Blocked)), i64(0)});
}

Value EmulatorEmitter::getRegisterFile(int64_t bytes) {
  auto getFileType = [&] {
    return LLVM::LLVMArrayType::get(getI8Type(), bytes);
  };
  auto function =
      getInsertionBlock()->getParent()->getParentOfType<FunctionOpInterface>();
  for (auto file : function.front().getOps<LLVM::AllocaOp>()) {
    if (!file->hasAttr(registerFileAttrName))
      continue;
    if (int64_t(
            cast<LLVM::LLVMArrayType>(file.getElemType()).getNumElements()) <
        bytes)
      file.setElemType(getFileType());
    return file;
  }
  auto file = stackSlot(getFileType()).getDefiningOp<LLVM::AllocaOp>();
  file.setAlignment(16);
  file->setAttr(registerFileAttrName, getUnitAttr());
  return file;
}

int64_t EmulatorEmitter::countBytes(TypeRange types) {
  int64_t bytes = 0;
  for (Type type : types) {
    auto record = dyn_cast<LLVM::LLVMStructType>(type);
    bytes += record ? countBytes(record.getBody()) : getRegisterWidth(type) / 8;
  }
  return bytes;
}

Value EmulatorEmitter::getPlace(Value file, int64_t offset) {
  return offset
             ? LLVM::GEPOp::create(*this, getPointerType(), getI8Type(), file,
                                   ArrayRef<LLVM::GEPArg>{int32_t(offset)})
             : file;
}

void EmulatorEmitter::storeRegisters(Value file, int64_t offset,
                                     ValueRange values) {
  for (Value value : values) {
    // LLVM has no floats of 8 bits.
    Value stored =
        LLVM::isCompatibleType(value.getType()) ? value : bitsOf(value);
    LLVM::StoreOp::create(*this, stored, getPlace(file, offset),
                          /*alignment=*/1);
    offset += countBytes(value.getType());
  }
}

SmallVector<Value> EmulatorEmitter::loadRegisters(Value file, int64_t offset,
                                                  TypeRange types) {
  SmallVector<Value> values;
  for (Type type : types) {
    values.push_back(LLVM::LoadOp::create(*this, type, getPlace(file, offset),
                                          /*alignment=*/1));
    offset += countBytes(type);
  }
  return values;
}

Value EmulatorEmitter::constantData(StringRef bytes) {
  auto address = string(bytes).getDefiningOp<LLVM::AddressOfOp>();
  getModule()
      .lookupSymbol<LLVM::GlobalOp>(address.getGlobalName())
      .setAlignment(8);
  return address;
}

SmallVector<Type> EmulatorEmitter::getMembers(Type type) {
  auto record = dyn_cast<LLVM::LLVMStructType>(type);
  return record ? SmallVector<Type>(record.getBody()) : SmallVector<Type>{type};
}

Value EmulatorEmitter::pack(Type type, ValueRange members) {
  if (!isa<LLVM::LLVMStructType>(type))
    return members.front();
  Value packed = LLVM::PoisonOp::create(*this, type);
  for (auto [i, member] : llvm::enumerate(members))
    packed = LLVM::InsertValueOp::create(*this, packed, member, int64_t(i));
  return packed;
}
