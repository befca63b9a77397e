// A kernel on its way from optimised LLVM IR to the subset of it that SPIR-V
// can spell, and the steps of that way.

#ifndef GPURUNNER_BACKENDS_SPIRV_KERNEL_H
#define GPURUNNER_BACKENDS_SPIRV_KERNEL_H

#include "Backends/SPIRV/Hooks.h"
#include "contracts/CompiledProgram.h"
#include "contracts/Status.h"
#include "contracts/VulkanAbi.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace gpurunner::vulkan {

/// The lanes of a subgroup, as kernels see it.
inline constexpr unsigned subgroupSize = 32;

/// Memory that has no addresses. A "pointer" to it is the 32-bit index of an
/// element, in an address space of the array's own.
struct Array {
  enum class Kind : uint8_t { Launch, Workgroup, Private };
  static constexpr unsigned firstAddressSpace = 16;

  Kind kind = Kind::Private;
  /// The elements are integers.
  unsigned elementBytes = 8;
  uint64_t bytes = 0;
  /// Whether dynamic workgroup memory follows those bytes.
  bool isDynamic = false;
};

/// What SPIR-V wants to be told at the head of a selection or a loop.
struct Construct {
  llvm::BasicBlock *merge = nullptr;
  /// Null for a selection.
  llvm::BasicBlock *latch = nullptr;
};

struct Kernel {
  llvm::Function &function;
  KernelInfo &info;
  const Target &target;
  const DeviceImage &image;

  /// Of the uniform buffer.
  uint64_t launchBytes = 0;
  std::vector<Array> arrays;
  llvm::DenseMap<const llvm::BasicBlock *, Construct> constructs{};

  llvm::Module &getModule() const { return *function.getParent(); }
  /// Adds workgroup memory of so many i32s.
  llvm::GlobalVariable *createWorkgroupWords(uint64_t count) const;
  /// Null for the address spaces of device memory.
  const Array *findArray(unsigned addressSpace) const;

  bool has(const std::string &feature) const {
    return target.features.contains(feature);
  }
  /// For a `control` of SPV_KHR_float_controls.
  bool canAskFor(const char *control, unsigned width) const;
  /// Lavapipe is the one device that does not fuse.
  bool mayBeLavapipe() const { return !has(feature::fusedFma); }
  /// Whether shuffles can be the device's own.
  bool hasSubgroups() const;
  /// The most that a block of this kernel can have.
  uint64_t countSubgroups() const;
  /// Whether the device has a type that behaves as this scalar type does.
  bool isNative(const llvm::Type *type) const;

  /// Says that Vulkan, or this device, does not support `what`.
  Failure refuse(const llvm::Instruction &at, const llvm::Twine &what) const;
};

//===----------------------------------------------------------------------===//
// The steps, in their order. The file that defines one says why it exists.
//===----------------------------------------------------------------------===//

/// The initial contents of the buffer that holds a module's globals.
struct GlobalData {
  llvm::DenseMap<llvm::GlobalVariable *, uint64_t> offsets;
  std::string bytes;
};

void foldIds(const Kernel &kernel);
Status bindArguments(Kernel &kernel);
Status scalarize(Kernel &kernel);
void runInLockstep(Kernel &kernel);
void callMathLibrary(Kernel &kernel);
Status bindGlobals(Kernel &kernel, GlobalData &data);
Status lowerAccesses(Kernel &kernel);
void legalizeFloats(Kernel &kernel);
void expandIntrinsics(Kernel &kernel);
Status legalizeTypes(Kernel &kernel);
void protectZeros(Kernel &kernel);
void structurize(Kernel &kernel);

//===----------------------------------------------------------------------===//
// What the steps share
//===----------------------------------------------------------------------===//

/// The instructions of the given kinds, to be rewritten.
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

/// Empty unless `value` is a direct call.
llvm::StringRef getCalleeName(const llvm::Value *value);
llvm::SmallVector<llvm::CallInst *> collectCalls(llvm::Function &function,
                                                 llvm::StringRef name);
/// Of a call of one of the hooks for ids and sizes.
unsigned getAxis(const llvm::CallInst &call);
/// Calls a function, which this declares if need be.
llvm::CallInst *createCall(llvm::IRBuilderBase &builder, llvm::StringRef name,
                           llvm::Type *result,
                           llvm::ArrayRef<llvm::Value *> arguments = {});
/// Calls one of the hooks for ids and sizes.
llvm::Value *readId(llvm::IRBuilderBase &builder, llvm::StringRef name,
                    unsigned axis);
/// Replaces `instruction` and erases it. `value` is null if it has no result.
void replaceWith(llvm::Instruction *instruction, llvm::Value *value);

/// Whether callMathLibrary() deals with calls of the C function `name`.
bool isMathFunction(llvm::StringRef name);

} // namespace gpurunner::vulkan

#endif // GPURUNNER_BACKENDS_SPIRV_KERNEL_H
