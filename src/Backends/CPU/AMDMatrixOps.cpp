// MFMA, its sparse and scaled forms, and WMMA, with the hardware's layouts. An
// op's name gives its shape and types: `FAMILY.SUM.MxNxK[.]A[.B]`.

#include "Backends/CPU/AMDEmitter.h"
#include "Backends/CPU/MatrixCall.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;
using matrix::Element;
using Expansion = AMDEmitter::Expansion;

namespace {
class ProductExpansion {
public:
  explicit ProductExpansion(AMDEmitter &emit);

  Expansion expandDense();
  Expansion expandSparse();
  Expansion expandScaled();
  Expansion expandWMMA();

private:
  using Layout = decltype(Fragment::locate);

  Element findElement(StringRef name) const;
  ParseResult checkOperands(ArrayRef<int64_t> widths);
  Layout getInputLayout(int64_t run) const;
  Layout getOutputLayout() const;
  FailureOr<Value> applyScale(unsigned side, bool isScaled, int64_t &run);
  Value multiply(const Layout &a, const Layout &b, const Layout &c,
                 const Fragment &indices = {});

  AMDEmitter &emit;
  SmallVector<Value> operands;
  matrix::Product product{.arithmetic = matrix::Arithmetic::Fused};
  /// The independent products that one instruction makes.
  int64_t blocks = 1;
  /// A lane's elements of A or B, and of C.
  int64_t numInputs = 0, numOutputs = 0;
};
} // namespace

Element ProductExpansion::findElement(StringRef name) const {
  using enum Element;
  bool isFNUZ = emit.generation == CDNA3;
  return llvm::StringSwitch<Element>(name)
      .Case("f64", F64)
      .Case("f32", F32)
      .Case("xf32", TF32)
      .Case("f16", F16)
      .Case("fp8", isFNUZ ? E4M3FNUZ : E4M3)
      .Case("bf8", isFNUZ ? E5M2FNUZ : E5M2)
      .Case("i32", S32)
      .Cases({"i8", "iu8"}, S8)
      .Case("iu4", S4)
      // Also for f8f6f4, whose scaled values bf16 holds exactly.
      .Default(BF16);
}

ProductExpansion::ProductExpansion(AMDEmitter &emit)
    : emit(emit), operands(emit.op->getOperands()) {
  static const llvm::Regex pattern(
      "[.]([^.]+)[.]([0-9]+)x[0-9]+x([0-9]+)[.]?([^._]+)[._]?(bf8|fp8)?");
  SmallVector<StringRef> parts;
  pattern.match(emit.name, &parts);
  product.c = product.d = findElement(parts[1]);
  parts[2].getAsInteger(10, product.m);
  product.n = product.m;
  parts[3].getAsInteger(10, product.k);
  product.a = findElement(parts[4]);
  product.b = parts[5].empty() ? product.a : findElement(parts[5]);

  // A lane has at least this many inputs, so a small shape comes in blocks.
  int64_t leastInputs = getWidth(product.a) >= 32     ? 1
                        : emit.name.ends_with("bf16") ? 2
                                                      : 4;
  int64_t size = int64_t(product.m) * product.k;
  blocks = std::max<int64_t>(emit.subgroupSize * leastInputs / size, 1);
  numInputs = size * blocks / emit.subgroupSize;
  numOutputs = blocks * product.m * product.n / emit.subgroupSize;
}

/// The dialect leaves these ops' types open. A width of 0 is checked elsewhere.
ParseResult ProductExpansion::checkOperands(ArrayRef<int64_t> widths) {
  if (emit.subgroupSize != (emit.generation & CDNA ? 64 : 32))
    return emit.op->emitOpError("is not emulated for this size of wave");
  if (operands.size() != widths.size())
    return emit.op->emitOpError("needs ") << widths.size() << " operands";
  for (auto [i, operand, width] : llvm::enumerate(operands, widths))
    if (width && (getRegisterWidth(operand.getType()) != width ||
                  isa<LLVM::LLVMPointerType>(operand.getType())))
      return emit.op->emitOpError("needs ")
             << width << " bits as operand #" << i << " on this target";
  return success();
}

