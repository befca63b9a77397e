// Turns NVVM's matrix ops into calls of the runtime, with the layouts of the
// PTX ISA's "Matrix Fragments" sections.

#include "Backends/CPU/CPULowering.h"
#include "Backends/CPU/Hooks.h"
#include "Backends/CPU/MatrixCall.h"
#include "IR/Sites.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;
using matrix::Element;

namespace {
class TensorCoreExpansion : EmulatorEmitter {
public:
  TensorCoreExpansion(Operation *op, const Target &target, bool sanitize)
      : EmulatorEmitter(op, target), op(op), sanitize(sanitize) {}

  LogicalResult run();

private:
  /// The op's result, null if it has none, or nullopt if it is unsupported.
  using Expansion = std::optional<Value>;

  SmallVector<Value> multiply(const matrix::Product &product, ValueRange a,
                              ValueRange b, ValueRange c, TypeRange results,
                              Value metadata = {}, int64_t selector = 0);
  Expansion expand(NVVM::MmaOp mma);
  Expansion expand(NVVM::MmaSpOp mma);
  Expansion expand(nvgpu::MmaSparseSyncOp mma);
  Expansion expand(NVVM::WMMAMmaOp mma);
  Expansion expand(NVVM::WMMALoadOp load);
  Expansion expand(NVVM::WMMAStoreOp store);
  Expansion expand(NVVM::LdMatrixOp load);
  Expansion expand(NVVM::StMatrixOp store);
  Expansion expand(NVVM::WgmmaMmaAsyncOp mma);
  template <typename Op>
  void moveFragment(Op access, NVVM::MMAFrag part, Value file, int64_t bytes);
  Value track(EmulatorCall callee, ArrayRef<Argument> arguments = {}) {
    return sanitize ? emulate(callee, arguments) : Value();
  }

  Operation *op;
  bool sanitize;
};
} // namespace

/// For MMATypes and WGMMATypes, which use PTX's names.
static std::optional<Element> getElement(auto type) {
  using enum Element;
  return llvm::StringSwitch<std::optional<Element>>(stringifyEnum(type))
      .Case("f64", F64)
      .Case("f32", F32)
      .Case("tf32", TF32)
      .Case("f16", F16)
      .Case("bf16", BF16)
      .Case("e4m3", E4M3)
      .Case("e5m2", E5M2)
      .Case("s32", S32)
      .Case("s8", S8)
      .Case("u8", U8)
      .Case("s4", S4)
      .Case("u4", U4)
      .Case("b1", B1)
      .Default(std::nullopt);
}

static Element getAccumulator(Type word) {
  Type type = getElementTypeOrSelf(word);
  return type.isF16()   ? Element::F16
         : type.isF32() ? Element::F32
         : type.isF64() ? Element::F64
                        : Element::S32;
}

//===----------------------------------------------------------------------===//
// mma.sync. A lane's group, lane / 4, picks the row (of B, the column), and its
// place in the group a run of elements along that.
//===----------------------------------------------------------------------===//

/// In A, or in B transposed, which has `numLines` rows.
static Coordinate locateFactor(int64_t lane, int64_t i, Element element,
                               int64_t numLines) {
  int64_t run = std::max(32 / getWidth(element), 1U), word = i / run;
  int64_t halves = numLines / 8;
  return {lane / 4 + word % halves * 8,
          (lane % 4 + word / halves * 4) * run + i % run};
}

/// In the metadata of a sparse A, of which only some lanes of each group have a
/// part. `selector` says which.
static std::optional<Coordinate> locateMetadata(int64_t lane, int64_t i,
                                                const matrix::Product &product,
                                                int64_t selector) {
  int64_t slotWidth = matrix::Instruction::getSlotWidth(product.a);
  int64_t numParts = product.k / 2 * getWidth(product.a) / slotWidth / 8;
  int64_t part = lane % 4 % numParts;
  if (lane % 4 / numParts != selector)
    return std::nullopt;
  return slotWidth == 16
             ? Coordinate{lane / 4 + i / 8 * 8, part * 8 + i % 8}
             : Coordinate{lane / 4 + part % 2 * 8, part / 2 * 16 + i};
}

