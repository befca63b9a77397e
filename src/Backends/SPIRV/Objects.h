// Points-to analysis for SPIR-V's logical addressing: finds the objects that
// each access can reach, and merges those that have no address into arrays.

#ifndef GPURUNNER_BACKENDS_SPIRV_OBJECTS_H
#define GPURUNNER_BACKENDS_SPIRV_OBJECTS_H

#include "Backends/SPIRV/Kernel.h"

#include "llvm/ADT/SetVector.h"

namespace gpurunner::vulkan {

/// A load, a store or an atomic.
struct Access {
  explicit Access(llvm::Instruction *instruction);

  /// The size of the widest aligned integers that it can be made of.
  unsigned getPieceBytes() const;

  llvm::Instruction *instruction;
  llvm::Value *pointer;
  llvm::Type *type;
  uint64_t bytes;
  llvm::Align alignment;
  /// The address spaces that it can reach: those of arrays, and then that of
  /// device memory. Nearly always, there is one.
  llvm::SmallVector<unsigned, 1> spaces;
};

/// A position in an array: an element index plus a byte offset, both i32. They
/// are separate so that an ordinary index is not scaled to bytes and back.
struct Position {
  llvm::Value *elements;
  llvm::Value *bytes;
};

/// An object is an `alloca`, a workgroup global or the uniform buffer. Objects
/// of the same kind share an array if one access may reach both.
class Objects {
public:
  /// Fills in `kernel.arrays`.
  explicit Objects(Kernel &kernel);

  llvm::ArrayRef<Access> getAccesses() const { return accesses; }
  /// Where `pointer` points, if that is into an array of such elements.
  Position locate(llvm::Value *pointer, unsigned elementBytes);
  /// Builds a test of whether `pointer` points into the array of `space`.
  static llvm::Value *pointsInto(llvm::IRBuilderBase &builder,
                                 llvm::Value *pointer, unsigned space);
  /// Replaces the objects with synthetic addresses that no buffer can have, for
  /// pointers that are compared, stored, or may reach several address spaces.
  void replaceWithAddresses();

private:
  struct Place {
    Array::Kind kind;
    unsigned space = 0;
    uint64_t offset = 0;
  };
  struct Origins {
    llvm::SmallSetVector<llvm::Value *, 2> objects;
    bool mayBeDevice = false;
  };

  void findObjects();
  Origins findOrigins(llvm::Value *pointer) const;
  void layOut(llvm::ArrayRef<llvm::Value *> objects);
  void chooseElements();
  Position locateAfter(llvm::GetElementPtrInst *step, unsigned elementBytes);

  Kernel &kernel;
  llvm::MapVector<llvm::Value *, Place> places;
  /// The objects whose addresses are stored or become integers.
  llvm::SmallSetVector<llvm::Value *, 2> escaped;
  std::vector<Access> accesses;
  llvm::DenseMap<std::pair<llvm::Value *, unsigned>, Position> positions;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_BACKENDS_SPIRV_OBJECTS_H