/// For A, and for B transposed. The lanes go down the rows, then through the
/// blocks, and then take turns along k, each for `run` elements.
ProductExpansion::Layout ProductExpansion::getInputLayout(int64_t run) const {
  int64_t rows = product.m, turns = emit.subgroupSize / (rows * blocks);
  return [=, this](int64_t lane, int64_t i) {
    int64_t turn = i / run * turns + lane / (rows * blocks);
    return Coordinate{lane % rows, turn * run + i % run, lane / rows % blocks};
  };
}

/// The lanes go along the columns, and then take turns down the rows, each for
/// four of them, or one of f64. Blocks of 4x4 lie side by side.
ProductExpansion::Layout ProductExpansion::getOutputLayout() const {
  int64_t size = product.m, run = product.c == Element::F64 ? 1 : 4;
  int64_t abreast = size == 4 ? blocks : 1, turns = 64 / (size * abreast);
  return [=](int64_t lane, int64_t i) {
    int64_t row = (i / run * turns + lane / (size * abreast)) * run + i % run;
    return Coordinate{row % size, lane % size,
                      row / size + lane / size % abreast};
  };
}

/// `b` is the layout of B transposed.
Value ProductExpansion::multiply(const Layout &a, const Layout &b,
                                 const Layout &c, const Fragment &indices) {
  auto transposed = [&](int64_t lane, int64_t i) {
    Coordinate at = *b(lane, i);
    return Coordinate{at.column, at.row, at.batch};
  };
  return emitProduct(emit, product, blocks, {{operands[0]}, a},
                     {{operands[1]}, transposed}, {{operands[2]}, c},
                     /*resultTypes=*/{}, indices)[0];
}

Expansion ProductExpansion::expandDense() {
  int64_t inputWidth = numInputs * getWidth(product.a);
  int64_t cbsz = 0, abid = 0, blgp = 0;
  if (checkOperands({inputWidth, inputWidth, numOutputs * getWidth(product.c),
                     32, 32, 32}) ||
      emit.readImmediate(3, llvm::Log2_64(blocks) + 1, cbsz) ||
      emit.readImmediate(4, 1 << cbsz, abid) || emit.readImmediate(5, 8, blgp))
    return failure();

  // f64 has no permutations. From CDNA 3 on, `blgp` negates its operands.
  if (product.c == Element::F64) {
    for (unsigned i = 0; i < 3; ++i)
      if (emit.generation != CDNA2 && blgp >> i & 1)
        operands[i] = emit.make<arith::NegFOp>(operands[i]);
    cbsz = blgp = 0;
  }
  // Each 2^cbsz blocks share the A of one of them.
  Int lane = emit.laneId(), all = emit.mask(-1);
  if (cbsz)
    operands[0] = emit.readLane(all, operands[0],
                                (lane & ~(((1 << cbsz) - 1) * product.m)) |
                                    abid * product.m);
  // B comes from one half of the wave, the next quarter, or one quarter.
  if (blgp)
    operands[1] = emit.readLane(all, operands[1],
                                blgp < 3    ? lane % 32 + (blgp - 1) * 32
                                : blgp == 3 ? (lane + 16) % 64
                                            : lane % 16 + (blgp - 4) * 16);
  Layout inputs = getInputLayout(numInputs);
  return multiply(inputs, inputs, getOutputLayout());
}

/// A has two elements of each four along k, and two bits for each say which.
Expansion ProductExpansion::expandSparse() {
  int64_t width = getWidth(product.a), numStored = numInputs / 2;
  int64_t cbsz = 0, abid = 0;
  if (checkOperands({numStored * width, numInputs * width, numOutputs * 32, 32,
                     32, 32}) ||
      emit.readImmediate(4, 8, cbsz) || emit.readImmediate(5, 16, abid))
    return failure();
  // The register may have room for several sets of indices.
  Int indices =
      emit.toInteger(operands[3]) >> (cbsz ? 0 : abid * 2 * numStored % 32);
  Layout stored = getInputLayout(numStored);
  return multiply(stored, getInputLayout(128 / width), getOutputLayout(),
                  {{indices.toBits(2 * numStored)}, stored});
}

