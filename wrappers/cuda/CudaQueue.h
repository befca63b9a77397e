// A CUDA stream, and the kernels that it launches.

#ifndef GPURUNNER_CUDA_CUDAQUEUE_H
#define GPURUNNER_CUDA_CUDAQUEUE_H

#include "contracts/Device.h"
#include "core/MessageRing.h"
#include "cuda/Context.h"

namespace gpurunner::cuda {

struct CudaKernel : Kernel {
  explicit CudaKernel(const Context &context) : context(context) {}
  bool fits(const LaunchShape &shape) const override {
    return volume(shape.block) <= maxThreads;
  }
  Result<KernelResources> describe(const LaunchShape &shape) override;
  /// Raises the attributes that a launch of `shape` needs.
  Status optIn(const LaunchShape &shape);

  const Context &context;
  Handle function = nullptr;
  /// The largest block that its register usage allows.
  int maxThreads = 0;
  /// The function attributes that have been raised so far.
  int64_t dynamicBytes = 0;
  bool allowsLargeClusters = false;
};

/// `context` must have a replayer. `ring` is the device's, or null while no
/// module has messages.
Result<std::unique_ptr<Queue>>
createQueue(const Context &context, const std::atomic<MessageRing *> &ring,
            std::optional<Handle> callersStream = std::nullopt);

/// The stream of `queue`, for a call into one of NVIDIA's libraries, which work
/// in the context that this makes current. Null if `queue` is not CUDA's.
Result<Handle> enterStream(Queue &queue);

} // namespace gpurunner::cuda

#endif // GPURUNNER_CUDA_CUDAQUEUE_H
