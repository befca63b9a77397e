// Lets `bench`, `--profile` and `--compare-with` see each op that a device is
// given.

#ifndef GPURUNNER_TOOLS_RUN_TAP_H
#define GPURUNNER_TOOLS_RUN_TAP_H

#include "contracts/Device.h"

namespace gpurunner {

class Tap {
public:
  struct Op {
    /// Both are those behind the tap. A copy on no stream has no queue.
    Device &device;
    Queue *queue = nullptr;
    Token token = noToken;
    /// "copy", "fill", or the name of the kernel.
    std::string_view name;
    int64_t bytes = 0;
    /// For a launch.
    Kernel *kernel = nullptr;
    const Launch *launch = nullptr;
    Console *console = nullptr;
    const DeviceImage *image = nullptr;
  };

  virtual ~Tap() = default;
  /// Comes before any op. The target is the one that the driver describes.
  virtual void setDevice(const DeviceDescription &) {}
  /// Null, or where to name the kernels that write to nothing but their memref
  /// arguments, as "module::kernel". It is filled before any op.
  virtual std::set<std::string> *getSelfContainedKernels() { return nullptr; }
  /// It has to call `issue`.
  virtual Status pass(const Op &op, const std::function<Status()> &issue) = 0;
};

/// A device that hands all to `device`, by way of `tap`. The tap outlives it.
std::unique_ptr<Device> tapDevice(std::unique_ptr<Device> device, Tap &tap);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_RUN_TAP_H