/// Turns A or B into bf16, and sets the `run` of its layout. Each 32 elements
/// along k have a scale, and the lanes take turns to hold those.
FailureOr<Value> ProductExpansion::applyScale(unsigned side, bool isScaled,
                                              int64_t &run) {
  const FloatType formats[] = {
      emit.getType<Float8E4M3FNType>(), emit.getType<Float8E5M2Type>(),
      emit.getType<Float6E2M3FNType>(), emit.getType<Float6E3M2FNType>(),
      emit.getType<Float4E2M1FNType>()};
  int64_t code = 0, byte = 0;
  if (emit.readImmediate(3 + side, std::size(formats), code) ||
      emit.readImmediate(5 + 2 * side, 4, byte))
    return failure();
  FloatType format = formats[code];
  if (getRegisterWidth(operands[side].getType()) < 32 * format.getWidth())
    return emit.op->emitOpError("needs 32 elements as operand #") << side;
  run = format.getWidth() == 8 ? 16 : 32;

  Value values = emit.unpackFloats(emit.toInteger(operands[side]), format, 32);
  if (isScaled) {
    Int exponent = emit.toInteger(operands[6 + 2 * side]) >> 8 * byte;
    Value own = emit.decodeScale(exponent);
    Int lane = emit.laneId();
    SmallVector<Value> scales;
    for (int64_t first = 0; first < 32; first += run) {
      Int group = (lane / product.m * run + first * 64 / product.m) / 32;
      Int holder = group * product.m + lane % product.m;
      scales.append(run, run == 32 ? own
                                   : emit.readLane(emit.mask(-1), own, holder));
    }
    values = emit.make<arith::MulFOp>(
        values, vector::FromElementsOp::create(emit, values.getType(), scales));
  }
  return Value((emit.bitsOf(values) >> 16).toBits(16));
}

Expansion ProductExpansion::expandScaled() {
  if (checkOperands({0, 0, numOutputs * 32, 32, 32, 32, 32, 32, 32}))
    return failure();
  // With two constant zeros, LLVM picks the instruction that has no scales.
  bool isScaled = !matchPattern(operands[6], m_Zero()) ||
                  !matchPattern(operands[8], m_Zero());
  int64_t runs[2];
  for (unsigned side : {0, 1}) {
    FailureOr<Value> scaled = applyScale(side, isScaled, runs[side]);
    if (failed(scaled))
      return failure();
    operands[side] = *scaled;
  }
  return multiply(getInputLayout(runs[0]), getInputLayout(runs[1]),
                  getOutputLayout());
}

Expansion ProductExpansion::expandWMMA() {
  auto isSet = [&](StringRef name) {
    auto flag = emit.op->getAttrOfType<BoolAttr>(name);
    return flag && flag.getValue();
  };
  int64_t width = getWidth(product.a), outputWidth = getWidth(product.c);
  if (product.c == Element::S32) {
    Element plain = width == 8 ? Element::U8 : Element::U4;
    product.a = isSet("signA") ? product.a : plain;
    product.b = isSet("signB") ? product.b : plain;
    product.saturates = isSet("clamp");
  }
  if (emit.generation == RDNA4) {
    if (checkOperands({numInputs * width, numInputs * width, 8 * outputWidth}))
      return failure();
    Layout inputs = getInputLayout(width == 16 ? 4 : numInputs);
    return multiply(inputs, inputs, [](int64_t lane, int64_t i) {
      return Coordinate{lane / 16 * 8 + i, lane % 16};
    });
  }

  // In RDNA 3, each half of the wave must hold all of A and B. They work out
  // the even and the odd rows, in one half of each register if those are short.
  if (checkOperands({16 * width, 16 * width, 256}))
    return failure();
  product.m = 8;
  blocks = 2;
  int64_t step = 32 / outputWidth, first = isSet("opsel");
  auto only = [](bool isUsed, Coordinate at) {
    return isUsed ? std::optional(at) : std::nullopt;
  };
  return multiply(
      [&](int64_t lane, int64_t i) {
        return only(lane % 2 == lane / 16, {lane % 16 / 2, i, lane / 16});
      },
      [](int64_t lane, int64_t i) {
        return Coordinate{lane % 16, i, lane / 16};
      },
      [&](int64_t lane, int64_t i) {
        return only(i % step == first, {i / step, lane % 16, lane / 16});
      });
}

Expansion cpu::expandAMDMatrixOp(AMDEmitter &emit) {
  ProductExpansion expansion(emit);
  return emit.name.starts_with("wmma")         ? expansion.expandWMMA()
         : emit.name.starts_with("smfmac")     ? expansion.expandSparse()
         : emit.name.starts_with("mfma.scale") ? expansion.expandScaled()
                                               : expansion.expandDense();
}