SmallVector<Value>
TensorCoreExpansion::multiply(const matrix::Product &product, ValueRange a,
                              ValueRange b, ValueRange c, TypeRange results,
                              Value metadata, int64_t selector) {
  auto locateA = [&](int64_t lane, int64_t i) {
    return locateFactor(lane, i, product.a, product.m);
  };
  auto locateB = [&](int64_t lane, int64_t i) {
    Coordinate at = locateFactor(lane, i, product.b, product.n);
    return Coordinate{at.column, at.row};
  };
  auto locateC = [](int64_t lane, int64_t i) {
    return Coordinate{lane / 4 + i / 2 * 8, lane % 4 * 2 + i % 2};
  };
  Fragment sparsity;
  if (metadata)
    sparsity = {{metadata}, [&](int64_t lane, int64_t i) {
                  return locateMetadata(lane, i, product, selector);
                }};
  return emitProduct(*this, product, 1, {a, locateA}, {b, locateB},
                     {c, locateC}, results, sparsity);
}

/// For MmaOp and MmaSpOp. Returns none for what an H100 lacks.
template <typename Op>
static std::optional<matrix::Product> getProduct(Op mma) {
  auto getFactor = [](std::optional<NVVM::MMATypes> given, ValueRange words) {
    return getElement(
        given ? *given
              : *NVVM::MmaOp::inferOperandMMAType(words[0].getType(), false));
  };
  std::optional<Element> a = getFactor(mma.getMultiplicandAPtxType(),
                                       mma.getOperandA()),
                         b = getFactor(mma.getMultiplicandBPtxType(),
                                       mma.getOperandB());
  NVVM::MMAShapeAttr shape = mma.getShape();
  // In Volta's f16 form, each eighth of a warp has a product of its own.
  if (!a || !b || (shape.getM() == 8 && a == Element::F16))
    return std::nullopt;
  return matrix::Product{
      uint16_t(shape.getM()),
      uint16_t(shape.getN()),
      uint16_t(shape.getK()),
      *a,
      *b,
      getAccumulator(mma.getOperandC()[0].getType()),
      getAccumulator(EmulatorEmitter::getMembers(mma.getType())[0]),
      matrix::Arithmetic::HopperWarp,
      mma.getIntOverflowBehavior() == NVVM::MMAIntOverflow::satfinite};
}

TensorCoreExpansion::Expansion TensorCoreExpansion::expand(NVVM::MmaOp mma) {
  std::optional<matrix::Product> product = getProduct(mma);
  if (!product)
    return std::nullopt;
  product->xors = mma.getB1Op() == NVVM::MMAB1Op::xor_popc;
  return pack(mma.getType(),
              multiply(*product, mma.getOperandA(), mma.getOperandB(),
                       mma.getOperandC(), getMembers(mma.getType())));
}

TensorCoreExpansion::Expansion TensorCoreExpansion::expand(NVVM::MmaSpOp mma) {
  std::optional<matrix::Product> product = getProduct(mma);
  std::optional<int64_t> selector =
      getConstantIntValue(mma.getSparsitySelector());
  if (!product || !selector || mma.getKind())
    return std::nullopt;
  return pack(mma.getType(),
              multiply(*product, mma.getOperandA(), mma.getOperandB(),
                       mma.getOperandC(), getMembers(mma.getType()),
                       mma.getSparseMetadata(), *selector));
}

/// Upstream turns this op into inline PTX.
TensorCoreExpansion::Expansion
TensorCoreExpansion::expand(nvgpu::MmaSparseSyncOp mma) {
  auto flatten = [&](TypedValue<VectorType> matrix) {
    VectorType type = matrix.getType();
    return make<vector::ShapeCastOp>(
        VectorType::get(type.getNumElements(), type.getElementType()), matrix);
  };
  Type type = getElementTypeOrSelf(mma.getMatrixA());
  Element factor = type.isF16()        ? Element::F16
                   : type.isBF16()     ? Element::BF16
                   : type.isF32()      ? Element::TF32
                   : type.isInteger(8) ? Element::S8
                                       : Element::S4;
  Element sum = getAccumulator(mma.getType());
  auto [m, n, k] = mma.getMmaShapeAsArray();
  // The verifier also accepts multiples of the hardware's shapes.
  if (m != 16 || n != 8 ||
      !llvm::is_contained({256, 512}, k * getWidth(factor)))
    return std::nullopt;
  Value a = flatten(mma.getMatrixA()), b = flatten(mma.getMatrixB());
  Value result = multiply(
      {uint16_t(m), uint16_t(n), uint16_t(k), factor, factor, sum, sum,
       matrix::Arithmetic::HopperWarp, /*saturates=*/sum == Element::S32},
      a, b, flatten(mma.getMatrixC()), {}, mma.getSparseMetadata(),
      mma.getSparsitySelector())[0];
  return make<vector::ShapeCastOp>(mma.getType(), result);
}

