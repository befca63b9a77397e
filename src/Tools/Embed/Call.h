// The arguments of one call, checked against the types of its function.

#ifndef GPURUNNER_TOOLS_EMBED_CALL_H
#define GPURUNNER_TOOLS_EMBED_CALL_H

#include "Tools/Embed/DataTypes.h"
#include "Tools/Embed/OwnedArray.h"

#include "llvm/ADT/SmallVector.h"

namespace gpurunner {

/// What all calls of a callable have in common.
struct Function {
  /// An argument or a result, and where it starts among the words of a call.
  struct Slot {
    Buffer getBuffer(uint64_t *words) const {
      return {reinterpret_cast<MemRefHeader *>(words + word),
              std::ssize(type->shape), elementBytes, isWritten};
    }

    const ValueType *type;
    ElementType element;
    size_t word;
    bool isWritten = true;
    /// What follows from `element`, for speed.
    int64_t elementBytes = element.bytes();
    dl::DataType dataType = toDataType(element);
  };

  /// `gpu` is null unless the program takes arrays in a GPU's memory.
  Function(const CompiledProgram &program, size_t index, SharedGpu *gpu);

  bool isKernel() const { return !callable.module.empty(); }
  Site getSite() const { return program.site(callable.signature.site); }
  /// Such as "@scale(%a: f32, %x: memref<?xf32>)".
  std::string describe() const;
  /// A rejection that is located at the function.
  Failure refuse(std::string text) const;
  /// One that says that argument `index` is or has what `text` says.
  Failure refuse(size_t index, const std::string &text) const;

  const CompiledProgram &program;
  const size_t index;
  const Callable &callable;
  SharedGpu *const gpu;
  std::vector<Slot> arguments, results;
  /// Where a kernel's LaunchShape starts, and the words of a whole call.
  size_t shapeWord = 0, numWords = 0;
};

/// Set each argument, and the shape of a kernel. Nothing is allocated for that.
class Call {
public:
  explicit Call(const Function &function) : function(function) {
    words.resize_for_overwrite(function.numWords);
  }

  Status checkCount(size_t numArguments) const {
    return numArguments == function.arguments.size()
               ? Status()
               : refuseCount(numArguments);
  }
  Status setInteger(size_t index, WideInteger value);
  void setFloat(size_t index, double real, double imaginary);
  Status setArray(size_t index, const dl::Tensor &tensor, bool isReadOnly);
  /// Fills in the sizes of `shape` that are still zeros.
  Status completeShape();
  /// Replaces each array that may be written with a copy, and returns those.
  Result<std::map<size_t, OwnedArray>> useCopies();

  /// Whether its arrays or its stream put it on the GPU, with its results.
  bool isOnGpu() const { return function.gpu && (!onGpu.empty() || stream); }

  const Function &function;
  llvm::SmallVector<uint64_t, 64> words;
  LaunchShape shape{{}, {}};
  /// The arrays among `words`, and the memory of those that are on the GPU.
  llvm::SmallVector<Buffer, 8> buffers;
  llvm::SmallVector<Range, 8> deviceRanges;
  /// Whether it must not return before its work is done.
  bool waits = false;
  std::optional<void *> stream;
  /// Afterwards, one for each result that is a memref. The others are in
  /// `words`.
  std::vector<OwnedArray> arrays;

private:
  Failure refuseCount(size_t numArguments) const;
  Status checkUnusual(size_t index, const dl::Tensor &tensor,
                      bool isReadOnly) const;
  Status checkPlace(size_t index, dl::Device place) const;
  Status checkLayout(size_t index, const Buffer &buffer) const;

  /// The arguments that are in the GPU's memory.
  llvm::SmallVector<uint32_t, 16> onGpu;
};

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_EMBED_CALL_H
