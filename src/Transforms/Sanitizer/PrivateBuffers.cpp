// Marks the private buffers that the user wrote, with their shapes, for
// LLVMTransforms/PrivateShadows.cpp. It runs before any pass makes a temporary,
// and the mark stays in its loop when the alloca is hoisted.

#include "IR/Emitter.h"
#include "IR/PrivateMemory.h"
#include "IR/Types.h"
#include "Transforms/Sanitizer/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace gpurunner;

static void mark(Emitter &emit, Value base, Type element,
                 ArrayRef<Value> shape) {
  SmallVector<Value> arguments = {
      emit.make<LLVM::AddrSpaceCastOp>(emit.getPointerType(), base),
      emit.sizeOf(element)};
  for (Value size : shape)
    arguments.push_back(emit.wrap(size).toBits(64));
  std::string name = privateMarkerPrefix + std::to_string(shape.size());
  emit.call(name, {}, arguments);
  // An alloca that is captured cannot be hoisted.
  emit.getModule().lookupSymbol<FunctionOpInterface>(name).setArgAttr(
      0, LLVM::LLVMDialect::getNoCaptureAttrName(), emit.getUnitAttr());
}

static void markMemRef(Operation *owner, Value memref,
                       const LLVMTypeConverter &converter) {
  auto type = cast<MemRefType>(memref.getType());
  Type element = converter.convertType(type.getElementType());
  if (!element || isWorkgroupMemory(type) || !type.getLayout().isIdentity())
    return;
  Emitter emit(owner);
  emit.setInsertionPointAfterValue(memref);
  SmallVector<Value> origin(type.getRank(), emit.index(0)), shape;
  for (int64_t axis : llvm::seq(type.getRank()))
    shape.push_back(emit.make<memref::DimOp>(memref, axis));
  mark(emit, emit.elementAddress(memref, origin), element, shape);
}

/// Nested arrays are the dimensions of the buffer.
static void markPointer(LLVM::AllocaOp alloca) {
  Emitter emit(alloca);
  emit.setInsertionPointAfter(alloca);
  SmallVector<Value> shape;
  if (!matchPattern(alloca.getArraySize(), m_One()))
    shape.push_back(alloca.getArraySize());
  Type element = alloca.getElemType();
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(element)) {
    shape.push_back(emit.i64(int64_t(array.getNumElements())));
    element = array.getElementType();
  }
  mark(emit, alloca, element, shape);
}

static void markPrivateBuffers(ModuleOp module) {
  std::unique_ptr<LLVMTypeConverter> converter =
      createTypeConverter(module.getContext());
  llvm::for_each(collect<LLVM::AllocaOp>(module), markPointer);
  for (auto alloca : collect<memref::AllocaOp>(module))
    if (!alloca->hasAttr(promotedAttrName))
      markMemRef(alloca, alloca, *converter);
  for (auto kernel : collect<gpu::GPUFuncOp>(module))
    for (Value memref : kernel.getPrivateAttributions())
      markMemRef(kernel, memref, *converter);
}

namespace gpurunner {
#define GEN_PASS_DEF_SANITIZERMARKPRIVATEBUFFERS
#include "Transforms/Sanitizer/Passes.h.inc"
GPURUNNER_DEFINE_PASS(SanitizerMarkPrivateBuffers,
                      markPrivateBuffers(getOperation()))
} // namespace gpurunner
