// Finds reads of private memory that nothing wrote, with inline shadow memory.

#ifndef GPURUNNER_LLVMTRANSFORMS_PRIVATESHADOWS_H
#define GPURUNNER_LLVMTRANSFORMS_PRIVATESHADOWS_H

#include "contracts/SanitizerAbi.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/IRBuilder.h"

namespace gpurunner::sanitizer {

/// The shadows of the allocas that sanitizer-mark-private-buffers has marked in
/// one function.
class PrivateShadows {
public:
  /// Replaces the marks.
  explicit PrivateShadows(llvm::Function &function);

  /// Whether `object` is an alloca that has no shadow, and so needs no check.
  bool isTemporary(llvm::Value *object) const {
    return llvm::isa<llvm::AllocaInst>(object) && !buffers.contains(object);
  }

  /// Checks and records an access by the instruction that `builder` is at, if
  /// `address` is visibly in one of the buffers. Returns whether it is.
  bool instrument(llvm::IRBuilderBase &builder, llvm::Value *address,
                  llvm::Value *bytes, AccessKind kind);

private:
  struct Buffer {
    llvm::AllocaInst *data = nullptr, *shadow = nullptr;
    llvm::Value *bytes = nullptr, *elementBytes = nullptr;
    llvm::SmallVector<llvm::Value *> shape;
    SiteId site = 0;
    /// Whether any access to it may be through a pointer of unknown origin.
    bool escapes = false;
    /// For one that does not escape, the block that all failed checks lead to.
    /// Its phis are the arguments of gpurunnerSanitizeAccess() that differ.
    llvm::BasicBlock *report = nullptr;
  };

  void add(llvm::CallInst *marker);
  static llvm::Value *declare(llvm::IRBuilderBase &builder,
                              const Buffer &buffer);
  static void release(const Buffer &buffer, llvm::Value *descriptor);
  static llvm::BasicBlock *getReport(Buffer &buffer, llvm::DebugLoc location);
  static void checkRead(llvm::IRBuilderBase &builder, Buffer &buffer,
                        llvm::Value *offset, uint64_t bytes, AccessKind kind);

  llvm::DenseMap<llvm::Value *, Buffer> buffers;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_LLVMTRANSFORMS_PRIVATESHADOWS_H
