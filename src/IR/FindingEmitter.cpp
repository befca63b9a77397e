// Emits run-time checks. A kernel reports a failed check (a "finding") with a
// device message, like an assertion. The host calls the runtime.

#include "IR/FindingEmitter.h"
#include "IR/Sites.h"
#include "IR/Types.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::sanitizer;

FindingText &FindingText::operator<<(const Twine &text) {
  for (char letter : text.str())
    format.append(letter == '%' ? 2 : 1, letter);
  return *this;
}

FindingText &FindingText::operator<<(Int number) {
  format += "%d";
  arguments.push_back(number.toBits(64));
  return *this;
}

FindingText &FindingText::index(ArrayRef<Int> numbers) {
  *this << "[";
  llvm::interleave(
      numbers, [&](Int number) { *this << number; }, [&] { *this << ", "; });
  return *this << "]";
}

FindingText &FindingText::shape(ArrayRef<Int> numbers) {
  llvm::interleave(
      numbers, [&](Int number) { *this << number; }, [&] { *this << "x"; });
  return *this << (numbers.empty() ? "()" : "");
}

Value sanitizer::findRoot(Value memref) {
  while (Operation *source = memref.getDefiningOp()) {
    if (auto view = dyn_cast<ViewLikeOpInterface>(source))
      memref = view.getViewSource();
    else if (isa<memref::TransposeOp, memref::ExtractStridedMetadataOp>(source))
      memref = source->getOperand(0);
    else
      break;
  }
  return memref;
}

Operation *sanitizer::findAllocation(Value root) {
  if (auto argument = dyn_cast<BlockArgument>(root)) {
    auto kernel = dyn_cast<gpu::GPUFuncOp>(argument.getOwner()->getParentOp());
    bool isAttribution = kernel && argument.getOwner()->isEntryBlock() &&
                         argument.getArgNumber() >= kernel.getNumArguments();
    return isAttribution ? kernel : nullptr;
  }
  Operation *source = root.getDefiningOp();
  if (auto global = dyn_cast<memref::GetGlobalOp>(source))
    return SymbolTable::lookupNearestSymbolFrom(source, global.getNameAttr());
  return isa<memref::AllocOp, memref::AllocaOp, gpu::AllocOp,
             gpu::DynamicSharedMemoryOp>(source)
             ? source
             : nullptr;
}

/// The quoted names of the kernels that reach `op` in the call graph.
static std::string nameKernels(Operation *op) {
  SetVector<Operation *> functions;
  functions.insert(op->getParentOfType<FunctionOpInterface>());
  SmallVector<std::string> names;
  for (size_t i = 0; i < functions.size(); ++i) {
    Operation *function = functions[i];
    if (function->hasAttr(gpu::GPUDialect::getKernelFuncAttrName()))
      names.push_back("'" + SymbolTable::getSymbolName(function).str() + "'");
    else if (auto uses = SymbolTable::getSymbolUses(
                 function, function->getParentRegion()))
      for (SymbolTable::SymbolUse use : *uses)
        if (auto caller = use.getUser()->getParentOfType<FunctionOpInterface>())
          functions.insert(caller);
  }
  return llvm::join(names, " or ");
}

FindingEmitter::FindingEmitter(Operation *op, CheckContext where)
    : Emitter(op), op(op), where(where) {
  // The region of a vector.mask holds exactly one op.
  if (isa<vector::MaskOp>(op->getParentOp()))
    setInsertionPoint(op->getParentOp());
}

FindingText FindingEmitter::begin(StringRef kind) const {
  auto origin = dyn_cast<NameLoc>(op->getLoc());
  StringAttr name = origin ? origin.getName() : op->getName().getIdentifier();
  return FindingText() << kind << ": '" << name.getValue() << "' ";
}

/// An address by which the runtime knows the buffer.
Value FindingEmitter::identify(Value memref) {
  auto type = cast<MemRefType>(memref.getType());
  if (!type.isStrided() || (!where.hasRuntime && isWorkgroupMemory(type)))
    return i64(0);
  MemRefDescriptor descriptor(reinterpret(
      memref, createTypeConverter(getContext())->convertType(type)));
  // On a GPU, the launch puts the host's address in the allocated pointer.
  return LLVM::PtrToIntOp::create(
      *this, getI64Type(),
      where.hasRuntime ? descriptor.alignedPtr(*this, getLoc())
                       : descriptor.allocatedPtr(*this, getLoc()));
}

void FindingEmitter::failIf(Int condition, FindingText message, Value memref) {
  if (matchPattern(Value(condition), m_Zero()))
    return;
  Operation *allocation =
      memref && !where.isHost() ? findAllocation(findRoot(memref)) : nullptr;
  when(condition, [&] {
    SmallVector<Value> words = {memref && !allocation ? identify(memref)
                                                      : Value(i64(0))};
    words.append(message.arguments);
    if (where.isHost()) {
      message << ", on the host";
      call(RuntimeCall::SanitizeReport,
           {string(message.format), storeWords(*this, words),
            i64(int64_t(words.size()))});
      return;
    }
    message << ", in kernel " << nameKernels(op);
    postAndAbort(*this,
                 {DeviceMessage::Kind::Finding, message.format,
                  getSiteId(getLoc()),
                  allocation ? getSiteId(allocation->getLoc()) : 0},
                 words, *where.messages);
  });
}
