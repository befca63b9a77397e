// Propagates constants and no-alias facts from launches to their kernels. The
// analysis is intraprocedural. The rest is left to the guard of
// core/FastGuard.h.

#include "IR/LaunchFacts.h"
#include "IR/Conventions.h"
#include "Transforms/Program/LaunchOperands.h"
#include "Transforms/Program/Passes.h"
#include "core/FastGuard.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace mlir;
using namespace gpurunner;
using Role = LaunchFacts::Role;

static constexpr StringLiteral rolesAttrName = "gpurunner.roles";
static constexpr StringLiteral constantsAttrName = "gpurunner.constants";
static constexpr StringLiteral provedAttrName = "gpurunner.proved";
static constexpr int64_t unknown = ShapedType::kDynamic;

Value gpurunner::stripCasts(Value memref) {
  while (auto cast = memref.getDefiningOp<memref::CastOp>())
    memref = cast.getSource();
  return memref;
}

bool gpurunner::isAlignedAllocation(Value memref) {
  auto alloc = memref.getDefiningOp<memref::AllocOp>();
  if (!alloc)
    return memref.getDefiningOp<gpu::AllocOp>();
  // By default, upstream rounds the address up to a multiple of the element's
  // size, which for other types need not be a power of two.
  Type element = alloc.getType().getElementType();
  auto vector = dyn_cast<VectorType>(element);
  return alloc.getAlignment() || element.isIntOrIndexOrFloat() ||
         isa<ComplexType>(element) || (vector && vector.getRank() < 2);
}

ValueRange gpurunner::getAllocatedSizes(Value memref) {
  if (auto alloc = memref.getDefiningOp<memref::AllocOp>())
    return alloc.getDynamicSizes();
  if (auto alloc = memref.getDefiningOp<gpu::AllocOp>())
    return alloc.getDynamicSizes();
  return {};
}

SmallVector<int64_t> gpurunner::findExtents(Value memref) {
  Value source = stripCasts(memref);
  auto type = dyn_cast<MemRefType>(source.getType());
  if (!type || !type.isStrided())
    return SmallVector<int64_t>(
        1 + 2 * cast<MemRefType>(memref.getType()).getRank(), unknown);

  SmallVector<int64_t> shape(type.getShape());
  ValueRange given = getAllocatedSizes(source);
  for (auto [axis, size] : llvm::enumerate(shape))
    if (size == unknown && !given.empty())
      if (auto constant =
              getConstantIntValue(given[type.getDynamicDimIndex(axis)]);
          constant && FastGuard::isSmall(*constant))
        size = *constant;

  if (type.getLayout().isIdentity())
    type = MemRefType::get(shape, type.getElementType());
  auto [strides, offset] = type.getStridesAndOffset();
  SmallVector<int64_t> extents = {offset};
  llvm::append_range(extents, shape);
  llvm::append_range(extents, strides);
  return extents;
}

/// The allocation or the constant global that `memref` is the whole of, or
/// null. Those are aligned, and distinct from one another.
static Operation *findObject(Value memref, SymbolTableCollection &symbols) {
  Operation *source = memref.getDefiningOp();
  while (isa_and_present<memref::CastOp, memref::CollapseShapeOp,
                         memref::ExpandShapeOp>(source))
    source = source->getOperand(0).getDefiningOp();
  if (auto use = dyn_cast_or_null<memref::GetGlobalOp>(source)) {
    auto global = symbols.lookupNearestSymbolFrom<memref::GlobalOp>(
        use, use.getNameAttr());
    return global && global.getConstantInitValue() ? global : nullptr;
  }
  return source && isAlignedAllocation(source->getResult(0)) ? source : nullptr;
}

/// Null unless all three are constants from 1 to `limit`.
static DenseI32ArrayAttr getConstantSizes(gpu::KernelDim3 given,
                                          int64_t limit) {
  SmallVector<int32_t, 3> sizes;
  for (Value value : {given.x, given.y, given.z}) {
    int64_t size = getConstantIntValue(value).value_or(0);
    if (size < 1 || size > limit)
      return {};
    sizes.push_back(static_cast<int32_t>(size));
  }
  return DenseI32ArrayAttr::get(given.x.getContext(), sizes);
}

using Launches = SmallVector<gpu::LaunchFuncOp, 1>;

llvm::MapVector<gpu::GPUFuncOp, Launches>
gpurunner::groupLaunches(ModuleOp module) {
  SymbolTableCollection symbols;
  llvm::MapVector<gpu::GPUFuncOp, Launches> kernels;
  module.walk([&](gpu::LaunchFuncOp launch) {
    if (auto kernel =
            symbols.lookupSymbolIn<gpu::GPUFuncOp>(module, launch.getKernel()))
      kernels[kernel].push_back(launch);
  });
  return kernels;
}

static void inferBlockSizes(ModuleOp module) {
  for (auto &[kernel, launches] : groupLaunches(module)) {
    auto blocks = llvm::map_to_vector(launches, [](gpu::LaunchFuncOp launch) {
      return getConstantSizes(launch.getBlockSizeOperandValues(), UINT16_MAX);
    });
    if (blocks.front() && llvm::all_equal(blocks) &&
        !kernel.getKnownBlockSizeAttr())
      kernel.setKnownBlockSizeAttr(blocks.front());
  }
}

