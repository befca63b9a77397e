// The LLVM IR of one thread of a kernel, and the two ways to run a block of
// them.

#ifndef GPURUNNER_BACKENDS_CPU_THREADCODE_H
#define GPURUNNER_BACKENDS_CPU_THREADCODE_H

#include "Backends/CPU/Hooks.h"
#include "contracts/CompiledProgram.h"
#include "contracts/Status.h"

#include "llvm/IR/IRBuilder.h"

namespace gpurunner::cpu {

//===----------------------------------------------------------------------===//
// Hooks
//===----------------------------------------------------------------------===//

/// `value` as a call of the function `name`, or null.
llvm::CallInst *asCallOf(llvm::Value *value, llvm::StringRef name);
llvm::SmallVector<llvm::CallInst *> findCalls(llvm::Function &function,
                                              llvm::StringRef name);
/// The first argument of a call of hook::id or hook::meet.
Id getId(const llvm::CallInst *call);
Wait getWait(const llvm::CallInst *call);

bool isThreadId(llvm::CallInst &call);

llvm::CallInst *createId(llvm::IRBuilderBase &builder, Id id);
llvm::CallInst *createMeet(llvm::IRBuilderBase &builder, Wait wait);
/// Calls hook::workgroup or hook::spill.
llvm::CallInst *createBase(llvm::IRBuilderBase &builder, llvm::StringRef name);
/// Calls gpurunnerCpuAllocate().
llvm::Value *createAllocation(llvm::IRBuilderBase &builder, llvm::Value *bytes,
                              llvm::Value *alignment);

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
// Steps
//===----------------------------------------------------------------------===//

/// Puts a Wait::Yield into each loop that may be waiting for another thread.
/// To wait `onPlainLoads` is a race, which the sanitizer is to see.
void yieldInSpinLoops(llvm::Function &kernel, bool onPlainLoads = false);

/// A function of the type of KernelEntry::runBlock.
struct BlockFunction {
  llvm::Function *function = nullptr;
  uint64_t spillBytes = 0;
};

/// Builds loops over the threads from `kernel`, which stays as it is. There is
/// no function if threads may stop in different places.
BlockFunction buildThreadLoops(llvm::Function &kernel, const Dim3 &knownBlock,
                               const Target &target);

/// Makes a function of the type of KernelEntry::startThread of the body of
/// `kernel`.
llvm::Function *buildCoroutine(llvm::Function &kernel);

/// Replaces the hooks for ids in a function that runs within a coroutine. If
/// `thread` is null, it asks the device for its Thread.
void readIdsFromThread(llvm::Function &function, llvm::Value *thread);

/// Marks the values that a spinning thread has read from other threads.
inline constexpr llvm::StringLiteral observedMetadata = "gpurunner.observed";

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_THREADCODE_H
