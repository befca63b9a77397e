// A device's queues share its timeline, so each only tracks its last batch.

#include "vulkan/VulkanQueue.h"
#include "vulkan/Transfers.h"
#include "vulkan/VulkanKernel.h"

using namespace gpurunner;
using namespace gpurunner::vulkan;

namespace {
class VulkanQueue : public Queue {
public:
  VulkanQueue(Context &context, MessageBuffer &messages, LoopAlarm &alarm)
      : context(context), messages(messages), alarm(alarm) {}

  Status copy(char *to, const char *from, const Rows &rows) override {
    return advance(vulkan::copy(context, to, from, rows));
  }

  Status fill(char *to, std::span<const std::byte> pattern,
              const Rows &rows) override {
    return advance(vulkan::fill(context, to, pattern, rows));
  }

  Status launch(Kernel &kernel, const Launch &launch) override {
    return advance(static_cast<VulkanKernel &>(kernel).launch(launch));
  }

  Status follow(Queue &other) override {
    auto &source = static_cast<VulkanQueue &>(other);
    // Two devices share no semaphore, so the host has to wait.
    if (&source.context != &context)
      return source.drain();
    last = std::max<Serial>(last, source.last);
    return {};
  }

  Status drain() override {
    Serial serial = last;
    GPURUNNER_TRY(context.timeline.wait(serial));
    if (Status status = alarm.check(); status.failed()) {
      // What the kernel has printed or asserted may come of its wrong values.
      messages.discard();
      return status;
    }
    return messages.deliverUpTo(serial);
  }

  Result<std::unique_ptr<Timestamp>> stamp() override {
    return advance(context.clock.stamp());
  }

  Status batch(const std::function<Status()> &issue) override {
    return context.timeline.keepTogether(issue);
  }

private:
  /// Follows each op, and passes its outcome on.
  template <typename Outcome>
  Outcome advance(Outcome outcome) {
    last = context.timeline.getLast();
    return outcome;
  }

  Context &context;
  MessageBuffer &messages;
  LoopAlarm &alarm;
  std::atomic<Serial> last = 0;
};
} // namespace

std::unique_ptr<Queue> vulkan::createQueue(Context &context,
                                           MessageBuffer &messages,
                                           LoopAlarm &alarm) {
  return std::make_unique<VulkanQueue>(context, messages, alarm);
}
