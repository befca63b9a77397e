// Lowers the probes of `--print-line`, once the kernels are outlined. In a
// kernel, one becomes a message of the chosen threads, and on the host a call.

#include "IR/Probes.h"
#include "IR/Messages.h"
#include "Transforms/Program/Passes.h"
#include "core/Format.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace gpurunner;

/// Whether the kernel around `probe` has launches, and their constant sizes all
/// rule out the ids `wanted`: those of the block, and then those of the thread.
static bool isOutsideLaunches(Operation *probe, ArrayRef<int64_t> wanted) {
  auto kernel = probe->getParentOfType<gpu::GPUFuncOp>();
  auto module = probe->getParentOfType<ModuleOp>();
  auto launches = collect<gpu::LaunchFuncOp>(module);
  llvm::erase_if(launches, [&](gpu::LaunchFuncOp launch) {
    return !kernel || module.lookupSymbol(launch.getKernel()) != kernel;
  });
  auto rulesOut = [&](gpu::LaunchFuncOp launch) {
    auto [gridX, gridY, gridZ] = launch.getGridSizeOperandValues();
    auto [blockX, blockY, blockZ] = launch.getBlockSizeOperandValues();
    return !llvm::equal(std::array{gridX, gridY, gridZ, blockX, blockY, blockZ},
                        wanted, [](Value size, int64_t id) {
                          return id <
                                 getConstantIntValue(size).value_or(INT64_MAX);
                        });
  };
  return !launches.empty() && llvm::all_of(launches, rulesOut);
}

static void lowerInKernel(gpu::PrintfOp probe, const std::string &line,
                          ArrayRef<int64_t> wanted) {
  if (isOutsideLaunches(probe, wanted))
    emitWarning(probe.getLoc(),
                "--print-line: no launch of this kernel has such a block and "
                "thread, so nothing is printed; ids count from 0");
  Emitter emit(probe);
  SmallVector<Value> blocks, threads;
  Int isChosen = emit.constant(emit.getI1Type(), 1);
  for (uint32_t axis = 0; axis < 3; ++axis) {
    blocks.push_back(emit.make<gpu::BlockIdOp>(gpu::Dimension(axis)));
    threads.push_back(emit.make<gpu::ThreadIdOp>(gpu::Dimension(axis)));
  }
  for (auto [id, number] :
       llvm::zip_equal(llvm::concat<Value>(blocks, threads), wanted))
    if (number >= 0)
      isChosen = isChosen & emit.wrap(id).eq(number);
  SmallVector<Value> operands = threads;
  llvm::append_range(operands, blocks);
  llvm::append_range(operands, probe.getArgs());
  emit.when(isChosen, [&] {
    gpu::PrintfOp::create(emit,
                          concat(probeMark, line,
                                 ", thread [%u,%u,%u] of block [%u,%u,%u]: ",
                                 probe.getFormat().str()),
                          operands);
  });
}

static void lowerOnHost(gpu::PrintfOp probe, const std::string &line) {
  Emitter emit(probe);
  SmallVector<Value> words;
  for (Value number : probe.getArgs())
    words.push_back(
        isa<FloatType>(number.getType()) ? toDoubleBits(emit, number) : number);
  emit.call(probeFunction, {},
            {emit.string(concat(line, ": ", probe.getFormat().str())),
             storeWords(emit, words), emit.i64(std::ssize(words))});
}

static void lowerProbes(ModuleOp module) {
  for (auto probe : collect<gpu::PrintfOp>(module)) {
    auto fields = probe->getAttrOfType<DenseI64ArrayAttr>(probeAttrName);
    if (!fields || fields.size() != 7)
      continue;
    std::string line = concat("line ", fields[0]);
    if (probe->getParentOfType<gpu::GPUModuleOp>())
      lowerInKernel(probe, line, fields.asArrayRef().drop_front());
    else
      lowerOnHost(probe, line);
    probe.erase();
  }
}

namespace gpurunner {
#define GEN_PASS_DEF_LOWERPROBES
#include "Transforms/Program/Passes.h.inc"
GPURUNNER_DEFINE_PASS(LowerProbes, lowerProbes(getOperation()))
} // namespace gpurunner
