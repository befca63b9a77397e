// Finds the values of a line, and takes each apart into numbers and a format.

#include "IR/Probes.h"
#include "IR/Emitter.h"
#include "IR/Sites.h"

#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace gpurunner;

/// A longer vector or tensor is cut off.
static constexpr int64_t maxElements = 256;

static bool isPrintable(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return !vector.isScalable() && isPrintable(vector.getElementType());
  if (auto memref = dyn_cast<MemRefType>(type))
    return memref.isStrided();
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return !tensor.getEncoding() && isPrintable(tensor.getElementType());
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    return llvm::all_of(record.getBody(), isPrintable);
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return isPrintable(array.getElementType());
  return type.isIntOrIndexOrFloat() ||
         isa<ComplexType, LLVM::LLVMPointerType>(type);
}

/// The op around `value` whose region cannot have a side effect, or null.
static Operation *findPureParent(Value value) {
  for (Operation *op = value.getParentBlock()->getParentOp(); op;
       op = op->getParentOp()) {
    if (isa<FunctionOpInterface, gpu::LaunchOp, memref::AllocaScopeOp,
            gpu::WarpExecuteOnLane0Op>(op))
      return nullptr;
    if (!llvm::is_contained({"affine", "async", "linalg", "scf", "tensor"},
                            op->getName().getDialectNamespace()))
      return op;
  }
  return nullptr;
}

namespace {
/// Builds the format and the operands of a probe. Integers become i64.
struct ProbeEmitter : Emitter {
  using Emitter::Emitter;

  void add(Value value);
  void addInteger(Value value);
  void addList(StringRef before, ValueRange values, StringRef after);
  void addElements(ArrayRef<int64_t> shape, SmallVector<int64_t> position,
                   function_ref<Value(ArrayRef<int64_t>)> extract);
  void addTensor(Value tensor, RankedTensorType type);

  std::string format;
  SmallVector<Value> operands;
  int64_t numElements = 0;
};
} // namespace

void ProbeEmitter::addInteger(Value value) {
  Type type = value.getType();
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  Int bits =
      wrap(type.isIndex() ? value : reinterpret(value, getIntegerType(width)));
  if (width <= 64) {
    bool isSigned = width > 1 && !type.isUnsignedInteger();
    format += isSigned ? "%d" : "%u";
    operands.push_back(bits.to(getI64Type(), isSigned));
    return;
  }
  format += "0x";
  for (unsigned word : llvm::reverse(llvm::seq(llvm::divideCeil(width, 64)))) {
    format += "%016x";
    operands.push_back((bits >> (64 * word)).toBits(64));
  }
}

void ProbeEmitter::addList(StringRef before, ValueRange values,
                           StringRef after) {
  format += before;
  llvm::interleave(
      values, [&](Value value) { add(value); }, [&] { format += ", "; });
  format += after;
}

/// Adds the elements whose indices start with `position`.
void ProbeEmitter::addElements(ArrayRef<int64_t> shape,
                               SmallVector<int64_t> position,
                               function_ref<Value(ArrayRef<int64_t>)> extract) {
  if (position.size() == shape.size()) {
    ++numElements;
    return add(extract(position));
  }
  int64_t size = shape[position.size()];
  format += "[";
  for (int64_t &i = position.emplace_back(0); i < size; ++i) {
    format += i ? ", " : "";
    if (numElements >= maxElements) {
      format += "...";
      break;
    }
    addElements(shape, position, extract);
  }
  format += "]";
}

void ProbeEmitter::addTensor(Value tensor, RankedTensorType type) {
  if (!type.hasStaticShape()) {
    auto getSize = [&](int64_t i) { return make<tensor::DimOp>(tensor, i); };
    return addList("{sizes [",
                   llvm::map_to_vector(llvm::seq(type.getRank()), getSize),
                   "]}");
  }
  addElements(type.getShape(), {}, [&](ArrayRef<int64_t> position) -> Value {
    auto toIndex = [&](int64_t i) -> Value { return index(i); };
    return tensor::ExtractOp::create(*this, tensor,
                                     llvm::map_to_vector(position, toIndex));
  });
}

