// The device-independent implementation of a host program's GPU ops.

#ifndef GPURUNNER_CORE_GPU_H
#define GPURUNNER_CORE_GPU_H

#include "core/Console.h"
#include "core/Constants.h"
#include "core/Extensions.h"
#include "core/Kernels.h"
#include "core/Mirrors.h"

namespace gpurunner {

/// A stream of the caller's, such as a CUstream, for the length of one call.
/// The call's work is ordered as if it were enqueued there.
struct CallersStream {
  void *handle = nullptr;
  /// Where `gpu.alloc` gets its memory, or null.
  MemoryPool *pool = nullptr;
  /// What the caller knows to be in the device's memory. The driver is asked
  /// about all else.
  std::span<const Range> deviceRanges;
};

/// Owns the devices of one run and every resource created on them. All calls
/// are made under the run's lock.
class Gpu {
public:
  struct Options {
    /// What the user called the program's file.
    std::string inputName;
    bool syncLaunches = false;
    /// Both outlive this. The monitor may be null.
    Output *output = &Output::getStandard();
    Monitor *monitor = nullptr;
  };

  struct Caller {
    const Site &site;
    std::unique_lock<std::mutex> &lock;
    /// Whether other host threads of the program may be running.
    bool isConcurrent;
  };

  /// `device` is the open device `ordinal` of `driver`.
  Gpu(const CompiledProgram &program, Driver &driver, int ordinal,
      std::unique_ptr<Device> device, Options options);

  void addLibrary(std::unique_ptr<KernelLibrary> library) {
    libraries.push_back(std::move(library));
  }
  /// One of this type must have been added.
  template <typename T>
  T &getLibrary() {
    auto isWanted = [](auto &one) { return dynamic_cast<T *>(one.get()); };
    return static_cast<T &>(**std::ranges::find_if(libraries, isWanted));
  }

  Status loadKernels() { return kernels.loadAll(*device); }
  Kernels &getKernels() { return kernels; }
  Device &getDevice() { return *device; }
  Status setDevice(int ordinal);

  Token newToken() { return streams.newToken(); }
  Status join(Token token, Token other);
  /// Waits for the work of `token` and for nothing else.
  Status wait(const Caller &caller, Token token);
  Status waitAll(const Caller &caller);

  /// Fills in the pointers of `buffer`.
  Status allocate(const Caller &caller, const Buffer &buffer, size_t bytes,
                  MemoryKind kind);
  Status release(const Caller &caller, Token token, const Buffer &buffer);
  Status registerHost(Range range);
  Status unregisterHost(Range range) { return allocations.unmap(range); }
  Status unregisterHostAt(char *address) {
    return allocations.unmap(allocations.getMappedRange(address));
  }
  void unregisterAll() { allocations.unmapAll(); }
  /// Where kernels find `range`, which this registers if need be.
  Result<char *> findDeviceAddress(Range range);
  bool isDeviceOnly(char *address);
  Constants &getConstants() { return constants; }
  Allocations &getAllocations() { return allocations; }
  /// Replaces `free`, deferring it while a device may still use the block.
  Status freeHost(void *block);

  Status copy(const Caller &caller, Token token, const Buffer &to,
              const Buffer &from);
  Status fill(const Caller &caller, Token token, const Buffer &to,
              const void *element);
  Status launch(const Caller &caller, Token token, const LoadedKernel &kernel,
                Launch launch, std::span<const Buffer> buffers);
  /// Stands in for a whole call on the caller's `stream` that is one launch on
  /// the caller's device memory, since that leaves nothing to keep track of. If
  /// it returns false, nothing has happened, and the call is still to be made.
  bool launchDirectly(void *stream, const LoadedKernel &kernel,
                      const Launch &launch);
  /// Binds `buffers` as a launch does, and has `call` enqueue library kernels.
  Status callLibrary(const Caller &caller, Token token,
                     std::span<const Buffer> buffers,
                     const std::function<Status(Queue &)> &call);

  /// Must follow every call. Writes back mirrors and frees memory whose work
  /// has completed or, on failure, diagnoses the cause.
  Status conclude(Status status);
  /// Waits for what the program left running.
  Status finish(std::unique_lock<std::mutex> &lock);
  /// Begins a call on `stream`, or if that is null, on streams of our own.
  Status useCallersStream(const CallersStream *stream);
  /// Leaves the call's work to the caller's stream. Blocks instead if any of it
  /// uses host memory, which the caller may reuse after the call, or may post
  /// messages, which belong to this call.
  Status returnToCallersStream(const Caller &caller);
  bool isCapturing() const { return capture != 0; }
  /// Whether a graph of the caller's may hold its kernels and memory.
  bool isInGraph() const { return wasCaptured; }
  /// After a failure: returns once no work is running.
  void stop(std::unique_lock<std::mutex> &lock);
  /// Diagnoses a host fault at `address`, if that is memory from `gpu.alloc`.
  std::optional<Failure> explainHostFault(char *address, bool isWrite);
  /// For a fatal signal on a thread that is not the program's.
  Failure explainDriverCrash(int signal);

private:
  bool isCallers(const char *address) const;
  Result<char *> locate(Range range);
  Result<Stream *> issue(const Caller &caller, Token token,
                         std::span<const Buffer> buffers, bool mayStayOnHost);
  void invalidate(std::optional<Range> range);
  Failure explain(Failure failure);

  Driver &driver;
  bool syncLaunches;
  Monitor *monitor;
  /// `monitor` if it sees kernel accesses, and null otherwise.
  Monitor *accessMonitor;
  Console console;
  Device *device;
  std::map<int, std::unique_ptr<Device>> devices;
  Kernels kernels;
  Streams streams;
  Allocations allocations{streams};
  Constants constants{allocations};
  Mirrors mirrors{streams, allocations};
  std::vector<std::unique_ptr<KernelLibrary>> libraries;

  std::span<const Range> callersRanges;
  uint64_t capture = 0;
  bool wasCaptured = false;
  /// Whether this call has launched a kernel whose module has messages.
  bool mayHaveMessages = false;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_GPU_H
