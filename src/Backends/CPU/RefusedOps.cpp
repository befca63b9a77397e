// The vendors' ops that the CPU device does not run, each with the reason.
// tests/cli/cpu/every-op.test wants a test program for every other one.

#include "Backends/CPU/CPULowering.h"
#include "Backends/CPU/OpTable.h"
#include "IR/Search.h"
#include "IR/Sites.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"

using namespace mlir;
using namespace gpurunner;

namespace {
struct Refusal {
  /// A regular expression for the start of an op's name.
  const char *pattern;
  const char *reason;
};
} // namespace

static constexpr const char *assembly = "assembly is not interpreted";
static constexpr const char *gfx1250 =
    "it needs gfx1250, which is not emulated";

static constexpr Refusal refusals[] = {
    {"llvm.inline_asm", assembly},

    {"nvvm.inline_ptx", assembly},
    {"nvvm.convert.f32x4", "stochastic rounding is not emulated"},
    {"nvvm.breakpoint", "it stops in a GPU's debugger"},
    {"nvvm.read.ptx.sreg.envreg", "only NVIDIA's driver knows its value"},
    {"nvvm.tcgen05", "Blackwell's tensor cores and memory are not emulated"},
    {"nvvm.(mma.(sp.)?block_scale|clusterlaunchcontrol)",
     "it needs Blackwell, which is not emulated"},

    {"rocdl.ds.read.tr[46]",
     "its layout over the lanes is not known for certain"},
    {"rocdl.exp$", "no chip has such an instruction; use rocdl.exp2"},
    {"amdgpu.(make_(gather_)?dma|tensor_)", gfx1250},
    {"amdgpu.scaled_(ext_packed_matrix|wmma)", gfx1250},
    {"rocdl.(cluster|tensor|tanh|(flat|global).prefetch)", gfx1250},
    {"rocdl.cvt.scale(f32(.sr)?)?.pk(8|16)", gfx1250},
    {"rocdl.ds.(atomic|load.tr)", gfx1250},
    {"rocdl.global.load.(async|tr[46])", gfx1250},
    {"rocdl.s.barrier.(init|join|leave|signal.(isfirst|var))", gfx1250},
    {"rocdl.s.(get|wakeup|wait.(async|tensor)cnt)", gfx1250},
    {"rocdl.wmma.(scale|.*x(4|64|128)[.]|.*x32.b?f16)", gfx1250},
};

/// Null if the op is not refused.
static const char *findReason(OperationName name) {
  const Refusal *row = cpu::findRow<refusals>(name.getStringRef());
  return row ? row->reason : nullptr;
}

static bool isForNVIDIA(OperationName name) {
  return isa_and_present<nvgpu::NVGPUDialect, NVVM::NVVMDialect>(
      name.getDialect());
}

static bool isForAMD(OperationName name) {
  return isa_and_present<amdgpu::AMDGPUDialect, ROCDL::ROCDLDialect>(
      name.getDialect());
}

/// Rejects unsupported ops early, while a diagnostic can still name them.
static LogicalResult refuseHardwareOps(ModuleOp module, const Target &target) {
  bool hasNVIDIA = cpu::hasNVVMOps(target);
  bool hasAMD = target.kind == DeviceKind::Hip;
  return checkEach(module, [&](Operation *op) -> LogicalResult {
    OperationName name = op->getName();
    if (!isForNVIDIA(name) && !isForAMD(name) && !isa<LLVM::InlineAsmOp>(op))
      return success();
    if (const char *reason = findReason(name))
      return emitUnsupported(op->getLoc())
             << "'" << name << "' is not supported on " << cpu::deviceName
             << ": " << reason;
    if (isForAMD(name) ? !hasAMD : !hasNVIDIA)
      return emitUnsupported(op->getLoc())
             << "'" << name << "' is not supported on " << target.arch;
    return success();
  });
}

static void listHardwareOps(MLIRContext &context) {
  for (RegisteredOperationName name : context.getRegisteredOperations()) {
    if (!isForNVIDIA(name) && !isForAMD(name))
      continue;
    llvm::outs() << name;
    if (const char *reason = findReason(name))
      llvm::outs() << " is refused: " << reason;
    llvm::outs() << '\n';
  }
}

namespace gpurunner {
#define GEN_PASS_DEF_CPUREFUSEHARDWAREOPS
#define GEN_PASS_DEF_CPULISTHARDWAREOPS
#include "Backends/CPU/Passes.h.inc"
GPURUNNER_DEFINE_PASS(CPURefuseHardwareOps,
                      refuseHardwareOps(getOperation(), orDefault(target)))
GPURUNNER_DEFINE_PASS(CPUListHardwareOps, listHardwareOps(getContext()))
} // namespace gpurunner
