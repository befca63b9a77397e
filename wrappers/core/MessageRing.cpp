// The host's end of the message ring.

#include "core/MessageRing.h"
#include "core/Console.h"
#include "core/Pages.h"

#include <algorithm>

using namespace gpurunner;

static constexpr size_t maxWordsHeldBack = size_t(1) << 22;
static constexpr std::chrono::microseconds pollInterval(500);

static uint64_t countArguments(uint64_t header) { return header & 0xffff; }
static uint32_t getMessage(uint64_t header) { return uint32_t(header >> 16); }

static bool isCheck(const DeviceMessage &message) {
  return message.kind != DeviceMessage::Kind::Print;
}

void *MessageRing::Shared::operator new(size_t bytes) {
  size_t page = getPageSize();
  return std::aligned_alloc(page, (bytes + page - 1) / page * page);
}

Result<std::unique_ptr<MessageRing>> MessageRing::create(Device &device,
                                                         Console &console) {
  std::unique_ptr<MessageRing> ring(new MessageRing(console));
  GPURUNNER_LET(
      mapping,
      device.map(reinterpret_cast<char *>(ring->shared.get()), sizeof(Shared)));
  ring->mapping = std::move(mapping);

  // Only kernels use the head, and atomics are faster in their own memory.
  const char zero[3 * sizeof(uint64_t)] = {};
  GPURUNNER_LET(head, device.allocate(sizeof(zero), MemoryKind::DeviceOnly));
  GPURUNNER_TRY(device.copyNow(head->address, zero, sizeof(zero)));
  ring->head = std::move(head);

  ring->poller = std::jthread(std::bind_front(&MessageRing::poll, ring.get()));
  return ring;
}

MessageRing::Channel MessageRing::connect(const DeviceImage &image) {
  std::scoped_lock lock(mutex);
  images.push_back(&image);
  if (std::ranges::any_of(image.messages, isCheck))
    hasChecks = true;
  auto *mapped = reinterpret_cast<Shared *>(mapping->address);
  return {reinterpret_cast<uint64_t *>(head->address), &mapped->tail,
          mapped->words, uint64_t(images.size()) << 48};
}

/// Null if a wild store has damaged `header`.
const DeviceImage *MessageRing::findImage(uint64_t header) const {
  uint64_t image = (header >> 48) - 1;
  return image < images.size() &&
                 getMessage(header) < images[image]->messages.size()
             ? images[image]
             : nullptr;
}

/// Moves finished records out of the ring, and says whether there were any.
bool MessageRing::receive() {
  uint64_t start = shared->tail, tail = start;
  while (tail - start < capacity) {
    uint64_t header = std::atomic_ref(shared->words[tail % capacity])
                          .load(std::memory_order_acquire);
    if (!header)
      break;
    if (const DeviceImage *image = findImage(header);
        image && isCheck(image->messages[getMessage(header)]))
      isFailed = true;
    for (uint64_t end = tail + 1 + countArguments(header); tail != end; ++tail)
      received.push_back(std::exchange(shared->words[tail % capacity], 0));
  }
  std::atomic_ref(shared->tail).store(tail, std::memory_order_release);
  return tail != start;
}

void MessageRing::deliver() {
  for (std::span<const uint64_t> rest = received; !rest.empty();) {
    uint64_t header = rest.front();
    if (const DeviceImage *image = findImage(header))
      console.post(*image, getMessage(header),
                   rest.subspan(1, countArguments(header)));
    rest = rest.subspan(1 + countArguments(header));
  }
  received.clear();
}

void MessageRing::poll(const std::stop_token &stop) {
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex);
    bool wasBusy = receive();
    if (received.size() > maxWordsHeldBack)
      deliver();
    lock.unlock();
    if (!wasBusy)
      std::this_thread::sleep_for(pollInterval);
  }
}

void MessageRing::flush() {
  std::scoped_lock lock(mutex);
  receive();
  deliver();
}
