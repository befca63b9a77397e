// Starts the libraries on a stream, and keeps memory for them.

#include "sparse/QueueContext.h"
#include "cuda/CudaQueue.h"

using namespace gpurunner;
using namespace gpurunner::sparse;

// The handles are destroyed in their own context.
QueueContext::~QueueContext() { (void)enter(); }

Status QueueContext::enter() {
  GPURUNNER_LET(entered, cuda::enterStream(queue));
  if (!entered)
    return Failure(ExitStatus::Unavailable,
                   "this op needs cuSPARSE, and so a CUDA device")
        .note("ops on sparse tensors run on any device with --sparse kernels, "
              "and on the host without --sparse");
  stream = entered;
  return {};
}

template <typename Api>
static Status loadOnce(std::unique_ptr<Api> &api, const ListRoots &listRoots) {
  if (!api) {
    GPURUNNER_LET(loaded, Api::load(listRoots));
    api = std::move(loaded);
  }
  return {};
}

Result<Handle> QueueContext::startCusparse() {
  if (!handle) {
    GPURUNNER_TRY(loadOnce(libraries.general, libraries.listRoots));
    const Cusparse &api = *libraries.general;
    GPURUNNER_LET(made, make(api.create, api.destroy));
    GPURUNNER_TRY(api.setStream(made.get(), stream));
    handle = std::move(made);
  }
  return handle.get();
}

Result<Opaque *> QueueContext::startCusparseLt() {
  if (!ltHandle) {
    GPURUNNER_TRY(loadOnce(libraries.structured, libraries.listRoots));
    const CusparseLt &api = *libraries.structured;
    GPURUNNER_LET(made, makeLt(&api.destroy, api.init));
    ltHandle = std::move(made);
  }
  return ltHandle.get();
}

Result<char *> QueueContext::getWorkspace(size_t bytes) {
  if (!workspace || bytes > workspaceBytes) {
    if (workspace)
      GPURUNNER_TRY(queue.drain());
    workspace.reset();
    GPURUNNER_LET(larger, allocate(bytes));
    workspace = std::move(larger);
    workspaceBytes = bytes;
  }
  return workspace->address;
}

Result<std::unique_ptr<Memory>> QueueContext::allocate(size_t bytes) const {
  return device.allocate(std::max<size_t>(bytes, 1), MemoryKind::DeviceOnly);
}

Status QueueContext::transfer(void *to, const void *from, size_t bytes) const {
  if (!bytes)
    return {};
  GPURUNNER_TRY(queue.drain());
  return device.copyNow(static_cast<char *>(to),
                        static_cast<const char *>(from), bytes);
}
