// Vulkan has no unified addressing. A launch translates its memref arguments,
// and this makes a kernel translate the addresses that come in any other way:
// as integers, as pointers, or out of a buffer.

#include "Backends/SPIRV/SPIRVLowering.h"
#include "IR/Emitter.h"
#include "IR/Types.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace gpurunner;

using Position = SmallVector<int64_t>;

/// Where `type` has generic or global pointers, as `llvm.extractvalue` counts.
static SmallVector<Position> findPointers(Type type) {
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type))
    return SmallVector<Position>(pointer.getAddressSpace() <= 1);
  SmallVector<Position> positions;
  auto addMember = [&](int64_t index, ArrayRef<Position> inner) {
    for (const Position &rest : inner)
      positions.emplace_back(1, index).append(rest);
  };
  if (auto structure = dyn_cast<LLVM::LLVMStructType>(type))
    for (auto [i, member] : llvm::enumerate(structure.getBody()))
      addMember(int64_t(i), findPointers(member));
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    if (auto inner = findPointers(array.getElementType()); !inner.empty())
      for (uint64_t i : llvm::seq(array.getNumElements()))
        addMember(int64_t(i), inner);
  return positions;
}

static Value toDevice(Emitter &emit, Value pointer) {
  Type word = emit.getI64Type();
  Value address = LLVM::PtrToIntOp::create(emit, word, pointer);
  Int shift =
      emit.wrap(emit.call("__gpurunner_shift_to_device", word, address));
  cf::AssertOp::create(emit, shift.ne(INT64_MIN),
                       "on Vulkan, an address that a kernel gets other than in "
                       "a memref argument must be one from gpu.alloc");
  return LLVM::GEPOp::create(emit, pointer.getType(), emit.getI8Type(), pointer,
                             ValueRange(Value(shift)));
}

static void translate(Emitter emit, Value value, TypeConverter &converter) {
  Type type = value.getType();
  Type lowered = isa<BaseMemRefType>(type) ? converter.convertType(type) : type;
  SmallVector<Position> positions;
  if (lowered && !value.use_empty())
    positions = findPointers(lowered);
  if (positions.empty())
    return;
  // A memref's allocated pointer serves only to free it.
  if (isa<MemRefType>(type))
    positions.erase(positions.begin());
  retype(emit, value, type, [&](Value original) {
    Value whole = emit.reinterpret(original, lowered);
    for (ArrayRef<int64_t> position : positions)
      whole = position.empty()
                  ? toDevice(emit, whole)
                  : LLVM::InsertValueOp::create(
                        emit, whole,
                        toDevice(emit, LLVM::ExtractValueOp::create(emit, whole,
                                                                    position)),
                        position);
    return emit.reinterpret(whole, type);
  });
}

/// Whether `source`, an integer or the memory that is loaded from, can only
/// yield a pointer that is already a device address.
static bool isDeviceAddress(Value source) {
  Operation *op = source.getDefiningOp();
  if (isa_and_present<arith::AddIOp, arith::IndexCastOp, arith::IndexCastUIOp,
                      LLVM::AddOp>(op))
    return llvm::any_of(op->getOperands(), isDeviceAddress);
  return isa_and_present<memref::AllocaOp, LLVM::AllocaOp,
                         memref::ExtractAlignedPointerAsIndexOp,
                         LLVM::PtrToIntOp>(op);
}

static void translateHostAddresses(ModuleOp module) {
  std::unique_ptr<LLVMTypeConverter> converter =
      createTypeConverter(module.getContext());
  for (Operation *op : collect<affine::AffineLoadOp, memref::LoadOp,
                               LLVM::LoadOp, LLVM::IntToPtrOp>(module))
    if (!isDeviceAddress(op->getOperand(0)))
      translate(Emitter(op), op->getResult(0), *converter);
  for (auto kernel : collect<gpu::GPUFuncOp>(module))
    for (Value argument : kernel.getArguments())
      if (kernel.isKernel() && !isa<BaseMemRefType>(argument.getType()))
        translate(Emitter(kernel), argument, *converter);
}

namespace gpurunner {
#define GEN_PASS_DEF_SPIRVTRANSLATEHOSTADDRESSES
#include "Backends/SPIRV/Passes.h.inc"
GPURUNNER_DEFINE_PASS(SPIRVTranslateHostAddresses,
                      translateHostAddresses(getOperation()))
} // namespace gpurunner
