// A launch as the driver takes it: by itself, or as a node of a graph.

#ifndef GPURUNNER_CUDA_KERNELCALL_H
#define GPURUNNER_CUDA_KERNELCALL_H

#include "contracts/Abi.h"
#include "cuda/Context.h"

namespace gpurunner::cuda {

/// The last three members are as in a Launch.
struct KernelCall {
  Status submit(const Context &context) const;

  /// Neither is for a call with `pointers`, whose arguments have no known size.
  bool operator==(const KernelCall &other) const;
  uint64_t hash() const;

  Handle function;
  Handle stream;
  const Site *site;
  LaunchShape shape;
  std::span<const std::byte> arguments;
  std::span<const int64_t> offsets;
  void **pointers = nullptr;
};

/// A call that owns its arguments.
class SavedCall : public KernelCall {
public:
  explicit SavedCall(const KernelCall &call);
  SavedCall(SavedCall &&) = default;

private:
  std::vector<std::byte> ownArguments;
  std::vector<int64_t> ownOffsets;
};

/// Makes a graph that runs `calls`, which share a stream, one after another.
/// This may wait for all kernels on the device: driver 580 does as it grows a
/// pool.
Status makeGraph(const Context &context, std::span<const SavedCall> calls,
                 Handle *graph);

} // namespace gpurunner::cuda

#endif // GPURUNNER_CUDA_KERNELCALL_H
