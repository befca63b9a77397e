// Builds the calls of EmulatorCalls.def.

#ifndef GPURUNNER_BACKENDS_CPU_EMULATOREMITTER_H
#define GPURUNNER_BACKENDS_CPU_EMULATOREMITTER_H

#include "IR/LaneEmitter.h"
#include "contracts/EmulatorCalls.h"

namespace gpurunner::cpu {

/// The bits that a number, a vector of numbers or a pointer takes in registers.
/// 0 for any other type.
unsigned getRegisterWidth(mlir::Type type);

class EmulatorEmitter : public LaneEmitter {
public:
  using LaneEmitter::LaneEmitter;

  /// An integer of any width, a pointer to any address space, or a constant. A
  /// null value is 0.
  using Argument = Int::Operand;
  /// Makes the call, with this op's site first, and suspends if it blocks.
  /// Returns the instruction's result, if it has one.
  mlir::Value emulate(EmulatorCall callee,
                      llvm::ArrayRef<Argument> arguments = {});
  /// Suspends until the last call has ended, and at least for one round, in
  /// which the other threads can catch up. Returns the result of that call.
  mlir::Value suspend();

  /// At least `bytes` of private memory, through which registers pass to and
  /// from the runtime. All the ops of a function share it.
  mlir::Value getRegisterFile(int64_t bytes);
  /// Moves scalars, 1-D vectors and structs of them, packed from `offset` on.
  void storeRegisters(mlir::Value file, int64_t offset,
                      mlir::ValueRange values);
  llvm::SmallVector<mlir::Value> loadRegisters(mlir::Value file, int64_t offset,
                                               mlir::TypeRange types);
  static int64_t countBytes(mlir::TypeRange types);

  /// A pointer to a constant copy of `bytes`, aligned for any struct.
  mlir::Value constantData(llvm::StringRef bytes);

  /// The types of the members of an LLVM struct, or else `type` alone.
  static llvm::SmallVector<mlir::Type> getMembers(mlir::Type type);
  /// The value of `type` that has those `members`.
  mlir::Value pack(mlir::Type type, mlir::ValueRange members);

private:
  mlir::Value convert(Argument argument, AbiType type);
  mlir::Value getPlace(mlir::Value file, int64_t offset);
};

/// The bytes of a struct of MatrixAbi.h.
template <typename T>
llvm::StringRef getBytes(const T &description) {
  static_assert(std::has_unique_object_representations_v<T>,
                "padding would make the code differ from run to run");
  return {reinterpret_cast<const char *>(&description), sizeof(T)};
}

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_EMULATOREMITTER_H
