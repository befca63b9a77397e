// The enums that code compiled with `--sanitize` passes to the runtime.

#ifndef GPURUNNER_CONTRACTS_SANITIZERABI_H
#define GPURUNNER_CONTRACTS_SANITIZERABI_H

#include "contracts/Abi.h"

namespace gpurunner::sanitizer {

enum class AccessKind : uint8_t {
  Read,
  Write,
  AtomicRead,
  AtomicWrite,
  /// An atomic that reads and writes.
  AtomicUpdate,
  // The runtime relabels the Write of an async copy as one of these:
  /// Not yet awaited, so it happens before nothing.
  PendingWrite,
  /// Treated as a write at the point of the wait.
  AwaitedWrite,
};

/// From Workgroup on, memory starts out unwritten.
enum class Storage : uint8_t {
  /// Not known. It was seen only as an argument of a kernel.
  Foreign,
  /// From `memref.alloc`.
  Heap,
  Stack,
  Global,
  Workgroup,
  DeviceOnly,
  HostShared,
  /// A kernel's alloca. The `allocated` pointer of its header is its shadow, a
  /// ByteState for each byte. If that is null, the buffer is a stand-in for one
  /// whose inline check has failed, and an access to it ends the launch.
  Private,
};

enum class ByteState : uint8_t {
  Written,
  Unwritten,
  /// Copied from an unwritten byte that is not private.
  CopiedUnwritten,
};

/// What code that is not instrumented does with a buffer.
enum class Use : uint8_t {
  Read,
  Write,
  Unknown,
  /// It is the target of a copy from the Buffer that follows it in memory. This
  /// checks only that the two do not overlap.
  Copy,
  /// The private buffers that were declared with this very Buffer, which need
  /// not be initialized, end.
  End,
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_CONTRACTS_SANITIZERABI_H
