// The functions that code compiled with `--sanitize` calls, on the host and in
// kernels on the CPU. A site is one of the program's, or of the kernel's image.

#ifndef GPURUNNER_SANITIZERABI_H
#define GPURUNNER_SANITIZERABI_H

#include "gpurunner/Abi.h"

namespace gpurunner::sanitizer {

enum class AccessKind : uint8_t {
  Read,
  Write,
  AtomicRead,
  AtomicWrite,
  /// An atomic that reads and writes.
  AtomicUpdate,
  // The runtime makes these of the Write of an async copy:
  /// Nothing follows it.
  PendingWrite,
  /// It took place in the wait for the copy.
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
};

/// What code that is not instrumented does with a buffer.
enum class Use : uint8_t { Read, Write, Unknown };

inline constexpr const char *hookPrefix = "gpurunnerSanitize";

extern "C" {

/// Comes before an access. `value` is what a plain write will store, or null.
void gpurunnerSanitizeAccess(char *address, int64_t bytes, int32_t kind,
                             const char *value, SiteId site);
/// Comes before a `memcpy`.
void gpurunnerSanitizeCopy(char *to, char *from, int64_t bytes, SiteId site);
/// Takes the place of a `memref.copy`, whose shapes agree.
void gpurunnerSanitizeCopyBuffer(const Buffer *to, const Buffer *from,
                                 SiteId site);
/// Comes after an atomic read.
void gpurunnerSanitizeAcquire(char *address);
void gpurunnerSanitizeFence(int32_t isForBlockOnly);
/// Begins a kernel that can order some threads of a subgroup or a block and
/// leave out others, by a fence or by a sync of some lanes.
void gpurunnerSanitizeExpectPartialOrder();
/// Names the op that the thread is about to wait in, with others. `trips` is a
/// hash of how far it has got in the loops around that op.
void gpurunnerSanitizeArrive(const char *op, uint64_t trips);

/// Comes after the writes of an async copy, which have this site.
void gpurunnerSanitizeStartCopy(char *to, int64_t bytes, SiteId site);
/// Makes a group of the thread's async copies that are in none.
void gpurunnerSanitizeCommitCopies();
/// Waits for all of the thread's groups but the last `numLeft`.
void gpurunnerSanitizeAwaitCopies(int32_t numLeft);

void gpurunnerSanitizeDeclare(const Buffer *buffer, int32_t storage,
                              SiteId site);
/// Gives a part of a buffer another shape, for reports.
void gpurunnerSanitizeView(const Buffer *view);
void gpurunnerSanitizeUse(const Buffer *buffer, int32_t use, SiteId site);
/// For a pointer that such code gets, and may write through.
void gpurunnerSanitizeEscape(char *address);
/// Comes before a `memref.dealloc`, and returns whether it has taken its place.
int32_t gpurunnerSanitizeDealloc(const Buffer *buffer, SiteId site);
/// The bytes from `address` to the end of its buffer, or INT64_MAX.
int64_t gpurunnerSanitizeRoom(char *address);

/// The host's form of a DeviceMessage of the kind Finding. The first word is an
/// address in the buffer, and the others are for `format`.
void gpurunnerSanitizeReport(const char *format, const uint64_t *words,
                             int64_t count);

} // extern "C"

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZERABI_H
