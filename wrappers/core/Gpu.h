// What the GPU ops of a host program do, on every kind of device.

#ifndef GPURUNNER_CORE_GPU_H
#define GPURUNNER_CORE_GPU_H

#include "core/Console.h"
#include "core/Extensions.h"
#include "core/Kernels.h"
#include "core/Mirrors.h"

namespace gpurunner {

/// The devices of one run, and all that the run has made on them. Calls come
/// one at a time, under the run's lock.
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

  /// Who is calling.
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

  /// Follows every call: writes back and frees what its waits have let go, or
  /// finds the cause of its failure.
  Status conclude(Status status);
  /// Waits for what the program left running.
  Status finish();
  /// As Streams::useCallersStream().
  Status useCallersStream(std::optional<void *> stream) {
    return streams.useCallersStream(stream, *device);
  }
  /// Has the caller's stream follow all other work. If some of that uses the
  /// host's memory, which is the caller's again, this waits instead.
  Status returnToCallersStream(const Caller &caller);
  /// After a failure: returns once no work is running.
  void stop();
  /// Says what is wrong with the host's use of `address`, if it is ours.
  std::optional<Failure> explainHostFault(char *address, bool isWrite);
  /// For a fatal signal on a thread that is not the program's.
  Failure explainDriverCrash(int signal);

private:
  Result<char *> locate(Range range);
  Result<Stream *> issue(const Caller &caller, Token token,
                         std::span<const Buffer> buffers, bool mayStayOnHost);
  void invalidate(std::optional<Range> range);
  Failure explain(Failure failure);

  Driver &driver;
  bool syncLaunches;
  Monitor *monitor;
  /// The same, if it is to see every op.
  Monitor *watcher;
  Console console;
  Device *device;
  std::map<int, std::unique_ptr<Device>> devices;
  Kernels kernels;
  Streams streams;
  Allocations allocations{streams};
  Mirrors mirrors{streams, allocations};
  std::vector<std::unique_ptr<KernelLibrary>> libraries;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_GPU_H
