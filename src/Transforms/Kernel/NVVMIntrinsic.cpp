// Checks the calls of NVIDIA's intrinsics against LLVM's table, since MLIR's
// verifier does not, and upgrades the retired names that kernels still use.

#include "Transforms/Kernel/NVVMIntrinsic.h"
#include "IR/Emitter.h"
#include "IR/Sites.h"
#include "Transforms/Kernel/Passes.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace gpurunner;

static constexpr StringLiteral prefix = "llvm.nvvm.";

std::optional<NVVMIntrinsic> NVVMIntrinsic::match(Operation *op) {
  StringRef name;
  if (auto intrinsic = dyn_cast<LLVM::CallIntrinsicOp>(op))
    name = intrinsic.getIntrin();
  else if (auto call = dyn_cast<CallOpInterface>(op))
    if (auto callee = dyn_cast<SymbolRefAttr>(call.getCallableForCallee()))
      name = callee.getLeafReference();
  if (!name.consume_front(prefix) || op->getNumResults() > 1 ||
      !llvm::all_of(op->getOperandTypes(), LLVM::isCompatibleType) ||
      !llvm::all_of(op->getResultTypes(), LLVM::isCompatibleType))
    return std::nullopt;
  NVVMIntrinsic intrinsic{op, name};
  name.split(intrinsic.words, '.');
  return intrinsic;
}

SmallVector<NVVMIntrinsic, 0> NVVMIntrinsic::collect(Operation *root) {
  SmallVector<NVVMIntrinsic, 0> calls;
  root->walk([&](Operation *op) {
    if (std::optional<NVVMIntrinsic> call = match(op))
      calls.push_back(std::move(*call));
  });
  return calls;
}

LogicalResult NVVMIntrinsic::refuse(StringRef where) const {
  return emitUnsupported(op->getLoc())
         << "'" << prefix << name << "' is not supported on " << where;
}

/// Returns whether `call` had a retired name, and is replaced.
static bool upgrade(const NVVMIntrinsic &call) {
  Operation *op = call.op;
  Emitter emit(op);
  if (call.name == "barrier0" && !op->getNumOperands() &&
      !op->getNumResults()) {
    gpu::BarrierOp::create(emit);
    op->erase();
    return true;
  }
  if (!call.name.starts_with("tanh.approx") || op->getNumOperands() != 1 ||
      !llvm::equal(op->getOperandTypes(), op->getResultTypes()) ||
      !getElementTypeOrSelf(op->getOperand(0)).isFloat())
    return false;
  replace(op, Value(LLVM::TanhOp::create(emit, op->getOperand(0),
                                         LLVM::FastmathFlags::afn)));
  return true;
}

static LogicalResult check(const NVVMIntrinsic &call) {
  Operation *op = call.op;
  std::string name = (prefix + call.name).str();
  llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID(name);
  if (id == llvm::Intrinsic::not_intrinsic)
    return emitUnsupported(op->getLoc())
           << "LLVM has no intrinsic '" << name << "'";

  llvm::LLVMContext context;
  LLVM::TypeToLLVMIRTranslator types(context);
  auto *type = llvm::FunctionType::get(
      op->getNumResults() ? types.translateType(op->getResult(0).getType())
                          : llvm::Type::getVoidTy(context),
      llvm::map_to_vector(op->getOperandTypes(),
                          [&](Type one) { return types.translateType(one); }),
      /*isVarArg=*/false);
  SmallVector<llvm::Type *> overloads;
  if (llvm::Intrinsic::getIntrinsicSignature(id, type, overloads))
    return success();
  InFlightDiagnostic error = op->emitError()
                             << "'" << name << "' cannot be called as '"
                             << llvm::to_string(*type) << "'";
  if (!llvm::Intrinsic::isOverloaded(id))
    error << "; its type is '"
          << llvm::to_string(*llvm::Intrinsic::getType(context, id)) << "'";
  return error;
}

static LogicalResult checkNVVMIntrinsics(ModuleOp module) {
  for (const NVVMIntrinsic &call : NVVMIntrinsic::collect(module))
    if (!upgrade(call) && failed(check(call)))
      return failure();
  return success();
}

namespace gpurunner {
#define GEN_PASS_DEF_CHECKNVVMINTRINSICS
#include "Transforms/Kernel/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CheckNVVMIntrinsics, checkNVVMIntrinsics(getOperation()))
} // namespace gpurunner