//===----------------------------------------------------------------------===//
// wmma. Its layouts are unspecified, so they are those of gpu.subgroup_mma.
//===----------------------------------------------------------------------===//

TensorCoreExpansion::Expansion
TensorCoreExpansion::expand(NVVM::WMMAMmaOp mma) {
  int m = int(mma.getM()), n = int(mma.getN()), k = int(mma.getK());
  auto countWords = [&](NVVM::MMAFrag part) {
    return NVVM::inferMMAType(mma.getEltypeA(), part,
                              part == NVVM::MMAFrag::a ? m : k,
                              part == NVVM::MMAFrag::a ? k : n, getContext())
        .second;
  };
  ValueRange words = mma.getArgs();
  size_t numA = countWords(NVVM::MMAFrag::a),
         numB = countWords(NVVM::MMAFrag::b);
  Element factor = *getElement(mma.getEltypeA()),
          sum = *getElement(mma.getEltypeB());
  return pack(
      mma.getType(),
      emitProduct(
          *this,
          {uint16_t(m), uint16_t(n), uint16_t(k), factor, factor, sum, sum,
           matrix::Arithmetic::HopperWarp},
          1, inRowOrder(words.take_front(numA), m, k, subgroupSize),
          inRowOrder(words.slice(numA, numB), k, n, subgroupSize),
          inRowOrder(words.drop_front(numA + numB), m, n, subgroupSize)));
}

/// Copies between memory and the fragment in `file`, which repeats itself if it
/// has more `bytes` than its share of the matrix.
template <typename Op>
void TensorCoreExpansion::moveFragment(Op access, NVVM::MMAFrag part,
                                       Value file, int64_t bytes) {
  int64_t rows = part == NVVM::MMAFrag::b ? access.getK() : access.getM();
  int64_t columns = part == NVVM::MMAFrag::a ? access.getK() : access.getN();
  int64_t width = getWidth(*getElement(access.getEltype()));
  int64_t count = rows * columns / subgroupSize;
  Type type = getIntegerType(width);
  Int first = laneId() * count;
  syncLanes(mask(-1));
  for (int64_t i = 0; i < bytes * 8 / width; ++i) {
    Int position = first + i % count;
    Int line = position / columns, within = position % columns;
    if (access.getLayout() == NVVM::MMALayout::col)
      std::swap(line, within);
    Value place = LLVM::GEPOp::create(
        *this, access.getPtr().getType(), type, access.getPtr(),
        ValueRange{line * access.getStride() + within});
    if (isa<NVVM::WMMALoadOp>(op))
      storeRegisters(file, i * width / 8,
                     Value(LLVM::LoadOp::create(*this, type, place)));
    else
      LLVM::StoreOp::create(*this, loadRegisters(file, i * width / 8, type)[0],
                            place);
  }
  syncLanes(mask(-1));
}

TensorCoreExpansion::Expansion
TensorCoreExpansion::expand(NVVM::WMMALoadOp load) {
  int64_t bytes = countBytes(load.getType());
  Value file = getRegisterFile(bytes);
  moveFragment(load, load.getFrag(), file, bytes);
  return loadRegisters(file, 0, load.getType())[0];
}

TensorCoreExpansion::Expansion
TensorCoreExpansion::expand(NVVM::WMMAStoreOp store) {
  int64_t bytes = countBytes(store.getArgs().getTypes());
  Value file = getRegisterFile(bytes);
  storeRegisters(file, 0, store.getArgs());
  moveFragment(store, NVVM::MMAFrag::c, file, bytes);
  return Value();
}

//===----------------------------------------------------------------------===//
// ldmatrix, stmatrix and wgmma, whose layouts the runtime knows
//===----------------------------------------------------------------------===//

TensorCoreExpansion::Expansion
TensorCoreExpansion::expand(NVVM::LdMatrixOp load) {
  if (load.getEltType() != NVVM::LdStMatrixEltType::B16)
    return std::nullopt;
  Value file = getRegisterFile(countBytes(load.getType()));
  emulate(EmulatorCall::LoadMatrices,
          {load.getPtr(), file, load.getNum(),
           load.getLayout() == NVVM::MMALayout::col});
  return loadRegisters(file, 0, load.getType())[0];
}

