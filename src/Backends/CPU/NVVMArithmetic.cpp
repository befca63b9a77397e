// Emulates the NVVM ops, intrinsics and libdevice functions that compute within
// one thread, and refuses the intrinsics that are left. The integer ones are
// here, and those on floats are behind NVVMFloats.h.

#include "Backends/CPU/CPULowering.h"
#include "Backends/CPU/NVVMFloats.h"
#include "IR/LaneEmitter.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;

static Value expand(NVVM::PermuteOp op) {
  // For each mode in order, what the low two bits of its selector stand for:
  // four selectors of the default mode, the last first.
  static constexpr uint64_t selectors[] = {0,
                                           0x6543'5432'4321'3210,
                                           0x0123'7012'6701'5670,
                                           0x3333'2222'1111'0000,
                                           0x3333'3222'3211'3210,
                                           0x3210'2210'1110'0000,
                                           0x3232'1010'3232'1010};
  Emitter emit(op);
  Int pool = emit.wrap(op.getLo()).toBits(64);
  if (op.getHi())
    pool = pool | emit.wrap(op.getHi()).toBits(64) << 32;
  Int selector = emit.wrap(op.getSelector()).toBits(64);
  if (uint64_t table = selectors[size_t(op.getMode())])
    selector = selector.like(table) >> (selector & 3) * 16;

  Int result = emit.i64(0);
  for (int i = 0; i < 4; ++i) {
    Int nibble = selector >> 4 * i;
    Int byte = pool >> (nibble & 7) * 8 & 255;
    // A nibble's top bit asks for the byte's sign instead.
    Int sign = (byte >> 7) * 255;
    result = result | (nibble & 8).ne(0).select(sign, byte) << 8 * i;
  }
  return result.toBits(32);
}

/// `first` is the element of B that goes with the first of A.
template <typename Op>
static Value expandDotProduct(Op op, int64_t first) {
  Emitter emit(op);
  auto read = [&](Value vector, int64_t i, NVVM::DotAccumulateType type) {
    return emit.wrap(emit.make<vector::ExtractOp>(vector, i))
        .to(op.getType(), type == NVVM::DotAccumulateType::SIGNED);
  };
  Int sum = emit.wrap(op.getC());
  for (int64_t i = 0; i < op.getA().getType().getNumElements(); ++i) {
    Int a = read(op.getA(), i, op.getAType());
    sum = sum + a * read(op.getB(), first + i, op.getBType());
  }
  return sum;
}

/// Null if `call` is not such an intrinsic.
static Value expandIntegerArithmetic(const NVVMIntrinsic &call) {
  Operation *op = call.op;
  Emitter emit(op);
  StringRef stem = call.words[0];
  bool isSigned = !call.words.back().starts_with("u");
  auto x = [&](unsigned i) { return emit.wrap(op->getOperand(i)); };
  if (stem == "mulhi")
    return isSigned
               ? arith::MulSIExtendedOp::create(emit, x(0), x(1)).getHigh()
               : arith::MulUIExtendedOp::create(emit, x(0), x(1)).getHigh();
  if (stem == "mul24") {
    Int a = x(0).toBits(24).to(emit.getI32Type(), isSigned);
    return a * x(1).toBits(24).to(emit.getI32Type(), isSigned);
  }
  if (stem == "sad") {
    Int difference = x(0) - x(1);
    Int isLess = emit.wrap(emit.make<arith::CmpIOp>(
        isSigned ? arith::CmpIPredicate::slt : arith::CmpIPredicate::ult,
        op->getOperand(0), op->getOperand(1)));
    return isLess.select(difference * -1, difference) + x(2);
  }
  auto join = [&](Int high, Int low) {
    Int shifted = high.toBits(64) << 32;
    return shifted | low.toBits(64);
  };
  if ((stem == "fshl" || stem == "fshr") &&
      op->getOperand(0).getType().isInteger(32)) {
    Int both = join(x(0), x(1)), count = x(2).min(32).toBits(64);
    return (stem == "fshl" ? both << count >> 32 : both >> count).toBits(32);
  }
  if (call.name == "lohi.i2d")
    return emit.fromBits(join(x(1), x(0)), emit.getF64Type());
  if (call.name == "d2i.lo" || call.name == "d2i.hi")
    return (emit.bitsOf(x(0)) >> (call.has("hi") ? 32 : 0)).toBits(32);
  return {};
}

/// The op for a call of one of libdevice's math functions, or null.
static Value expandLibdevice(CallOpInterface call) {
  auto callee = dyn_cast_or_null<FunctionOpInterface>(call.resolveCallable());
  StringRef name = callee && callee.isExternal() ? callee.getName() : "";
  if (!name.consume_front("__nv_") || call->getNumResults() != 1)
    return {};
  Type type = call->getResult(0).getType();
  name.consume_front("fast_");
  if (!(type.isF32() ? name.consume_back("f") : type.isF64()) ||
      !llvm::all_of(call->getOperandTypes(),
                    [&](Type one) { return one == type; }))
    return {};

  // The others have the same name in the math dialect.
  std::string opName = llvm::StringSwitch<std::string>(name)
                           .Case("fabs", "math.absf")
                           .Case("pow", "math.powf")
                           .Cases({"rint", "nearbyint"}, "math.roundeven")
                           .Case("fmax", "arith.maxnumf")
                           .Case("fmin", "arith.minnumf")
                           .Case("fmod", "arith.remf")
                           .Case("fdivide", "arith.divf")
                           .Default("math." + name.str());
  auto known = RegisteredOperationName::lookup(opName, call.getContext());
  if (!known || !known->hasTrait<OpTrait::SameOperandsAndResultType>() ||
      !known->hasInterface<arith::ArithFastMathInterface>())
    return {};
  unsigned arity = known->hasTrait<OpTrait::OneOperand>()           ? 1
                   : known->hasTrait<OpTrait::NOperands<2>::Impl>() ? 2
                                                                    : 3;
  if (call->getNumOperands() != arity)
    return {};
  OpBuilder builder(call);
  return builder
      .create(OperationState(call.getLoc(), *known, call->getOperands(), type))
      ->getResult(0);
}

static Value expandOp(Operation *op) {
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case([](NVVM::PermuteOp permute) { return expand(permute); })
      .Case([](NVVM::DotAccumulate4WayOp dot) {
        return expandDotProduct(dot, 0);
      })
      .Case([](NVVM::DotAccumulate2WayOp dot) {
        return expandDotProduct(dot, dot.getBHi() ? 2 : 0);
      })
      .Case([&](NVVM::RcpApproxFtzF32Op) {
        return expandFloatArithmetic(
            {op, "rcp.approx.ftz.f", {"rcp", "approx", "ftz", "f"}});
      })
      .Case(expandLibdevice)
      .Default([](Operation *other) { return expandConversion(other); });
}

static LogicalResult expandIntrinsic(const NVVMIntrinsic &call,
                                     const Target &target) {
  // Hints to the caches and the profiler.
  if (llvm::is_contained({"prefetch", "prefetchu", "applypriority", "pm"},
                         call.words[0])) {
    call.op->erase();
    return success();
  }
  Value result = call.name == "activemask"
                     ? LaneEmitter(call.op, target).activeLanes()
                     : expandIntegerArithmetic(call);
  if (!result)
    result = expandConversion(call);
  if (!result)
    result = expandFloatArithmetic(call);
  if (!result)
    return call.refuse(deviceName);
  replace(call.op, result);
  return success();
}

static LogicalResult expandNVVMArithmetic(ModuleOp module,
                                          const Target &target) {
  bool hasNVVM = hasNVVMOps(target);
  for (const NVVMIntrinsic &call : NVVMIntrinsic::collect(module))
    if (failed(hasNVVM ? expandIntrinsic(call, target)
                       : call.refuse(target.arch)))
      return failure();
  if (hasNVVM)
    module.walk([](Operation *op) {
      if (Value result = expandOp(op))
        replace(op, result);
    });
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_CPUEXPANDNVVMARITHMETIC
#include "Backends/CPU/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CPUExpandNVVMArithmetic,
                      expandNVVMArithmetic(getOperation(), orDefault(target)))
} // namespace gpurunner
