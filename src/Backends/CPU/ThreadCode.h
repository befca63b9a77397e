// Helpers on the LLVM IR of one thread, and the transformations that turn it
// into code for a whole block.

#ifndef GPURUNNER_BACKENDS_CPU_THREADCODE_H
#define GPURUNNER_BACKENDS_CPU_THREADCODE_H

#include "Backends/CPU/Hooks.h"
#include "LLVMTransforms/KernelModule.h"
#include "LLVMTransforms/Passes.h"

namespace gpurunner::cpu {

//===----------------------------------------------------------------------===//
// Hooks
//===----------------------------------------------------------------------===//

/// The first argument of a call of hook::id or hook::syncPoint.
Id getId(const llvm::CallInst *call);
Wait getWait(const llvm::CallInst *call);

bool isThreadId(llvm::CallInst &call);

/// Declares the hooks, with attributes for the optimiser.
void declareHooks(llvm::Module &module);
/// Bounds the ids, and folds the sizes unless `block` is zeros.
void foldBlockSize(llvm::Function &kernel, const Dim3 &block,
                   int64_t maxThreads);
/// The symbol of the kernel's KernelEntry.
inline std::string getEntryName(const llvm::Function &kernel) {
  return kernel.getName().str() + ".entry";
}

llvm::CallInst *createId(llvm::IRBuilderBase &builder, Id id);
llvm::CallInst *createSyncPoint(llvm::IRBuilderBase &builder, Wait wait);
/// Calls hook::workgroup or hook::spill.
llvm::CallInst *createBase(llvm::IRBuilderBase &builder, llvm::StringRef name);

/// The address of a member of one of the structs of CpuAbi.h.
llvm::Value *createField(llvm::IRBuilderBase &builder, llvm::Value *object,
                         size_t offset);
/// Loads `id` from a Block or a Thread, whichever has it.
llvm::Value *loadId(llvm::IRBuilderBase &builder, llvm::Value *object, Id id);
/// Loads the arguments of `kernel` from a Block.
llvm::SmallVector<llvm::Value *> loadArguments(llvm::IRBuilderBase &builder,
                                               llvm::Value *block,
                                               llvm::Function &kernel);

//===----------------------------------------------------------------------===//
// Passes
//===----------------------------------------------------------------------===//

llvm::ArrayRef<LLVMPass> getLLVMPasses();

/// Inlines all that kernels call, but for long functions with many calls that
/// need nothing of the thread or its block.
Status inlineAll(llvm::Module &module, PassContext &context);

/// Lowers hook::inFlight and hook::ticketOf, and checks each use of a wgmma's
/// result.
void trackAccumulators(llvm::Function &function);

/// Folds known block sizes, and simplifies. Fails if
/// a function that remains has a sync point or refers to a workgroup global.
Status flatten(llvm::Module &module, PassContext &context);

/// Replaces the kernel's workgroup globals with offsets into the block's
/// memory, and returns the offset of dynamic workgroup memory.
uint64_t placeWorkgroupMemory(llvm::Function &kernel);

/// Lowers `atomicrmw` on workgroup memory to a load and a store, since one host
/// thread runs the whole block.
void relaxWorkgroupAtomics(llvm::Function &kernel);

/// Adds a Wait::Yield to each loop that may spin. With `onPlainLoads`, also to
/// loops that spin on plain loads: a data race, for the sanitizer to report.
void yieldInSpinLoops(llvm::Function &kernel, bool onPlainLoads = false);

/// Adds a Wait::Preempted before each atomic access that the sanitizer checks.
void preemptAtAtomics(llvm::Function &kernel);

/// A function of the type of KernelEntry::runBlock.
struct BlockFunction {
  llvm::Function *function = nullptr;
  uint64_t spillBytes = 0;
};

/// Builds thread loops from a clone of `kernel`. The function is null if the
/// kernel cannot be split into regions. If it `isLarge`, they are kept short.
BlockFunction buildThreadLoops(llvm::Function &kernel, const Dim3 &knownBlock,
                               const Target &target, bool isLarge);

/// Moves the body of `kernel` into a function of the type of
/// KernelEntry::startThread, which calls hook::suspend at each sync point.
llvm::Function *buildThread(llvm::Function &kernel);

/// Makes a coroutine of such a function.
void buildCoroutine(llvm::Function &thread);
/// Makes a fiber of it instead; see contracts/FiberAbi.h.
void buildFiber(llvm::Function &thread);

/// Whether the whole optimiser would take too long on `kernel`.
bool isLarge(llvm::Function &kernel);

/// Splits the block or thread function of a large kernel into parts, and
/// optimises those as far as they will be.
void compileInParts(llvm::Function &function, bool hasThreadLoops,
                    PassContext &context);

/// Moves the body of `function` into functions of bounded size, and returns
/// them. `function` calls them in turn, and hook::suspend on their behalf. It
/// must return void, and have only static allocas.
llvm::SmallVector<llvm::Function *> splitIntoParts(llvm::Function &function);

/// Lowers hook::id and hook::workgroup in code that runs within a coroutine. If
/// `thread` is null, the code gets its Thread from the runtime.
void readIdsFromThread(llvm::Function &function, llvm::Value *thread);

/// Marks the reads of a spin loop, which are hashed into Thread::observed.
inline constexpr llvm::StringLiteral observedMetadata = "gpurunner.observed";

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_THREADCODE_H
