// The per-kernel state and the passes that legalize optimised LLVM IR to the
// subset that SPIR-V can express.

#ifndef GPURUNNER_BACKENDS_SPIRV_KERNEL_H
#define GPURUNNER_BACKENDS_SPIRV_KERNEL_H

#include "Backends/SPIRV/Hooks.h"
#include "LLVMTransforms/KernelModule.h"
#include "contracts/VulkanAbi.h"

#include "llvm/IR/Module.h"

namespace gpurunner::vulkan {

/// The lanes of a subgroup, as kernels see it.
inline constexpr unsigned subgroupSize = 32;

/// Logically addressed memory. A pointer into it is a 32-bit element index, in
/// an address space that identifies the array.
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

/// The operands of the OpSelectionMerge or OpLoopMerge in a header block.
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

  /// The size of the uniform buffer.
  uint64_t launchBytes = 0;
  std::vector<Array> arrays;
  llvm::DenseMap<const llvm::BasicBlock *, Construct> constructs{};

  llvm::Module &getModule() const { return *function.getParent(); }
  /// Adds a workgroup array of `count` i32s.
  llvm::GlobalVariable *createWorkgroupWords(uint64_t count) const;
  /// Null for the address spaces of device memory.
  const Array *findArray(unsigned addressSpace) const;

  bool has(const std::string &feature) const {
    return target.features.contains(feature);
  }
  /// Whether a `control` of SPV_KHR_float_controls can be set for `width`.
  bool hasFloatControl(const char *control, unsigned width) const;
  /// Lavapipe is the only known device without a fused fma.
  bool mayBeLavapipe() const { return !has(feature::fusedFma); }
  /// Whether native subgroup ops can be used instead of emulation.
  bool hasSubgroups() const;
  /// The most subgroups that a block of this kernel can have.
  uint64_t countSubgroups() const;
  /// Whether this scalar type is legal on the device, with LLVM's semantics.
  bool isNative(const llvm::Type *type) const;

  /// An error that `what` is not supported on this device.
  Failure refuse(const llvm::Instruction &at, const llvm::Twine &what) const;
};

//===----------------------------------------------------------------------===//
// The passes. Each is described in the file that defines it.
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
// Helpers
//===----------------------------------------------------------------------===//

/// The axis argument of a call of an id or size hook.
unsigned getAxis(const llvm::CallInst &call);
/// Calls one of the hooks for ids and sizes.
llvm::Value *readId(llvm::IRBuilderBase &builder, llvm::StringRef name,
                    unsigned axis);

/// Splits a scalar or a vector into integers of `width` bits, lowest first. The
/// last is zero-padded.
llvm::SmallVector<llvm::Value *> splitBits(llvm::IRBuilderBase &builder,
                                           llvm::Value *value, unsigned width);
/// The inverse of splitBits(). Excess bits are dropped.
llvm::Value *joinBits(llvm::IRBuilderBase &builder,
                      llvm::ArrayRef<llvm::Value *> pieces, llvm::Type *type);

/// Links the functions of Support.c and Common/Math that `module` uses.
void linkDeviceLibrary(llvm::Module &module);
/// Also inlines them, for a kernel that is already optimised.
void inlineDeviceLibrary(llvm::Function &function);

/// Whether callMathLibrary() implements the C function `name`.
bool isMathFunction(llvm::StringRef name);

} // namespace gpurunner::vulkan

#endif // GPURUNNER_BACKENDS_SPIRV_KERNEL_H
