// Lowers the GPU dialect's sparse ops to runtime calls: one for all matrix
// constructors, and one for SpMV, SpMM and SDDMM. The runtime picks the
// library, so a handle's origin need not be known statically.

#include "Transforms/Host/SparseOps.h"
#include "IR/BufferEmitter.h"
#include "IR/Sites.h"
#include "contracts/SparseAbi.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::sparse;

static std::optional<Element> findElement(Type type) {
  Builder types(type.getContext());
  std::pair<Type, Element> known[] = {
      {types.getF16Type(), Element::F16},
      {types.getBF16Type(), Element::BF16},
      {types.getF32Type(), Element::F32},
      {types.getF64Type(), Element::F64},
      {types.getI8Type(), Element::I8},
      {types.getI32Type(), Element::I32},
      {ComplexType::get(types.getF32Type()), Element::C32},
      {ComplexType::get(types.getF64Type()), Element::C64}};
  for (auto [candidate, element] : known)
    if (candidate == type)
      return element;
  return std::nullopt;
}

namespace {
/// Handles and tokens are already converted, which breaks the ops' typed
/// accessors. So operands are accessed by position.
class SparseOpLowering : BufferEmitter {
public:
  SparseOpLowering(Operation *op, Value token,
                   const LLVMTypeConverter &converter)
      : BufferEmitter(op, converter), op(op), token(token),
        operands(op->getOperands().drop_front(
            cast<gpu::AsyncOpInterface>(op).getAsyncDependencies().size())) {}

  LogicalResult run();

private:
  template <typename Enum>
  Value word(Enum value) {
    return i64(int64_t(value));
  }
  Value getElement(Type type);
  Value storeArrays(ValueRange memrefs);
  Value storeProduct(Routine routine, ValueRange matrices);
  void createMatrix(Format format, ValueRange sizes, ValueRange memrefs);
  void createDense(Value memref, ValueRange sizes);
  void multiply(Routine routine);
  void getSize();

  Operation *op;
  Value token;
  ValueRange operands;
  /// Results that are left unset are workspace sizes.
  SmallVector<Value> results;
  LogicalResult outcome = success();
};
} // namespace

Value SparseOpLowering::getElement(Type type) {
  std::optional<Element> element = findElement(type);
  if (!element)
    outcome = emitUnsupported(getLoc())
              << "cuSPARSE cannot compute on elements of type " << type;
  return word(element.value_or(Element::F32));
}

/// The last of `memrefs` has the values, and the others have indices.
Value SparseOpLowering::storeArrays(ValueRange memrefs) {
  for (Value indices : memrefs.drop_back())
    if (Type type = getElementTypeOrSelf(indices);
        !type.isIndex() &&
        (!type.isInteger() || type.getIntOrFloatBitWidth() > 64))
      outcome = emitError() << "indices cannot be of type " << type;
  SmallVector<Value> fields(3 - memrefs.size(),
                            LLVM::ZeroOp::create(*this, getPointerType()));
  for (Value memref : memrefs)
    fields.push_back(storeBuffer(memref));
  return storeStruct(fields);
}

Value SparseOpLowering::storeProduct(Routine routine, ValueRange matrices) {
  auto getMode = [&](StringRef name) {
    auto mode = op->getAttrOfType<gpu::TransposeModeAttr>(name);
    return word(mode ? mode.getValue() : gpu::TransposeMode::NON_TRANSPOSE);
  };
  return storeStruct(
      {word(routine), convert(matrices[0]), convert(matrices[1]),
       convert(matrices[2]), getMode("modeA"), getMode("modeB"),
       getElement(op->getAttrOfType<TypeAttr>("computeType").getValue())});
}

/// `sizes` are the leading size fields of a `Layout`. The rest are 1.
void SparseOpLowering::createMatrix(Format format, ValueRange sizes,
                                    ValueRange memrefs) {
  SmallVector<Value> layout = {
      word(format), getElement(getElementTypeOrSelf(memrefs.back()))};
  for (Value size : sizes)
    layout.push_back(convert(size));
  layout.resize(sizeof(Layout) / sizeof(int64_t), i64(1));
  results = {wrap(call(RuntimeCall::SparseCreate,
                       {storeStruct(layout), storeArrays(memrefs)}))
                 .toIndex()};
}

