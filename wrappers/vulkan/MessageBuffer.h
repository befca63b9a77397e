// Carries `gpu.printf` and `cf.assert` messages from Vulkan to the console.

#ifndef GPURUNNER_VULKAN_MESSAGEBUFFER_H
#define GPURUNNER_VULKAN_MESSAGEBUFFER_H

#include "vulkan/Context.h"

namespace gpurunner::vulkan {

/// The host's end of the buffer that VulkanAbi.h describes. Kernels cannot wait
/// for room, and Vulkan shows the host their writes only when they have ended,
/// so the buffer is large, and is emptied between launches. Any thread may use
/// it.
class MessageBuffer {
public:
  explicit MessageBuffer(Context &context) : context(context) {}

  /// Both outlive the launches.
  struct Sender {
    const DeviceImage *image;
    Console *console;
  };

  /// Points `header` at this buffer, allocating it on first use.
  Status connect(LaunchHeader &header);
  /// Gives `header` a tag, and calls `launch`, which records a kernel with it.
  Status post(Sender sender, bool mayPrint, LaunchHeader &header,
              const std::function<Status()> &launch);

  /// Delivers the messages of the batches up to `serial`, which have run. Until
  /// then output is buffered, so that it appears at its wait.
  Status deliverUpTo(Serial serial);
  /// Delivers what is available without waiting, when a failure ends the run.
  void flush();
  /// Drops what has not been delivered.
  void discard();

private:
  MessageHeader &getHeader() const {
    return *reinterpret_cast<MessageHeader *>(memory->address);
  }
  Status receive();
  Status waitAndReceive();
  void deliver();

  Context &context;
  std::mutex mutex;
  std::unique_ptr<Memory> memory;
  /// One for each launch whose messages are not delivered, by its tag.
  std::vector<Sender> senders;
  /// Whether a check has failed. Messages of later launches are then dropped.
  bool hasFailed = false;

  /// The batches of the first undelivered and the last unreceived launch, or 0.
  Serial firstUndelivered = 0, lastUnreceived = 0;
  std::vector<uint64_t> received;
  /// How many printing launches share the buffer, and how many may.
  size_t numPrinting = 0, maxPrinting = 1;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_MESSAGEBUFFER_H
