// Questions about, and changes to, the LLVM IR of a module of kernels.

#ifndef GPURUNNER_LLVMTRANSFORMS_KERNELMODULE_H
#define GPURUNNER_LLVMTRANSFORMS_KERNELMODULE_H

#include "Codegen/Codegen.h"
#include "contracts/CompiledProgram.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CallingConv.h"
#include "llvm/IR/DataLayout.h"

namespace llvm {
class Constant;
class GlobalValue;
class GlobalVariable;
} // namespace llvm

namespace gpurunner {

/// `function`, and the functions and other constants that it can reach.
llvm::SetVector<llvm::Constant *> findReachable(llvm::Function &function);

/// Places for the static workgroup memory that a kernel can reach.
struct WorkgroupLayout {
  llvm::MapVector<llvm::GlobalVariable *, int64_t> offsets;
  int64_t bytes = 0;
};
WorkgroupLayout layOutWorkgroupMemory(llvm::Function &kernel);

/// How the host packs a kernel's arguments, as the members of one struct.
llvm::DataLayout getHostLayout();
/// Fails if the host cannot pass `kernel` its arguments.
Status checkParameters(const llvm::Function &kernel, const DeviceImage &image);
/// The limit is the same for every target.
Status checkPrivateMemory(const llvm::Function &function,
                          const DeviceImage &image);

/// The functions that the user wrote, if the module has no library in it yet.
llvm::SmallVector<llvm::Function *> listDefinitions(llvm::Module &module);

/// Renames `value` if assemblers would stumble on its name.
void giveValidName(llvm::GlobalValue &value);

/// Makes entry points of `kernels`, which are in the order of `image.kernels`,
/// and hides all else but `visible` and the channel for messages.
void exportKernels(llvm::Module &module, DeviceImage &image,
                   llvm::ArrayRef<llvm::Function *> kernels,
                   llvm::ArrayRef<llvm::Function *> visible,
                   llvm::CallingConv::ID convention);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_KERNELMODULE_H
