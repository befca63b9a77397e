// Keeps for the trace what lowering loses: the layouts of memrefs, and the
// hardware's view of the accesses that are emulated element by element.

#include "Backends/CPU/CPULowering.h"
#include "Backends/CPU/Tracing.h"
#include "IR/BufferSpaces.h"
#include "IR/Emitter.h"
#include "IR/Sites.h"
#include "IR/Types.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;

static trace::Rows getRows(MemRefType type) {
  Type element = type.getElementType();
  if (!element.isIntOrIndexOrFloat() && !isa<VectorType, ComplexType>(element))
    return {};
  auto bytes = uint32_t(DataLayout().getTypeSize(element));
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (failed(type.getStridesAndOffset(strides, offset)) || strides.size() < 2 ||
      strides.back() != 1 || strides.end()[-2] <= 0)
    return {bytes};
  return {bytes, uint32_t(strides.end()[-2] * bytes)};
}

static SiteFacts describe(Operation *op) {
  SiteFacts facts;
  facts.isBufferAccess = op->getName().getStringRef().contains("raw") &&
                         op->getName().getStringRef().contains("buffer");
  for (Type type : op->getOperandTypes()) {
    auto memref = dyn_cast<MemRefType>(type);
    if (!memref)
      continue;
    if (!facts.rows.elementBytes || isWorkgroupMemory(memref))
      facts.rows = getRows(memref);
    auto space = dyn_cast_or_null<IntegerAttr>(memref.getMemorySpace());
    facts.isBufferAccess |= space && space.getInt() == fatPointerSpace;
  }
  SmallVector<Type> types(op->getResultTypes());
  llvm::append_range(types, op->getOperandTypes());
  for (Type type : types)
    if (auto vector = dyn_cast<VectorType>(type);
        vector && vector.getRank() && !facts.rows.vectorBytes &&
        !vector.getElementType().isInteger(1))
      facts.rows.vectorBytes =
          vector.getShape().back() * facts.rows.elementBytes;
  return facts;
}

static void recordSiteFacts(ModuleOp module) {
  std::vector<SiteFacts> all;
  module.walk([&](Operation *op) {
    SiteFacts facts = describe(op);
    if (!facts.rows.elementBytes && !facts.isBufferAccess)
      return;
    SiteId site = getSiteId(op->getLoc());
    all.resize(std::max<size_t>(all.size(), site + 1));
    all[site] = facts;
  });
  std::string bytes = serialize(all);
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  LLVM::GlobalOp::create(
      builder, module.getLoc(),
      LLVM::LLVMArrayType::get(builder.getI8Type(), bytes.size()),
      /*isConstant=*/true, LLVM::Linkage::External, siteFactsName,
      builder.getStringAttr(bytes));
}

static void mark(Emitter &emit, trace::Instruction instruction, Value address,
                 Value extra) {
  if (address.getType() != emit.getPointerType())
    address =
        LLVM::AddrSpaceCastOp::create(emit, emit.getPointerType(), address);
  emit.call(accessMarker, {},
            {emit.i64(std::bit_cast<int64_t>(instruction)), address, extra});
}

/// In the hardware's fragments, a lane's consecutive elements lie along a
/// column of B and of an accumulator of 8 rows by 32, and else along a row.
static trace::Instruction describeFragment(bool isStore, NVVM::MMAFrag part,
                                           int64_t rows, int64_t columns,
                                           int64_t bytes, bool isColumnMajor) {
  bool runsAlongColumns =
      part == NVVM::MMAFrag::b || (part == NVVM::MMAFrag::c && rows < columns);
  return {.op = isStore ? trace::Op::StoreFragment : trace::Op::LoadFragment,
          .bytes = uint8_t(bytes),
          .numLines = uint8_t(isColumnMajor ? columns : rows),
          .lineLength = uint8_t(isColumnMajor ? rows : columns),
          .isAccumulator = part == NVVM::MMAFrag::c,
          .runsAlongLines = isColumnMajor == runsAlongColumns};
}

template <typename Op>
static void markSubgroupMatrix(Op access, gpu::MMAMatrixType matrix,
                               Value memref) {
  using enum NVVM::MMAFrag;
  StringRef operand = matrix.getOperand();
  Emitter emit(access);
  mark(emit,
       describeFragment(!access->getNumResults(),
                        operand == "AOp"   ? a
                        : operand == "BOp" ? b
                                           : c,
                        matrix.getShape()[0], matrix.getShape()[1],
                        matrix.getElementType().getIntOrFloatBitWidth() / 8,
                        access.getTranspose().value_or(false)),
       emit.elementAddress(memref, access.getIndices()),
       emit.i64(access.getLeadDimension().getSExtValue()));
}

template <typename Op>
static void markWmma(Op access, NVVM::MMAFrag part) {
  using enum NVVM::MMATypes;
  NVVM::MMATypes type = access.getEltype();
  int64_t bytes = type == f64                   ? 8
                  : type == f16 || type == bf16 ? 2
                  : type == s8 || type == u8    ? 1
                                                : 4;
  Emitter emit(access);
  mark(
      emit,
      describeFragment(!access->getNumResults(), part,
                       part == NVVM::MMAFrag::b ? access.getK() : access.getM(),
                       part == NVVM::MMAFrag::a ? access.getK() : access.getN(),
                       bytes, access.getLayout() == NVVM::MMALayout::col),
      access.getPtr(), emit.wrap(access.getStride()).toBits(64));
}

static void markMatrixAccesses(ModuleOp module) {
  recordSiteFacts(module);
  for (auto load : collect<gpu::SubgroupMmaLoadMatrixOp>(module))
    markSubgroupMatrix(load, cast<gpu::MMAMatrixType>(load.getType()),
                       load.getSrcMemref());
  for (auto store : collect<gpu::SubgroupMmaStoreMatrixOp>(module))
    markSubgroupMatrix(store, store.getSrc().getType(), store.getDstMemref());
  for (auto load : collect<NVVM::WMMALoadOp>(module))
    markWmma(load, load.getFrag());
  for (auto store : collect<NVVM::WMMAStoreOp>(module))
    markWmma(store, NVVM::MMAFrag::c);
}

static void markAsyncCopies(ModuleOp module) {
  for (auto copy : collect<NVVM::CpAsyncOp>(module)) {
    Emitter emit(copy);
    Value source =
        LLVM::PtrToIntOp::create(emit, emit.getI64Type(), copy.getSrc());
    if (Value bytes = copy.getCpSize())
      source = emit.wrap(bytes).ne(0).select(source, 0);
    mark(emit,
         {.op = trace::Op::Copy,
          .bytes = uint8_t(copy.getSize()),
          .variant = copy.getModifier() == NVVM::LoadCacheModifierKind::CG
                         ? trace::Variant::BypassesCache
                         : trace::Variant::Plain},
         copy.getDst(), source);
  }
}

namespace gpurunner {
#define GEN_PASS_DEF_CPUMARKMATRIXACCESSES
#define GEN_PASS_DEF_CPUMARKASYNCCOPIES
#include "Backends/CPU/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CPUMarkMatrixAccesses, markMatrixAccesses(getOperation()))
GPURUNNER_DEFINE_PASS(CPUMarkAsyncCopies, markAsyncCopies(getOperation()))
} // namespace gpurunner
