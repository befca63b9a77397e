// Inserts checks that each view lies within its source, since accesses through
// a view are checked only against the view's own shape.

#include "IR/ValueMarks.h"
#include "Transforms/Sanitizer/BoundsEmitter.h"
#include "Transforms/Sanitizer/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::sanitizer;

namespace {
class ViewCheck : BoundsEmitter {
public:
  using BoundsEmitter::BoundsEmitter;
  void run();

private:
  void check(memref::SubViewOp view);
  void check(memref::ViewOp view);
  void check(memref::ReinterpretCastOp view);
  void check(memref::CastOp view);
  void check(memref::ExpandShapeOp view);
  void check(memref::ReshapeOp view);
  void check(memref::CopyOp copy);
  void check(memref::DimOp query);
  std::optional<Int> countAllocated(Value memref);
  Int multiply(ArrayRef<Int> sizes);
};
} // namespace

Int ViewCheck::multiply(ArrayRef<Int> sizes) {
  Int product = index(1);
  for (Int size : sizes)
    product = product * size;
  return product;
}

void ViewCheck::check(memref::SubViewOp view) {
  Point sizes = toPoint(view.getMixedSizes());
  Box box{toPoint(view.getMixedOffsets())};
  for (auto [first, size, stride] :
       llvm::zip_equal(box.first, sizes, toPoint(view.getMixedStrides())))
    box.last.push_back(
        isLess(size, 0).select(size, first + (size - 1) * stride));
  checkBox(view.getSource(), box, getShape(view.getSource()),
           isNonEmpty(sizes));
}

/// An access that states an alignment is checked against that.
static bool needsAlignedElements(Operation *user) {
  // Its first result is the view, and any others are sizes or strides.
  if (isa<ViewLikeOpInterface>(user))
    return llvm::any_of(user->getResult(0).getUsers(), needsAlignedElements);
  return !isa<memref::CopyOp, memref::DimOp, gpu::MemcpyOp>(user) &&
         !user->hasAttr("alignment") && !isValueMark(user);
}

void ViewCheck::check(memref::ViewOp view) {
  MemRefType type = view.getType();
  Int bytes = multiply(toPoint(getMixedValues(type.getShape(), view.getSizes(),
                                              getContext()))) *
              countBytes(type.getElementType());
  Int first = wrap(view.getByteShift());
  checkBox(view.getSource(), {{first}, {first + bytes - 1}},
           getShape(view.getSource()), bytes.ne(0));

  // No other op can put an element off its alignment.
  if (llvm::none_of(view->getUsers(), needsAlignedElements))
    return;
  Type number = getElementTypeOrSelf(type.getElementType());
  if (auto complex = dyn_cast<ComplexType>(number))
    number = complex.getElementType();
  checkAlignment(view.getSource(), view.getByteShift(),
                 std::min(countBytes(number), widestAccess), bytes.ne(0));
}

/// The elements from the base of `memref` to the end of its allocation.
std::optional<Int> ViewCheck::countAllocated(Value memref) {
  auto type = cast<BaseMemRefType>(memref.getType());
  Value root = findRoot(memref);
  auto rootType = dyn_cast<MemRefType>(root.getType());
  bool isPlain = rootType && rootType.getLayout().isIdentity() &&
                 rootType.getElementType() == type.getElementType();
  // Without the runtime, an argument is assumed to be its whole allocation.
  if (isPlain &&
      (findAllocation(root) || (!where.hasRuntime && rootType.getRank())))
    return multiply(getShape(root));
  if (!where.hasRuntime)
    return std::nullopt;
  Int base =
      wrap(memref::ExtractAlignedPointerAsIndexOp::create(*this, memref));
  Value pointer =
      LLVM::IntToPtrOp::create(*this, getPointerType(), Value(base.toBits(64)));
  return wrap(call(RuntimeCall::SanitizeRoom, pointer)).toIndex() /
         countBytes(type.getElementType());
}

/// It may reach past its source, but not past the allocation.
void ViewCheck::check(memref::ReinterpretCastOp view) {
  std::optional<Int> limit = countAllocated(view.getSource());
  if (!limit)
    return;
  Point sizes = toPoint(view.getMixedSizes());
  Int first = toPoint(view.getMixedOffsets()).front(), last = first;
  for (auto [size, stride] :
       llvm::zip_equal(sizes, toPoint(view.getMixedStrides()))) {
    Int reach = (size - 1) * stride, isBackward = isLess(reach, 0);
    first = first + isBackward.select(reach, 0);
    last = last + isBackward.select(0, reach);
  }
  Value source = view.getSource();
  checkBox(isa<MemRefType>(source.getType()) ? source : Value(),
           {{first}, {last}}, {*limit}, isNonEmpty(sizes));
}

