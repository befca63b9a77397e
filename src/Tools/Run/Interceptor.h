// Intercepts the copies, fills and launches sent to a device, for `bench`,
// `--profile` and `--compare-with`.

#ifndef GPURUNNER_TOOLS_RUN_INTERCEPTOR_H
#define GPURUNNER_TOOLS_RUN_INTERCEPTOR_H

#include "Support/KernelTraits.h"
#include "contracts/Device.h"

namespace gpurunner {

class Interceptor {
public:
  struct Op {
    /// The wrapped device and queue. A synchronous copy has no queue.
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

    /// The kernel of a launch, as KernelTraits names it.
    std::string getQualifiedName() const {
      return concat(image->name, "::", name);
    }
  };

  virtual ~Interceptor() = default;
  /// Called before the first op.
  virtual void setDevice(const DeviceDescription &) {}
  /// If non-null, it is filled before the first op.
  virtual KernelTraits *getKernelTraits() { return nullptr; }
  /// Must perform the op, normally by calling `issue`.
  virtual Status intercept(const Op &op,
                           const std::function<Status()> &issue) = 0;
};

/// Wraps `device`. The interceptor must outlive the result.
std::unique_ptr<Device> interceptDevice(std::unique_ptr<Device> device,
                                        Interceptor &interceptor);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_RUN_INTERCEPTOR_H
