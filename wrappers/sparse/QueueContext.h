// The cuSPARSE and cuSPARSELt state of one queue. Queues run concurrently, so
// each has its own library handles and workspace.

#ifndef GPURUNNER_SPARSE_QUEUECONTEXT_H
#define GPURUNNER_SPARSE_QUEUECONTEXT_H

#include "contracts/Device.h"
#include "sparse/Api.h"

namespace gpurunner::sparse {

/// Each is loaded when it is first needed.
struct Libraries {
  ListRoots listRoots;
  std::unique_ptr<Cusparse> general;
  std::unique_ptr<CusparseLt> structured;
};

class QueueContext {
public:
  QueueContext(Libraries &libraries, Device &device, Queue &queue)
      : libraries(libraries), device(device), queue(queue) {}
  QueueContext(const QueueContext &) = delete;
  ~QueueContext();

  /// Precedes the calls of each op, on its thread. Fails unless this is CUDA.
  Status enter();
  /// These load a library, and return its handle for this queue.
  Result<Handle> startCusparse();
  Result<Opaque *> startCusparseLt();

  /// Memory for the work that is issued before the next call.
  Result<char *> getWorkspace(size_t bytes);
  /// Never null, which the libraries would take for a size query.
  Result<std::unique_ptr<Memory>> allocate(size_t bytes) const;
  /// Copies after the work so far, and waits for that.
  Status transfer(void *to, const void *from, size_t bytes) const;

  Libraries &libraries;
  Device &device;
  Queue &queue;
  Handle stream = nullptr;

private:
  Object handle;
  LtObject ltHandle;
  std::unique_ptr<Memory> workspace;
  size_t workspaceBytes = 0;
};

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_QUEUECONTEXT_H
