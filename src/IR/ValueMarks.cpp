// Builds the marks of values, and the calls that replace them.

#include "IR/ValueMarks.h"
#include "IR/Conventions.h"
#include "IR/Emitter.h"
#include "IR/Types.h"
#include "Support/ElementType.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace gpurunner;

static constexpr StringLiteral markAttrName = "gpurunner.value";

static bool hasPlainPointers(MemRefType type) {
  Attribute space = getAddressSpace(type.getMemorySpace());
  auto number = dyn_cast_or_null<IntegerAttr>(space);
  return !space || (number && llvm::is_contained<int64_t>(
                                  {globalAddressSpace, workgroupAddressSpace},
                                  number.getInt()));
}

static bool describeType(Type type, SourceValue &value) {
  if (auto memref = dyn_cast<MemRefType>(type)) {
    if (!memref.isStrided() || !hasPlainPointers(memref))
      return false;
    value.sizes.emplace();
    for (int64_t size : memref.getShape())
      value.sizes->push_back(std::max<int64_t>(size, -1));
    value.numContiguous = memref.getNumContiguousTrailingDims();
    type = memref.getElementType();
  }
  if (auto vector = dyn_cast<VectorType>(type)) {
    if (vector.isScalable())
      return false;
    value.lanes = vector.getShape().vec();
    type = vector.getElementType();
  }
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type)) {
    value.element = SourceValue::pointer;
    return pointer.getAddressSpace() <= workgroupAddressSpace;
  }
  llvm::raw_string_ostream(value.element) << type;
  Result<ElementType> element = ElementType::parse(value.element);
  // In memory, a vector may be packed or padded, unlike an array.
  return !element.failed() && (!value.sizes || value.lanes.empty() ||
                               (element->bits == 8 * element->partBytes() &&
                                llvm::isPowerOf2_64(value.lanes.back())));
}

void gpurunner::markValue(OpBuilder &builder, Location location, Value value,
                          SourceValue described) {
  if (describeType(value.getType(), described))
    UnrealizedConversionCastOp::create(builder, location, value.getType(),
                                       value)
        ->setAttr(markAttrName, builder.getStringAttr(described.print()));
}

bool gpurunner::isValueMark(Operation *user) {
  return user->hasAttr(markAttrName);
}

void gpurunner::eraseValueMarks(ModuleOp module) {
  for (Operation *mark : collectIf(module, isValueMark))
    mark->erase();
}

namespace {
class ValueKeeper {
public:
  explicit ValueKeeper(ModuleOp module) : module(module) {}
  void replace(Operation *mark);
  template <typename Op>
  void keepAxes(Emitter &emit, StringRef name);

private:
  void call(Emitter &emit, StringRef description, ValueRange values);

  ModuleOp module;
  std::unique_ptr<LLVMTypeConverter> converter =
      createTypeConverter(module.getContext());
  size_t numCalls = 0;
};
} // namespace

/// Emitter::call() would search the module for each of these many symbols.
void ValueKeeper::call(Emitter &emit, StringRef description,
                       ValueRange values) {
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  auto callee = func::FuncOp::create(
      builder, emit.getLoc(),
      (SourceValue::symbolPrefix + Twine(numCalls++) + description).str(),
      builder.getFunctionType(values, {}));
  callee.setPrivate();
  // An alloca that is captured cannot be hoisted.
  if (isa<LLVM::LLVMPointerType>(values.front().getType()))
    callee.setArgAttr(0, LLVM::LLVMDialect::getNoCaptureAttrName(),
                      builder.getUnitAttr());
  func::CallOp::create(emit, callee, values);
}

void ValueKeeper::replace(Operation *mark) {
  Emitter emit(mark);
  emit.setInsertionPointAfter(mark);
  StringRef description = mark->getAttrOfType<StringAttr>(markAttrName);
  auto memref = dyn_cast<MemRefType>(mark->getOperand(0).getType());
  if (!memref) {
    call(emit, description, mark->getOperand(0));
    return mark->erase();
  }
  // The sanitizer would take a memref that is passed for one that is used, so
  // the mark stays, as a cast to the descriptor.
  MemRefType numbered = MemRefType::Builder(memref).setMemorySpace(
      getAddressSpace(memref.getMemorySpace()));
  mark->getResult(0).setType(converter->convertType(numbered));
  call(emit, description, mark->getResult(0));
}

template <typename Op>
void ValueKeeper::keepAxes(Emitter &emit, StringRef name) {
  SmallVector<Value> axes;
  for (uint32_t axis = 0; axis < 3; ++axis)
    axes.push_back(Op::create(emit, gpu::Dimension(axis)));
  call(emit, SourceValue{name.str(), SourceValue::dim3.str()}.print(), axes);
}

void gpurunner::keepMarkedValues(ModuleOp module, bool inKernel) {
  ValueKeeper keeper(module);
  for (Operation *mark : collectIf(module, isValueMark))
    keeper.replace(mark);
  for (auto function : collect<FunctionOpInterface>(module)) {
    if (!inKernel || function.isExternal())
      continue;
    Emitter emit(function);
    emit.setInsertionPointToStart(&function.front());
    const auto &[thread, block, blockSize, gridSize] = SourceValue::idNames;
    keeper.keepAxes<gpu::ThreadIdOp>(emit, thread);
    keeper.keepAxes<gpu::BlockIdOp>(emit, block);
    keeper.keepAxes<gpu::BlockDimOp>(emit, blockSize);
    keeper.keepAxes<gpu::GridDimOp>(emit, gridSize);
  }
}