void SparseOpLowering::createDense(Value memref, ValueRange sizes) {
  if (sizes.size() == 1 || sizes.size() == 2)
    createMatrix(sizes.size() == 1 ? Format::Vector : Format::Dense, sizes,
                 memref);
  else
    outcome = emitError() << "a dense operand must have one or two dimensions";
}

void SparseOpLowering::multiply(Routine routine) {
  call(RuntimeCall::SparseMultiply, {token, storeProduct(routine, operands)});
}

void SparseOpLowering::getSize() {
  auto type = LLVM::LLVMArrayType::get(getI64Type(), 3);
  Value slot = stackSlot(type);
  call(RuntimeCall::SparseGetSize, {operands[0], slot});
  Value sizes = LLVM::LoadOp::create(*this, type, slot);
  for (int64_t i : llvm::seq(3))
    results.push_back(
        wrap(LLVM::ExtractValueOp::create(*this, sizes, i)).toIndex());
}

LogicalResult SparseOpLowering::run() {
  auto createSparse = [&](Format format, size_t numSizes) {
    createMatrix(format, operands.take_front(numSizes),
                 operands.drop_front(numSizes));
  };
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](gpu::CreateDnTensorOp) {
        createDense(operands[0], operands.drop_front());
      })
      .Case([&](gpu::CreateCooOp) { createSparse(Format::Coo, 3); })
      .Case([&](gpu::CreateCooAoSOp) { createSparse(Format::CooPairs, 3); })
      .Case([&](gpu::CreateCsrOp) { createSparse(Format::Csr, 3); })
      .Case([&](gpu::CreateCscOp) { createSparse(Format::Csc, 3); })
      .Case([&](gpu::CreateBsrOp) { createSparse(Format::Bsr, 5); })
      .Case([&](gpu::Create2To4SpMatOp create) {
        // Pruning leaves nothing for PRUNE_AND_CHECK to find.
        bool prunes = create.getPruneFlag() != gpu::Prune2To4SpMatFlag::NONE;
        createSparse(prunes ? Format::Unpruned : Format::TwoOfFour, 2);
      })
      .Case([&](gpu::SpGEMMCreateDescrOp) {
        results = {wrap(call(RuntimeCall::SpGEMMCreate)).toIndex()};
      })
      .Case<gpu::DestroyDnTensorOp, gpu::DestroySpMatOp,
            gpu::SpGEMMDestroyDescrOp>(
          [&](auto) { call(RuntimeCall::SparseDestroy, operands[0]); })
      .Case([&](gpu::SetCsrPointersOp) {
        call(RuntimeCall::SparseSetArrays,
             {operands[0], storeArrays(operands.drop_front())});
      })
      .Case([&](gpu::SpMatGetSizeOp) { getSize(); })
      .Case([&](gpu::SpMVOp) { multiply(Routine::SpMV); })
      .Case([&](gpu::SpMMOp) { multiply(Routine::SpMM); })
      .Case([&](gpu::SDDMMOp) { multiply(Routine::SDDMM); })
      .Case([&](gpu::SpGEMMWorkEstimationOrComputeOp step) {
        if (step.getKind() == gpu::SpGEMMWorkEstimationOrComputeKind::COMPUTE)
          call(RuntimeCall::SpGEMMCompute,
               {token, operands[0],
                storeProduct(Routine::SpGEMM, operands.drop_front()),
                step.getBufferSz()});
      })
      .Case([&](gpu::SpGEMMCopyOp) {
        call(RuntimeCall::SpGEMMCopy, {token, operands[0], operands[3]});
      });
  if (failed(outcome))
    return failure();

  // The token has no uses left.
  results.resize(op->getNumResults(), index(nominalWorkspaceBytes));
  replace(op, results);
  return success();
}

bool gpurunner::isSparseOp(Operation *op) {
  return isa<gpu::AsyncOpInterface>(op) &&
         !isa<gpu::WaitOp, gpu::AllocOp, gpu::DeallocOp, gpu::MemcpyOp,
              gpu::MemsetOp, gpu::LaunchOp, gpu::LaunchFuncOp>(op);
}

std::optional<Type> gpurunner::convertSparseHandle(Type type) {
  if (isa<gpu::SparseDnTensorHandleType, gpu::SparseSpMatHandleType,
          gpu::SparseSpGEMMOpHandleType>(type))
    return IndexType::get(type.getContext());
  return std::nullopt;
}

LogicalResult gpurunner::lowerSparseOp(Operation *op, Value token,
                                       const LLVMTypeConverter &converter) {
  return SparseOpLowering(op, token, converter).run();
}
