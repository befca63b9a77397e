// Utilities on the LLVM IR of a kernel module, which the backends share.

#ifndef GPURUNNER_LLVMTRANSFORMS_KERNELMODULE_H
#define GPURUNNER_LLVMTRANSFORMS_KERNELMODULE_H

#include "Codegen/Codegen.h"
#include "contracts/CompiledProgram.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

namespace gpurunner {

/// A snapshot of the instructions of the given kinds, which is safe to rewrite.
template <typename First = llvm::Instruction, typename... Others>
auto collectAll(llvm::Function &function) {
  using Kind =
      std::conditional_t<sizeof...(Others) == 0, First, llvm::Instruction>;
  llvm::SmallVector<Kind *> found;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (llvm::isa<First, Others...>(instruction))
      found.push_back(llvm::cast<Kind>(&instruction));
  return found;
}

/// Replaces and erases `instruction`. `value` is null if it has no result.
void replaceWith(llvm::Instruction *instruction, llvm::Value *value);
void replaceUsesIn(llvm::Function &function, llvm::Value *from,
                   llvm::Value *to);

/// Empty unless `value` is a direct call.
llvm::StringRef getCalleeName(const llvm::Value *value);
llvm::SmallVector<llvm::CallInst *> findCalls(llvm::Function &function,
                                              llvm::StringRef name);
/// Calls the function `name`, declaring it if necessary.
llvm::CallInst *createCall(llvm::IRBuilderBase &builder, llvm::StringRef name,
                           llvm::Type *result,
                           llvm::ArrayRef<llvm::Value *> arguments = {});

void markAlwaysInline(llvm::Function &function);
/// Inlines every function that can be inlined into `kernels`.
void inlineIntoKernels(llvm::Module &module, llvm::TargetMachine &machine,
                       llvm::ArrayRef<llvm::Function *> kernels);
/// Turns calls of primitive::abort into returns, so only that thread ends.
void endAbortedThreads(llvm::Function &kernel);

/// `function`, and the constants and functions it transitively refers to.
llvm::SetVector<llvm::Constant *> findReachable(llvm::Function &function);

/// The offsets of the static workgroup globals that a kernel can reach.
struct WorkgroupLayout {
  llvm::MapVector<llvm::GlobalVariable *, int64_t> offsets;
  int64_t bytes = 0;
};
WorkgroupLayout layOutWorkgroupMemory(llvm::Function &kernel);

/// How the host packs a kernel's arguments, as the members of one struct.
llvm::DataLayout getHostLayout();
/// Fails if the host cannot pass `kernel` its arguments.
Status checkParameters(const llvm::Function &kernel, const DeviceImage &image);
/// Fails if the static allocas exceed a limit that all targets share.
Status checkPrivateMemory(const llvm::Function &function,
                          const DeviceImage &image);

llvm::SmallVector<llvm::Function *> listDefinitions(llvm::Module &module);

/// Renames `value` if its name is not a valid PTX identifier.
void giveValidName(llvm::GlobalValue &value);

/// Makes entry points of `kernels`, which are in the order of `image.kernels`,
/// and internalizes everything but `visible` and the message channel.
void exportKernels(llvm::Module &module, DeviceImage &image,
                   llvm::ArrayRef<llvm::Function *> kernels,
                   llvm::ArrayRef<llvm::Function *> visible,
                   llvm::CallingConv::ID convention);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_KERNELMODULE_H
