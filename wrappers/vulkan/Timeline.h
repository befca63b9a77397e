// Serializes the work of all streams on one queue, with a timeline semaphore.

#ifndef GPURUNNER_VULKAN_TIMELINE_H
#define GPURUNNER_VULKAN_TIMELINE_H

#include "vulkan/Batch.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace gpurunner::vulkan {

/// Counts batches from 1. It is also what the timeline's semaphore counts.
using Serial = uint64_t;

/// Ops run in the order of their issue, which keeps every order that tokens
/// ask for. Vulkan would not promise that two kernels run at once in any case.
///
/// A submission costs as much as dozens of launches, so ops gather in a batch.
/// It is submitted when it is full, when the host waits for it, or else by a
/// thread of the timeline's a moment later. Any thread may use a timeline.
class Timeline {
public:
  explicit Timeline(LogicalDevice &device) : device(device) {}
  ~Timeline();
  Status initialize();

  /// Calls `write(batch)`, which adds one op and returns a Status.
  template <typename Write>
  Status record(const Batch::Needs &needs, const Write &write) {
    std::scoped_lock lock(mutex);
    GPURUNNER_TRY(makeRoom(needs));
    return write(*open);
  }
  /// Calls `issue`, whose few ops then go into one submission.
  Status keepTogether(const std::function<Status()> &issue);

  /// The batch of the last op.
  Serial getLast() const { return last; }
  /// Blocks until that batch has run, and its downloads are complete.
  Status wait(Serial serial);
  Status finish() { return wait(last); }
  /// Blocks until no command so far uses anything, which may then be destroyed.
  /// A failure is left for the next op to report.
  void settle();
  /// Whether that batch is known to have completed.
  bool hasRun(Serial serial) const { return serial <= retired; }

private:
  // These are called under the lock.
  Status makeRoom(const Batch::Needs &needs);
  Status openBatch();
  Status submit();
  void retire(Serial serial);
  Status remember(Status status);

  /// Whether the device is known to have run that batch, or never will.
  bool hasEnded(Serial serial) const;
  Status waitForDevice(Serial serial) const;
  void submitIdleBatches(const std::stop_token &stop);

  LogicalDevice &device;
  Owned<VkSemaphore, vkDestroySemaphore> semaphore;

  std::mutex mutex;
  std::atomic<Serial> last = 0;
  std::atomic<Serial> retired = 0;
  std::unique_ptr<Batch> open;
  /// The first has the serial after `retired`.
  std::deque<std::unique_ptr<Batch>> inFlight;
  std::vector<std::unique_ptr<Batch>> freeBatches;
  bool isHeld = false;
  /// After this, nothing more runs.
  std::optional<Failure> failure;

  std::condition_variable_any hasOpened;
  std::jthread submitter;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_TIMELINE_H
