// The two ways in which the layers above take part in the GPU ops of a run.

#ifndef GPURUNNER_CORE_EXTENSIONS_H
#define GPURUNNER_CORE_EXTENSIONS_H

#include "core/Kernels.h"
#include "core/Range.h"

namespace gpurunner {

/// Checks a run, as the sanitizer does. Any thread may call it.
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

  /// An op that a stream is about to get.
  struct Op {
    Queue &queue;
    Token token;
    const Site &site;
  };
  /// Issues the launch, too.
  virtual Status launch(const Op &op, const LoadedKernel &kernel,
                        Launch launch) = 0;
  virtual Status copy(const Op &op, const Buffer &to, const Buffer &from) = 0;
  virtual Status fill(const Op &op, const Buffer &to) = 0;
  /// The first comes as a `gpu.dealloc` is issued, and the second frees
  /// `memory` in its turn on the stream.
  virtual Status announceDealloc(const Buffer &buffer, const Site &site) = 0;
  virtual Status dealloc(const Op &op, const Buffer &buffer,
                         std::shared_ptr<Memory> memory) = 0;
};

inline Failure &noteAllocation(Failure &failure, const Site &site) {
  return site.isKnown() ? failure.note("the buffer was allocated here", site)
                        : failure;
}

/// What a run keeps for a vendor's library of kernels, such as its handles.
class KernelLibrary {
public:
  virtual ~KernelLibrary() = default;
  /// These bytes, or with no range any bytes, are about to change.
  virtual void invalidate(std::optional<Range> range) = 0;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_EXTENSIONS_H
