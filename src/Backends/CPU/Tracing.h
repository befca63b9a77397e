// The traced version of a kernel, which `analyze` runs. It is optimised as the
// target's backend would optimise it, so that its accesses are those that the
// GPU makes, and then tells the runtime of each.

#ifndef GPURUNNER_BACKENDS_CPU_TRACING_H
#define GPURUNNER_BACKENDS_CPU_TRACING_H

#include "IR/TraceTable.h"
#include "LLVMTransforms/Passes.h"

namespace gpurunner::cpu {

/// `void (i64 instruction, ptr address, i64 extra)`: the hardware executes this
/// constant trace::Instruction in place of the other accesses with its site.
inline constexpr llvm::StringLiteral accessMarker = "__cpu_access";
/// A global with the serialized SiteFacts of a module, by site.
inline constexpr llvm::StringLiteral siteFactsName = "__cpu_site_facts";
/// On a traced kernel, its serialized trace::Table.
inline constexpr llvm::StringLiteral traceMetadata = "gpurunner.trace";

/// What MLIR knows of an op, and LLVM IR does not show.
struct SiteFacts {
  trace::Rows rows;
  /// Whether its masked accesses stand for AMD's range-checked buffers.
  bool isBufferAccess = false;
};
GPURUNNER_MEMBERS(SiteFacts, rows, isBufferAccess)

/// Runs the optimiser of `machine` on `kernels` alone, and then the passes of
/// its code generator that split and merge accesses.
void optimiseForGpu(llvm::Module &module,
                    llvm::ArrayRef<llvm::Function *> kernels,
                    llvm::TargetMachine &machine, unsigned optLevel);
/// The site of an instruction after that, even if it has been hoisted.
SiteId getOriginalSite(const llvm::Instruction &instruction);

/// False only if `address` is certainly in private or constant memory.
bool mayBeShared(llvm::Value *address);
/// See trace::Table::hasIndependentBlocks.
bool hasIndependentBlocks(llvm::Function &kernel);

/// `kernel` is as optimiseForGpu() has left it. Sets the table's points and
/// sites.
trace::Table insertTracePoints(llvm::Function &kernel,
                               llvm::ArrayRef<SiteFacts> facts,
                               llvm::TargetMachine &machine);

/// Appends a traced copy of each kernel to those of the image.
Status addTracedKernels(llvm::Module &module, PassContext &context);

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_TRACING_H
