// Hooks through which the sanitizer and vendor libraries observe GPU ops.

#ifndef GPURUNNER_CORE_EXTENSIONS_H
#define GPURUNNER_CORE_EXTENSIONS_H

#include "core/Kernels.h"
#include "core/Range.h"

namespace gpurunner {

/// The sanitizer's interface. Thread-safe.
class Monitor {
public:
  explicit Monitor(bool seesKernels) : seesKernels(seesKernels) {}
  virtual ~Monitor() = default;

  /// Whether the device lets it see each access of a kernel.
  const bool seesKernels;

  /// For `gpu.alloc`.
  virtual void declare(const Buffer &buffer, MemoryKind kind,
                       const Site &site) = 0;
  /// Where the buffer that holds `address` was allocated, if that is known.
  virtual Site findAllocation(char *address) = 0;

  // The rest is called only if it `seesKernels`.

  virtual void join(Token token, Token other) = 0;
  /// Calls `wait`, which waits for `token`, or for all work if that is none.
  virtual Status await(Token token, const std::function<Status()> &wait) = 0;

  /// An op that is about to be issued.
  struct Op {
    Queue &queue;
    Token token;
    const Site &site;
  };
  /// Responsible for submitting the launch to `op.queue`.
  virtual Status launch(const Op &op, const LoadedKernel &kernel,
                        Launch launch) = 0;
  virtual Status copy(const Op &op, const Buffer &to, const Buffer &from) = 0;
  virtual Status fill(const Op &op, const Buffer &to) = 0;
  /// announceDealloc() is called when a `gpu.dealloc` is issued. dealloc() then
  /// frees `memory` in stream order.
  virtual Status announceDealloc(const Buffer &buffer, const Site &site) = 0;
  virtual Status dealloc(const Op &op, const Buffer &buffer,
                         std::shared_ptr<Memory> memory) = 0;
};

inline Failure &noteAllocation(Failure &failure, const Site &site) {
  return site.isKnown() ? failure.note("the buffer was allocated here", site)
                        : failure;
}

/// Per-run state of a vendor library, such as its handles.
class KernelLibrary {
public:
  virtual ~KernelLibrary() = default;
  /// Called before `range` is written. With no range, any memory may be.
  virtual void invalidate(std::optional<Range> range) = 0;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_EXTENSIONS_H
