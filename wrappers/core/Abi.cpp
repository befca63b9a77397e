// The runtime calls for GPU ops, which forward to the calling thread's run.

#include "contracts/Abi.h"
#include "contracts/RuntimeCalls.h"
#include "core/Run.h"

using namespace gpurunner;

using Caller = const Gpu::Caller &;

void gpurunner::gpurunnerAt(SiteId site) { Run::setSite(site); }

int32_t gpurunner::gpurunnerFailed() { return Run::current().hasFailed(); }

void *gpurunner::gpurunnerShareRun() { return Run::current().share(); }

void gpurunner::gpurunnerEnterRun(void *run) {
  Run::adopt(static_cast<Run *>(run));
}

void gpurunner::gpurunnerAssertionFailed(const char *message) {
  // The token-free ops before it come first, with their output and failures.
  Run &run = Run::current();
  if (run.hasGpu())
    run.onGpu([](Gpu &gpu, Caller caller) {
      return gpu.isCapturing() ? Status() : gpu.wait(caller, noToken);
    });
  run.fail({ExitStatus::Failed, concat("assertion \"", message, "\" failed")});
}

Token gpurunner::gpurunnerNewToken() {
  return Run::current().askGpu<Token>(
      [](Gpu &gpu, Caller) { return gpu.newToken(); });
}

void gpurunner::gpurunnerJoin(Token token, Token other) {
  Run::current().onGpu(
      [&](Gpu &gpu, Caller) { return gpu.join(token, other); });
}

void gpurunner::gpurunnerWait(Token token) {
  Run::current().onGpu(
      [&](Gpu &gpu, Caller caller) { return gpu.wait(caller, token); });
}

void gpurunner::gpurunnerWaitAll() {
  Run::current().onGpu(
      [&](Gpu &gpu, Caller caller) { return gpu.waitAll(caller); });
}

void gpurunner::gpurunnerSettle() { gpurunnerWait(noToken); }

void gpurunner::gpurunnerSetDevice(int32_t ordinal) {
  Run::current().onGpu(
      [&](Gpu &gpu, Caller) { return gpu.setDevice(ordinal); });
}

/// The bytes from the base of a new buffer to its end.
static Result<size_t> countBytes(const Buffer &buffer) {
  int64_t last = buffer.header->offset, bytes = 0;
  bool isEmpty = false, overflows = false;
  for (int64_t i = 0; i < buffer.rank; ++i) {
    int64_t size = buffer.sizes()[i], reach = 0;
    if (size < 0)
      return Failure(ExitStatus::Failed,
                     concat("cannot allocate a buffer whose size in dimension ",
                            i, " is ", size));
    isEmpty |= size == 0;
    overflows |= __builtin_mul_overflow(size - 1, buffer.strides()[i], &reach);
    overflows |= __builtin_add_overflow(last, reach, &last);
  }
  if (isEmpty)
    return size_t(0);
  if (overflows || last < 0 ||
      __builtin_mul_overflow(uint64_t(last) + 1, buffer.elementBytes, &bytes))
    return Failure(ExitStatus::Failed,
                   "cannot allocate a buffer whose size overflows 64 bits");
  return size_t(bytes);
}

void gpurunner::gpurunnerAlloc(const Buffer *buffer, int32_t isHostShared) {
  Run::current().onGpu([&](Gpu &gpu, Caller caller) -> Status {
    GPURUNNER_LET(bytes, countBytes(*buffer));
    return gpu.allocate(caller, *buffer, bytes,
                        isHostShared ? MemoryKind::HostShared
                                     : MemoryKind::DeviceOnly);
  });
}

void gpurunner::gpurunnerRelease(Token token, const Buffer *buffer) {
  Run::current().onGpu([&](Gpu &gpu, Caller caller) {
    return gpu.release(caller, token, *buffer);
  });
}

void gpurunner::gpurunnerDealloc(const Buffer *buffer) {
  gpurunnerRelease(noToken, buffer);
}

void gpurunner::gpurunnerRegister(const Buffer *buffer) {
  Run::current().onGpu(
      [&](Gpu &gpu, Caller) { return gpu.registerHost(Range::of(*buffer)); });
}

void gpurunner::gpurunnerUnregister(const Buffer *buffer) {
  Run::current().onGpu(
      [&](Gpu &gpu, Caller) { return gpu.unregisterHost(Range::of(*buffer)); });
}

void gpurunner::gpurunnerRegisterConstant(const Buffer *buffer) {
  Run::current().onGpu([&](Gpu &gpu, Caller) {
    gpu.getConstants().declare(Range::of(*buffer));
    return Status();
  });
}

void gpurunner::gpurunnerCopy(Token token, const Buffer *to,
                              const Buffer *from) {
  Run::current().onGpu([&](Gpu &gpu, Caller caller) {
    return gpu.copy(caller, token, *to, *from);
  });
}

void gpurunner::gpurunnerFill(Token token, const Buffer *to,
                              const void *element) {
  Run::current().onGpu([&](Gpu &gpu, Caller caller) {
    return gpu.fill(caller, token, *to, element);
  });
}

void gpurunner::gpurunnerLaunch(Token token, const char *kernel,
                                const LaunchShape *shape, void *arguments,
                                int64_t argumentBytes, const Buffer *buffers,
                                int64_t numBuffers) {
  gpurunnerLaunchWide(token, kernel, shape, arguments, argumentBytes, buffers,
                      numBuffers, nullptr, 0);
}

void gpurunner::gpurunnerLaunchWide(Token token, const char *kernel,
                                    const LaunchShape *shape, void *arguments,
                                    int64_t argumentBytes,
                                    const Buffer *buffers, int64_t numBuffers,
                                    const int64_t *offsets,
                                    int64_t numOffsets) {
  Run::current().onGpu([&](Gpu &gpu, Caller caller) -> Status {
    GPURUNNER_LET(loaded, gpu.getKernels().find(gpu.getDevice(), kernel));
    std::span bytes(static_cast<std::byte *>(arguments), argumentBytes);
    return gpu.launch(caller, token, *loaded,
                      {*shape, bytes, nullptr, std::span(offsets, numOffsets)},
                      std::span(buffers, numBuffers));
  });
}
