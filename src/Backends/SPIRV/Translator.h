// Translates a kernel to SPIR-V instruction by instruction, once the passes of
// Kernel.h have legalized it.

#ifndef GPURUNNER_BACKENDS_SPIRV_TRANSLATOR_H
#define GPURUNNER_BACKENDS_SPIRV_TRANSLATOR_H

#include "Backends/SPIRV/Kernel.h"
#include "Backends/SPIRV/ModuleWriter.h"

namespace gpurunner::vulkan {

struct Access;

/// Pointers are integers: a device address, or an index into an Array. Each
/// becomes a pointer of SPIR-V's only where it is accessed.
class Translator {
public:
  Translator(const Kernel &kernel, ModuleWriter &writer)
      : kernel(kernel), writer(writer) {}

  /// Adds the kernel as an entry point.
  Status run();

private:
  // Translator.cpp: types, values, blocks and the entry point.
  bool isLegalType(llvm::Type *type) const;
  unsigned getWidth(llvm::Type *type) const;
  Id getType(llvm::Type *type);
  Id getValue(llvm::Value *value);
  /// The bits of a scalar, unless they depend on the address of a function.
  std::optional<uint64_t> evaluate(llvm::Constant *constant) const;
  Id getConstant(llvm::Constant *constant);
  Id getNumber(llvm::Type *type, uint64_t bits);
  Id emit(spv::Op op, llvm::Type *type, llvm::ArrayRef<Word> operands) {
    return emit(op, getType(type), operands);
  }
  Id emit(spv::Op op, Id type, llvm::ArrayRef<Word> operands);
  /// Emits an instruction that has no result.
  void emitVoid(spv::Op op, llvm::ArrayRef<Word> operands);
  /// Emits `op` with the operands and result type of `instruction`.
  Id emitLike(spv::Op op, llvm::Instruction &instruction);
  Status translate(llvm::Instruction &instruction);
  /// This and the translate*() below return the result, `done` if there is
  /// none, or 0 if the instruction is unsupported.
  Id dispatch(llvm::Instruction &instruction);
  Id translateBranch(llvm::BranchInst &branch);
  void addEntryPoint(Id function);

  // TranslateArithmetic.cpp
  Id translateBinary(llvm::BinaryOperator &binary);
  Id translateComparison(llvm::CmpInst &comparison);
  Id translateCast(llvm::CastInst &cast);
  Id translateIntrinsic(llvm::CallInst &call);
  Id addNoContraction(Id result, llvm::Instruction &instruction);

  // TranslateDevice.cpp
  void declareArrays();
  Id declareLaunch(const Array &array);
  Id getLength(const Array &array);
  bool mustBeCoherent(const llvm::Instruction &access) const;
  Id getPointer(const Access &access);
  Id translateAccess(llvm::Instruction &access);
  Id translateAtomic(llvm::Instruction &atomic);
  Id readBuiltIn(spv::BuiltIn builtIn, llvm::CallInst &call);
  Id emitBarrier(spv::Scope scope, bool ordersBuffers);
  Id translateHook(llvm::CallInst &call);

  static constexpr Id done = UINT32_MAX;

  const Kernel &kernel;
  ModuleWriter &writer;
  llvm::DenseMap<llvm::Value *, Id> ids;
  /// For each of the kernel's arrays.
  llvm::SmallVector<Id> variables;
  std::map<spv::BuiltIn, Id> builtIns;
  /// The module's variables that the entry point uses.
  Words interface;
  std::set<unsigned> floatWidths;
  /// Whether the kernel may write to a buffer and then reach a barrier.
  bool writesBeforeBarrier = false;
  bool hasFence = false;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_BACKENDS_SPIRV_TRANSLATOR_H