TensorCoreExpansion::Expansion
TensorCoreExpansion::expand(NVVM::StMatrixOp store) {
  if (store.getEltType() != NVVM::LdStMatrixEltType::B16)
    return std::nullopt;
  Value file = getRegisterFile(countBytes(store.getSources().getTypes()));
  storeRegisters(file, 0, store.getSources());
  emulate(EmulatorCall::StoreMatrices,
          {store.getPtr(), file, store.getSources().size(),
           store.getLayout() == NVVM::MMALayout::col});
  return Value();
}

TensorCoreExpansion::Expansion
TensorCoreExpansion::expand(NVVM::WgmmaMmaAsyncOp mma) {
  NVVM::MMAShapeAttr shape = mma.getShape();
  Element sum = *getElement(mma.getTypeD());
  matrix::Wgmma wgmma{
      {.m = uint16_t(shape.getM()),
       .n = uint16_t(shape.getN()),
       .k = uint16_t(shape.getK()),
       .a = *getElement(mma.getTypeA()),
       .b = *getElement(mma.getTypeB()),
       .c = sum,
       .d = sum,
       .arithmetic = matrix::Arithmetic::HopperWarpgroup,
       .saturates = mma.getSatfinite() == NVVM::MMAIntOverflow::satfinite,
       .negatesA = mma.getScaleA() == NVVM::WGMMAScaleIn::neg,
       .negatesB = mma.getScaleB() == NVVM::WGMMAScaleIn::neg},
      mma.getLayoutA() == NVVM::MMALayout::col,
      mma.getLayoutB() == NVVM::MMALayout::row,
      mma.getScaleD() == NVVM::WGMMAScaleOut::one};

  Value accumulator = mma.getInouts();
  Type type = accumulator.getType();
  int64_t bytes = countBytes(type);
  if (bytes * 8 != shape.getN() / 2 * getWidth(sum))
    return std::nullopt;
  std::string suffix =
      concat(".", bytes, ".", stringifyEnum(mma.getTypeD()).str());
  Value file = getRegisterFile(bytes);
  storeRegisters(file, 0, accumulator);
  Value chained =
      sanitize ? call(hook::ticketOf.str() + suffix, getI64Type(), accumulator)
               : Value();
  Value ticket = emulate(EmulatorCall::Wgmma,
                         {constantData(getBytes(wgmma)), file,
                          mma.getDescriptorA(), mma.getDescriptorB(), chained});
  Value result = loadRegisters(file, 0, type)[0];
  return sanitize ? call(hook::inFlight.str() + suffix, type, {result, ticket})
                  : result;
}

LogicalResult TensorCoreExpansion::run() {
  using namespace NVVM;
  Expansion result =
      llvm::TypeSwitch<Operation *, Expansion>(op)
          .Case<MmaOp, MmaSpOp, nvgpu::MmaSparseSyncOp, WMMAMmaOp, WMMALoadOp,
                WMMAStoreOp, LdMatrixOp, StMatrixOp, WgmmaMmaAsyncOp>(
              [&](auto specific) { return expand(specific); })
          .Case([&](WgmmaFenceAlignedOp) {
            return track(EmulatorCall::WgmmaFence);
          })
          .Case([&](WgmmaGroupSyncAlignedOp) {
            return track(EmulatorCall::WgmmaCommit);
          })
          .Case([&](WgmmaWaitGroupSyncOp wait) {
            return track(EmulatorCall::WgmmaWait, {wait.getGroup()});
          });
  if (!result)
    return emitUnsupported(getLoc()) << "this form of '" << op->getName()
                                     << "' is not supported on the CPU device";
  if (*result)
    op->getResult(0).replaceAllUsesWith(*result);
  op->erase();
  return success();
}

static LogicalResult expandTensorCoreOps(ModuleOp module, const Target &target,
                                         bool sanitize) {
  using namespace NVVM;
  for (Operation *op :
       collect<MmaOp, MmaSpOp, nvgpu::MmaSparseSyncOp, WMMAMmaOp, WMMALoadOp,
               WMMAStoreOp, LdMatrixOp, StMatrixOp, WgmmaMmaAsyncOp,
               WgmmaFenceAlignedOp, WgmmaGroupSyncAlignedOp,
               WgmmaWaitGroupSyncOp>(module))
    if (failed(TensorCoreExpansion(op, target, sanitize).run()))
      return failure();
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_CPUEXPANDTENSORCOREOPS
#include "Backends/CPU/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CPUExpandTensorCoreOps,
                      expandTensorCoreOps(getOperation(), orDefault(target),
                                          sanitize))
} // namespace gpurunner