namespace {
struct Facts {
  static Facts of(gpu::LaunchFuncOp launch, SymbolTableCollection &symbols);
  /// Keeps what holds for `other` too.
  void intersect(const Facts &other);

  SmallVector<int8_t> roles;
  SmallVector<int64_t> constants;
  bool isProved = true;
  /// Null unless it is a constant.
  DenseI32ArrayAttr grid;
};
} // namespace

Facts Facts::of(gpu::LaunchFuncOp launch, SymbolTableCollection &symbols) {
  Facts facts;
  auto add = [&](Role role, int64_t constant = unknown) {
    facts.roles.push_back(int8_t(role));
    facts.constants.push_back(constant);
  };
  facts.grid = getConstantSizes(launch.getGridSizeOperandValues(), INT32_MAX);
  auto written = launch->getAttrOfType<DenseBoolArrayAttr>(writtenAttrName);
  // Any other operand, such as a bare pointer, may alias the buffers.
  bool hasOpaqueOperands =
      !llvm::all_of(launch.getKernelOperands().getTypes(),
                    llvm::IsaPred<MemRefType, IntegerType, IndexType, FloatType,
                                  ComplexType, VectorType>);
  DenseSet<Operation *> objects;
  for (auto [i, operand] : llvm::enumerate(launch.getKernelOperands())) {
    if (!isa<MemRefType>(operand.getType())) {
      add(Role::Other, operand.getType().isIndex()
                           ? getConstantIntValue(operand).value_or(unknown)
                           : unknown);
      continue;
    }
    add(Role::Other);
    add(written[i] || hasOpaqueOperands ? Role::WrittenPointer
                                        : Role::ReadPointer);
    SmallVector<int64_t> extents = findExtents(operand);
    for (int64_t extent : extents)
      add(Role::Extent, extent);
    Operation *object = findObject(operand, symbols);
    facts.isProved &= object && objects.insert(object).second &&
                      llvm::all_of(extents, FastGuard::isSmall);
  }
  return facts;
}

void Facts::intersect(const Facts &other) {
  isProved &= other.isProved;
  if (grid != other.grid)
    grid = {};
  for (auto [own, theirs] : llvm::zip_equal(constants, other.constants))
    if (own != theirs)
      own = unknown;
}

static void inferLaunchFacts(ModuleOp module) {
  Builder builder(module);
  SymbolTableCollection symbols;
  for (auto &[kernel, launches] : groupLaunches(module)) {
    if (llvm::any_of(kernel.getArgumentTypes(),
                     llvm::IsaPred<UnrankedMemRefType>))
      continue;
    Facts facts = Facts::of(launches.front(), symbols);
    for (gpu::LaunchFuncOp launch : llvm::drop_begin(launches))
      facts.intersect(Facts::of(launch, symbols));
    if (facts.grid)
      kernel->setAttr(knownGridAttrName, facts.grid);
    kernel->setAttr(rolesAttrName, builder.getDenseI8ArrayAttr(facts.roles));
    kernel->setAttr(constantsAttrName,
                    builder.getDenseI64ArrayAttr(facts.constants));
    kernel->setAttr(provedAttrName, builder.getBoolAttr(facts.isProved));
  }
}

std::map<std::string, LaunchFacts>
gpurunner::readLaunchFacts(ModuleOp kernels) {
  std::map<std::string, LaunchFacts> all;
  for (auto kernel : kernels.getOps<gpu::GPUFuncOp>()) {
    auto roles = kernel->getAttrOfType<DenseI8ArrayAttr>(rolesAttrName);
    auto constants =
        kernel->getAttrOfType<DenseI64ArrayAttr>(constantsAttrName);
    auto isProved = kernel->getAttrOfType<BoolAttr>(provedAttrName);
    if (!roles || !constants || !isProved || roles.size() != constants.size())
      continue;
    LaunchFacts &facts = all[kernel.getName().str()];
    facts.isProved = isProved.getValue();
    if (auto grid = kernel->getAttrOfType<DenseI32ArrayAttr>(knownGridAttrName))
      llvm::copy(grid.asArrayRef(), facts.grid.begin());
    if (kernel->hasAttr(onlyFastAttrName))
      facts.versions = LaunchFacts::Versions::Fast;
    else if (kernel->hasAttr(onlyGeneralAttrName))
      facts.versions = LaunchFacts::Versions::General;
    for (auto [i, role] : llvm::enumerate(roles.asArrayRef())) {
      facts.roles.push_back(Role(role));
      if (constants[i] != unknown)
        facts.constants[i] = constants[i];
    }
  }
  return all;
}

namespace gpurunner {
#define GEN_PASS_DEF_INFERBLOCKSIZES
#define GEN_PASS_DEF_INFERLAUNCHFACTS
#include "Transforms/Program/Passes.h.inc"
GPURUNNER_DEFINE_PASS(InferBlockSizes, inferBlockSizes(getOperation()))
GPURUNNER_DEFINE_PASS(InferLaunchFacts, inferLaunchFacts(getOperation()))
} // namespace gpurunner