void ProbeEmitter::add(Value value) {
  Type type = value.getType();
  auto getMember = [&](ArrayRef<int64_t> position) -> Value {
    return LLVM::ExtractValueOp::create(*this, value, position);
  };
  if (auto number = dyn_cast<FloatType>(type)) {
    // Enough digits to tell any two values apart.
    unsigned width = number.getWidth();
    format += width > 32 ? "%.17g" : width > 16 ? "%.9g" : "%g";
    operands.push_back(value);
  } else if (auto vector = dyn_cast<VectorType>(type)) {
    addElements(vector.getShape(), {}, [&](ArrayRef<int64_t> position) {
      return vector::ExtractOp::create(*this, value, position).getResult();
    });
  } else if (auto tensor = dyn_cast<RankedTensorType>(type)) {
    addTensor(value, tensor);
  } else if (isa<MemRefType>(type)) {
    auto layout = memref::ExtractStridedMetadataOp::create(*this, value);
    addList("{offset ", Value(layout.getOffset()), "");
    addList(", sizes [", layout.getSizes(), "]");
    addList(", strides [", layout.getStrides(), "]}");
  } else if (isa<ComplexType>(type)) {
    addList("(", {make<complex::ReOp>(value), make<complex::ImOp>(value)}, ")");
  } else if (auto record = dyn_cast<LLVM::LLVMStructType>(type)) {
    addList("{",
            llvm::map_to_vector(
                llvm::seq<int64_t>(std::ssize(record.getBody())), getMember),
            "}");
  } else if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    addElements(int64_t(array.getNumElements()), {}, getMember);
  } else if (isa<LLVM::LLVMPointerType>(type)) {
    format += "%#x";
    operands.push_back(LLVM::PtrToIntOp::create(*this, getI64Type(), value));
  } else {
    addInteger(value);
  }
}

/// `values` are the results of one op, or the arguments of one block.
static void printTogether(ArrayRef<const NamedValue *> values,
                          const ValueProbe &probe) {
  Value first = values.front()->value;
  ProbeEmitter emit(first.getParentBlock()->getParentOp());
  emit.setLoc(first.getLoc());
  emit.setInsertionPointAfterValue(first);
  for (const NamedValue *named : values) {
    // The name's own percent sign is doubled.
    emit.format +=
        (named == values.front() ? "%" : ", %") + named->name + " = ";
    emit.numElements = 0;
    emit.add(named->value);
  }
  SmallVector<int64_t> fields = {probe.line};
  llvm::append_range(fields, probe.block);
  llvm::append_range(fields, probe.thread);
  gpu::PrintfOp::create(emit, emit.format + "\n", emit.operands)
      ->setAttr(probeAttrName, emit.getDenseI64ArrayAttr(fields));
}

/// Points to the operands of the ops on `line`, or else to the nearest value.
static Failure explainEmptyLine(ModuleOp module, uint32_t line,
                                ArrayRef<NamedValue> values,
                                ArrayRef<Site> sites) {
  Failure failure(ExitStatus::Rejected,
                  concat("--print-line: line ", line,
                         " computes no value; choose a line that defines one"));
  auto suggest = [&](const NamedValue &named) {
    failure.note(concat(named.name, " is defined on line ", named.line),
                 {named.line, named.column});
  };
  Operation *user = findOp(module, [&](Operation *op) {
    return sites[getSiteId(op->getLoc())].line == line;
  });
  if (user)
    failure.locate(sites[getSiteId(user->getLoc())]);
  const NamedValue *nearest = nullptr;
  for (const NamedValue &named : values) {
    if (user && llvm::is_contained(user->getOperands(), named.value))
      suggest(named);
    if (named.line < line && (!nearest || named.line > nearest->line))
      nearest = &named;
  }
  if (failure.notes.empty() && nearest)
    suggest(*nearest);
  return failure;
}

Status gpurunner::insertProbe(ModuleOp module, const ValueProbe &probe,
                              ArrayRef<NamedValue> values,
                              ArrayRef<Site> sites) {
  module.getContext()
      ->loadDialect<arith::ArithDialect, complex::ComplexDialect,
                    gpu::GPUDialect, memref::MemRefDialect,
                    tensor::TensorDialect, vector::VectorDialect>();
  // By the block and the op that define them.
  llvm::MapVector<std::pair<Block *, Operation *>,
                  SmallVector<const NamedValue *>>
      groups;
  std::optional<Failure> refusal;
  for (const NamedValue &named : values) {
    if (named.line != probe.line)
      continue;
    Value value = named.value;
    Operation *op = value.getDefiningOp();
    std::string reason;
    llvm::raw_string_ostream out(reason);
    if (!isPrintable(value.getType()))
      out << "has the type " << value.getType() << ", which cannot be printed";
    else if (Operation *parent = findPureParent(value))
      out << "is within '" << parent->getName() << "', where nothing can print";
    else if (op && op->hasTrait<OpTrait::IsTerminator>())
      out << "is the result of a terminator, which nothing can follow";
    else
      groups[{value.getParentBlock(), op}].push_back(&named);
    if (!reason.empty() && !refusal)
      refusal.emplace(ExitStatus::Rejected,
                      concat("--print-line: ", named.name, " ", reason,
                             "; choose a line that uses it"),
                      Site{named.line, named.column});
  }
  if (groups.empty())
    return refusal ? *refusal
                   : explainEmptyLine(module, probe.line, values, sites);
  for (const auto &group : llvm::make_second_range(groups))
    printTogether(group, probe);
  return {};
}