void ViewCheck::check(memref::CastOp view) {
  auto type = dyn_cast<MemRefType>(view.getType());
  if (!type)
    return;
  Value source = view.getSource();
  bool isRanked = isa<MemRefType>(source.getType());
  if (!isRanked) {
    Int rank = wrap(memref::RankOp::create(*this, source));
    failIf(rank.ne(type.getRank()),
           begin("out of bounds")
               << "casts a buffer of rank " << rank << " to one of rank "
               << Twine(type.getRank()),
           {});
  }
  Point from, to;
  for (auto [axis, size] : llvm::enumerate(type.getShape())) {
    from.push_back(wrap(make<memref::DimOp>(source, int64_t(axis))));
    to.push_back(ShapedType::isDynamic(size) ? from.back() : index(size));
  }
  checkSameShape(isRanked ? source : Value(), "casts", from, to);
}

void ViewCheck::check(memref::ExpandShapeOp view) {
  Point sizes = toPoint(view.getMixedOutputShape()), collapsed;
  for (const ReassociationIndices &group : view.getReassociationIndices())
    collapsed.push_back(
        multiply(ArrayRef(sizes).slice(group.front(), group.size())));
  checkSameShape(view.getSrc(), "regroups", getShape(view.getSrc()), collapsed);
}

void ViewCheck::check(memref::ReshapeOp view) {
  auto type = dyn_cast<MemRefType>(view.getType());
  if (!type || !isa<MemRefType>(view.getSource().getType()))
    return;
  Point sizes;
  for (auto [axis, size] : llvm::enumerate(type.getShape())) {
    Value given = memref::LoadOp::create(*this, view.getShape(),
                                         Value(index(int64_t(axis))));
    sizes.push_back(ShapedType::isDynamic(size) ? wrap(given).toIndex()
                                                : index(size));
  }
  checkSameShape(view.getSource(), "regroups",
                 {multiply(getShape(view.getSource()))}, {multiply(sizes)});
}

void ViewCheck::check(memref::CopyOp copy) {
  Value from = copy.getSource(), to = copy.getTarget();
  if (llvm::all_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>))
    return checkSameShape(to, "copies", getShape(from), getShape(to));

  Int rank = wrap(make<memref::RankOp>(from));
  Int otherRank = wrap(make<memref::RankOp>(to));
  failIf(rank.ne(otherRank),
         begin("out of bounds") << "copies a buffer of rank " << rank
                                << " to one of rank " << otherRank,
         {});
  // `memref.dim` is invalid on rank 0, even in a loop that never runs.
  if (llvm::any_of(op->getOperandTypes(), [](Type type) {
        auto ranked = dyn_cast<MemRefType>(type);
        return ranked && !ranked.getRank();
      }))
    return;
  loop(index(0), rank, {}, [&](Int axis, Value) {
    auto getSize = [&](Value memref) {
      return wrap(memref::DimOp::create(*this, memref, Value(axis)));
    };
    Int size = getSize(from), room = getSize(to);
    failIf(size.ne(room),
           begin("out of bounds")
               << "copies a buffer whose dimension " << axis << " is " << size
               << " to one where it is " << room,
           {});
    return Value();
  });
}

void ViewCheck::check(memref::DimOp query) {
  if (isa<MemRefType>(query.getSource().getType()) && query.getConstantIndex())
    return;
  Int axis = wrap(query.getIndex());
  Int rank = wrap(make<memref::RankOp>(query.getSource()));
  failIf(axis.lt(rank) ^ 1,
         begin("out of bounds") << "asks for dimension " << axis
                                << " of a buffer of rank " << rank,
         {});
}

void ViewCheck::run() {
  llvm::TypeSwitch<Operation *>(op)
      .Case<memref::SubViewOp, memref::ViewOp, memref::ReinterpretCastOp,
            memref::CastOp, memref::ExpandShapeOp, memref::ReshapeOp,
            memref::CopyOp, memref::DimOp>([&](auto one) { check(one); })
      .Case([&](memref::AssumeAlignmentOp claim) {
        SmallVector<Value> origin(claim.getType().getRank(), index(0));
        checkAlignment(claim.getMemref(), origin, claim.getAlignment(),
                       always());
      });
}

static void checkViews(ModuleOp module, CheckContext where) {
  for (Operation *op : findMemRefUsers(module))
    ViewCheck(op, where).run();
}

namespace gpurunner {
#define GEN_PASS_DEF_SANITIZERCHECKVIEWS
#include "Transforms/Sanitizer/Passes.h.inc"
GPURUNNER_DEFINE_PASS(
    SanitizerCheckViews,
    checkViews(getOperation(),
               MessageTable(getOperation()).forChecks(inKernel, hasRuntime)))
} // namespace gpurunner
