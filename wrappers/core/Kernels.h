// The modules and kernels that a run has loaded on its devices.

#ifndef GPURUNNER_CORE_KERNELS_H
#define GPURUNNER_CORE_KERNELS_H

#include "contracts/Device.h"
#include "core/FastGuard.h"

#include <deque>

namespace gpurunner {

struct LoadedKernel {
  /// The version that is right for `launch`.
  Kernel &choose(const Launch &launch) const {
    return fast && fast->fits(launch.shape) && FastGuard::passes(launch.buffers)
               ? *fast
               : *kernel;
  }

  KernelInfo info;
  const DeviceImage *image;
  std::unique_ptr<Kernel> kernel;
  /// Null, or the version for the launches that pass FastGuard.
  std::unique_ptr<Kernel> fast;
};

class Kernels {
public:
  Kernels(const CompiledProgram &program, Console &console)
      : program(program), console(console) {}

  /// Loads every kernel eagerly. A lazy load waits for running kernels, which
  /// deadlocks if they wait for the kernel being loaded.
  Status loadAll(Device &device);
  /// Finds "module::kernel". `name` is a constant of the program's.
  Result<const LoadedKernel *> find(Device &device, const char *name);

  /// The same for any string. Null if there is none.
  const LoadedKernel *findByName(Device &device, std::string_view name);

  /// Keeps an image that the program itself supplies at run time.
  const DeviceImage &adopt(DeviceImage image);
  Result<const LoadedKernel *> load(Device &device, const DeviceImage &image,
                                    const KernelInfo &info);

private:
  struct Loaded {
    std::map<const DeviceImage *, std::unique_ptr<Module>> modules;
    std::map<std::string, LoadedKernel, std::less<>> kernels;
    std::map<const char *, const LoadedKernel *> byAddressOfName;
  };

  const CompiledProgram &program;
  Console &console;
  std::deque<DeviceImage> adopted;
  std::map<Device *, Loaded> loaded;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_KERNELS_H
