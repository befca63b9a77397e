// Drains the message buffer, at an interval adapted to the volume of output.

#include "vulkan/MessageBuffer.h"
#include "core/Console.h"

#include <bit>

using namespace gpurunner;
using namespace gpurunner::vulkan;

static constexpr size_t bufferBytes = size_t(64) << 20;
static constexpr uint32_t capacity =
    (bufferBytes - sizeof(MessageHeader)) / sizeof(uint64_t);
static constexpr MessageHeader emptyHeader{0, MessageHeader::noneDropped};
static constexpr size_t maxWordsHeldBack = size_t(1) << 22;
static constexpr size_t maxLaunchesBetweenWaits = 4096;
static constexpr int tagShift = 16;
static constexpr size_t maxSenders = UINT32_MAX >> tagShift;

Status MessageBuffer::connect(LaunchHeader &header) {
  std::scoped_lock lock(mutex);
  if (!memory) {
    GPURUNNER_LET(allocated,
                  context.heap.allocate(bufferBytes, MemoryKind::HostShared));
    memory = std::move(allocated);
    getHeader() = emptyHeader;
  }
  header.messages = context.heap.find(memory->address)->getDeviceAddress();
  header.capacity = capacity;
  return {};
}

/// Moves the records out of the buffer.
Status MessageBuffer::receive() {
  MessageHeader header = std::exchange(getHeader(), emptyHeader);
  size_t numWords = std::min({header.head, header.firstDropped, capacity});
  auto *words = reinterpret_cast<uint64_t *>(&getHeader() + 1);
  received.insert(received.end(), words, words + numWords);
  // An old record must not pass for one that a kernel left unfinished.
  std::fill_n(words, numWords, 0);
  lastUnreceived = 0;

  // Aim for a quarter-full buffer, at most doubling the interval each time.
  if (size_t launches = std::exchange(numPrinting, 0))
    maxPrinting =
        std::clamp<size_t>(launches * (capacity / 4) / (numWords + 1), 1,
                           std::min(2 * maxPrinting, maxLaunchesBetweenWaits));

  if (header.firstDropped == MessageHeader::noneDropped)
    return {};
  Failure failure(
      ExitStatus::Failed,
      concat("the kernel's output overflows its buffer of ", bufferBytes >> 20,
             " MiB, where a gpu.printf takes 8 bytes and 8 for each "
             "argument; print less in one launch"));
  failure.isKernelFault = true;
  return failure;
}

Status MessageBuffer::waitAndReceive() {
  if (!lastUnreceived)
    return {};
  GPURUNNER_TRY(context.timeline.wait(lastUnreceived));
  return receive();
}

void MessageBuffer::deliver() {
  size_t culprit = senders.size();
  for (std::span<const uint64_t> rest = received; !rest.empty();) {
    auto record = std::bit_cast<MessageRecord>(rest.front());
    size_t sender = (record.tagAndCount >> tagShift) - 1;
    size_t count = record.tagAndCount & ((1 << tagShift) - 1);
    // A fault leaves records unfinished.
    if (sender >= senders.size() || count >= rest.size() ||
        (hasFailed && sender != culprit))
      break;
    auto [image, console] = senders[sender];
    console->post(*image, record.message, rest.subspan(1, count));
    if (record.message < image->messages.size() &&
        image->messages[record.message].kind != DeviceMessage::Kind::Print) {
      hasFailed = true;
      culprit = sender;
    }
    rest = rest.subspan(1 + count);
  }
  received.clear();
  senders.clear();
}

Status MessageBuffer::post(Sender sender, bool mayPrint, LaunchHeader &header,
                           const std::function<Status()> &launch) {
  std::scoped_lock lock(mutex);
  // Assertions need no room kept for them: the first that fails ends the run.
  bool lacksTags = senders.size() == maxSenders;
  if (lacksTags || (mayPrint && numPrinting >= maxPrinting)) {
    GPURUNNER_TRY(waitAndReceive());
    if (lacksTags || received.size() > maxWordsHeldBack)
      deliver();
  }
  senders.push_back(sender);
  header.tag = senders.size() << tagShift;
  GPURUNNER_TRY(launch());
  numPrinting += mayPrint;
  lastUnreceived = context.timeline.getLast();
  if (!firstUndelivered)
    firstUndelivered = lastUnreceived;
  return {};
}

Status MessageBuffer::deliverUpTo(Serial serial) {
  std::scoped_lock lock(mutex);
  if (!firstUndelivered || serial < firstUndelivered)
    return {};
  firstUndelivered = 0;
  Status status = waitAndReceive();
  deliver();
  return status;
}

void MessageBuffer::discard() {
  std::scoped_lock lock(mutex);
  (void)waitAndReceive();
  received.clear();
}

void MessageBuffer::flush() {
  // A crash may have left the lock held.
  std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock)
    return;
  if (lastUnreceived)
    (void)receive();
  deliver();
}
