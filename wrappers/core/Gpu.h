// What the GPU ops of a host program do, on every kind of device.

#ifndef GPURUNNER_CORE_GPU_H
#define GPURUNNER_CORE_GPU_H

#include "core/Console.h"
#include "core/Kernels.h"
#include "core/Mirrors.h"

namespace gpurunner {

class Sanitizer;
namespace sparse {
class Session;
} // namespace sparse

/// The devices of one run, and all that the run has made on them. Calls come
/// one at a time, under the run's lock.
class Gpu {
public:
  struct Options {
    /// What the user called the program's file.
    std::string inputName;
    bool syncLaunches = false;
    /// Null without `--sanitize`. It outlives this.
    Sanitizer *sanitizer = nullptr;
    /// Where the CUDA toolkit is, if not in a usual place.
    std::string cudaPath;
  };

  /// Who is calling.
  struct Caller {
    const Site &site;
    std::unique_lock<std::mutex> &lock;
    /// Whether other host threads of the program may be running.
    bool isConcurrent;
  };

  /// `device` is the open device `ordinal` of `driver`.
  Gpu(const CompiledProgram &program, Driver &driver, int ordinal,
      Device &device, Options options);
  ~Gpu();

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
  /// After a failure: returns once no kernel is using the host's memory in
  /// place.
  void releaseHostMemory();
  /// Where kernels find `range`, which this registers if need be.
  Result<char *> findDeviceAddress(Range range);
  bool isDeviceOnly(char *address);
  /// Stands in for `free`, since a device may still be using the block.
  Status freeHost(void *block);

  Status copy(const Caller &caller, Token token, const Buffer &to,
              const Buffer &from);
  Status fill(const Caller &caller, Token token, const Buffer &to,
              const void *element);
  Status launch(const Caller &caller, Token token, const LoadedKernel &kernel,
                Launch launch, std::span<const Buffer> buffers);
  /// Has `call` issue the kernels of a library, with `buffers` as in a launch.
  Status callLibrary(const Caller &caller, Token token,
                     std::span<const Buffer> buffers,
                     const std::function<Status(Queue &)> &call);
  sparse::Session &getSparse() { return *sparseSession; }

  /// Follows every call: writes back and frees what its waits have let go, or
  /// finds the cause of its failure.
  Status conclude(Status status);
  /// Waits for what the program left running.
  Status finish();
  /// Says what is wrong with the host's use of `address`, if it is ours.
  std::optional<Failure> explainHostFault(char *address, bool isWrite);
  /// For a fatal signal on a thread that is not the program's.
  Failure explainDriverCrash(int signal);

private:
  Result<char *> locate(Range range);
  Result<Stream *> issue(const Caller &caller, Token token,
                         std::span<const Buffer> buffers, bool mayStayOnHost);
  Failure explain(Failure failure);

  Driver &driver;
  bool syncLaunches;
  Sanitizer *sanitizer;
  /// The same, if it is to see every op.
  Sanitizer *watcher;
  Console console;
  std::map<int, Device *> devices;
  std::vector<std::unique_ptr<Device>> openedDevices;
  Device *device;
  Kernels kernels;
  Streams streams;
  Allocations allocations{streams};
  Mirrors mirrors{streams, allocations};
  std::unique_ptr<sparse::Session> sparseSession;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_GPU_H
