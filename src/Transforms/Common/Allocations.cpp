// Inserts run-time checks for size overflow and allocation failure. Upstream
// multiplies sizes modulo 2^64, and does not test the result of `malloc`.

#include "IR/FindingEmitter.h"
#include "IR/Types.h"
#include "Transforms/Common/Passes.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::sanitizer;

/// Adding an alignment to this many bytes cannot wrap.
static constexpr int64_t maxBytes = INT64_MAX;
/// The same limit that checkPrivateMemory() puts on static sizes.
static constexpr int64_t maxPrivateBytes = int64_t(512) << 10;

namespace {
class AllocationCheck : FindingEmitter {
public:
  AllocationCheck(Operation *op, CheckContext where, Type element);
  void run(ValueRange dynamicSizes);

private:
  Int countBytes();
  FindingText describe();

  MemRefType type;
  /// The LLVM type of an element.
  Type element;
  SmallVector<Int> sizes;
};
} // namespace

AllocationCheck::AllocationCheck(Operation *op, CheckContext where,
                                 Type element)
    : FindingEmitter(op, where),
      type(cast<MemRefType>(op->getResult(0).getType())), element(element) {}

/// The product saturates, and so is still 0 if any size is.
Int AllocationCheck::countBytes() {
  Int bytes = sizeOf(element);
  for (Int size : sizes) {
    auto product =
        arith::MulUIExtendedOp::create(*this, Value(bytes), Value(size));
    bytes = wrap(product.getHigh()).eq(0).select(product.getLow(), -1);
  }
  return bytes;
}

FindingText AllocationCheck::describe() {
  return (FindingText() << "cannot allocate a buffer of shape ").shape(sizes);
}

void AllocationCheck::run(ValueRange dynamicSizes) {
  // With at most 2^32 elements, the size in bytes cannot overflow.
  bool isSafe = type.hasStaticShape() && type.getNumElements() <= UINT32_MAX;
  bool isOnStack = isa<memref::AllocaOp>(op);
  if (isSafe && isOnStack)
    return;
  for (auto [axis, size] : llvm::enumerate(type.getShape()))
    sizes.push_back(
        ShapedType::isStatic(size)
            ? i64(size)
            : wrap(dynamicSizes[type.getDynamicDimIndex(axis)]).toBits(64));
  Int bytes = countBytes();

  if (!isSafe) {
    bool isPrivate = isOnStack && !where.isHost();
    Int isInvalid = bytes.gt(isPrivate ? maxPrivateBytes : maxBytes);
    for (Int size : sizes)
      isInvalid = isInvalid | size.gt(INT64_MAX);
    failIf(isInvalid,
           describe() << ": no size may be negative, and it must take "
                      << (isPrivate ? "at most 512 KiB of private memory"
                                    : "less than 2^63 bytes"),
           {});
  }
  if (isOnStack)
    return;
  setInsertionPointAfter(op);
  Int address = wrap(
      memref::ExtractAlignedPointerAsIndexOp::create(*this, op->getResult(0)));
  failIf(address.eq(0) & bytes.ne(0),
         describe() << ": there is not enough memory for its " << bytes
                    << " bytes",
         {});
}

static void checkAllocations(ModuleOp module, CheckContext where) {
  std::unique_ptr<LLVMTypeConverter> converter =
      createTypeConverter(module.getContext());
  auto check = [&](auto allocation) {
    MemRefType type = allocation.getType();
    // Workgroup memory is static, and a type that has no form in LLVM is
    // reported by the conversion.
    Type element = converter->convertType(type.getElementType());
    if (element && (where.isHost() || !isWorkgroupMemory(type)))
      AllocationCheck(allocation, where, element)
          .run(allocation.getDynamicSizes());
  };
  llvm::for_each(collect<memref::AllocOp>(module), check);
  llvm::for_each(collect<memref::AllocaOp>(module), check);
}

namespace gpurunner {
#define GEN_PASS_DEF_CHECKALLOCATIONS
#include "Transforms/Common/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CheckAllocations,
                      checkAllocations(getOperation(),
                                       MessageTable(getOperation())
                                           .forChecks(inKernel, hasRuntime)))
} // namespace gpurunner
