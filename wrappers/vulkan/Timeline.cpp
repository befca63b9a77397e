// Fills, submits and recycles a few batches.

#include "vulkan/Timeline.h"

using namespace gpurunner;
using namespace gpurunner::vulkan;
using namespace std::chrono_literals;

/// The host runs no further ahead of the device.
static constexpr size_t maxBatchesInFlight = 8;
/// How long an op waits for others to join its batch.
static constexpr auto gatherTime = 200us;
/// A driver's own wait sleeps, and waking takes longer than a small kernel.
static constexpr auto spinTime = 200us;

Status Timeline::initialize() {
  VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                 nullptr, VK_SEMAPHORE_TYPE_TIMELINE};
  VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
  GPURUNNER_TRY(check(semaphore.create(vkCreateSemaphore, device.get(), &info),
                      "make a semaphore"));
  submitter = std::jthread(std::bind_front(&Timeline::submitIdleBatches, this));
  return {};
}

Timeline::~Timeline() {
  if (!submitter.joinable())
    return;
  submitter.request_stop();
  submitter.join();
  vkDeviceWaitIdle(device.get());
}

Status Timeline::remember(Status status) {
  if (status.failed() && !failure)
    failure = status.failure();
  return status;
}

Status Timeline::makeRoom(const Batch::Needs &needs) {
  if (failure)
    return *failure;
  if (open && !open->hasRoom(needs))
    GPURUNNER_TRY(remember(submit()));
  if (!open)
    GPURUNNER_TRY(remember(openBatch()));
  return remember(open->addOp(needs));
}

Status Timeline::openBatch() {
  if (inFlight.size() == maxBatchesInFlight ||
      (!inFlight.empty() && hasEnded(retired + 1))) {
    GPURUNNER_TRY(waitForDevice(retired + 1));
    retire(retired + 1);
  }
  if (freeBatches.empty()) {
    auto batch = std::make_unique<Batch>(device);
    GPURUNNER_TRY(batch->initialize());
    freeBatches.push_back(std::move(batch));
  }
  GPURUNNER_TRY(freeBatches.back()->begin());
  open = std::move(freeBatches.back());
  freeBatches.pop_back();
  ++last;
  hasOpened.notify_one();
  return {};
}

Status Timeline::submit() {
  Batch &batch = *inFlight.emplace_back(std::move(open));
  GPURUNNER_TRY(batch.end());
  Serial serial = last;
  VkCommandBuffer commands = batch.getCommands();
  VkTimelineSemaphoreSubmitInfo values{
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .signalSemaphoreValueCount = 1,
      .pSignalSemaphoreValues = &serial};
  VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                    .pNext = &values,
                    .commandBufferCount = 1,
                    .pCommandBuffers = &commands,
                    .signalSemaphoreCount = 1,
                    .pSignalSemaphores = semaphore.address()};
  return check(vkQueueSubmit(device.getQueue(), 1, &info, nullptr),
               "submit commands");
}

void Timeline::submitIdleBatches(const std::stop_token &stop) {
  std::unique_lock lock(mutex);
  while (hasOpened.wait(lock, stop, [&] { return open && !failure; }) &&
         !stop.stop_requested()) {
    // While this thread sleeps, opening a batch makes no system call for it.
    Serial seen = last;
    lock.unlock();
    std::this_thread::sleep_for(gatherTime);
    lock.lock();
    if (open && last == seen && !isHeld && !failure)
      (void)remember(submit());
  }
}

Status Timeline::keepTogether(const std::function<Status()> &issue) {
  std::unique_lock lock(mutex);
  if (open && !failure)
    GPURUNNER_TRY(remember(submit()));
  isHeld = true;
  lock.unlock();
  Status status = issue();
  lock.lock();
  isHeld = false;
  return status;
}

bool Timeline::hasEnded(Serial serial) const {
  Serial reached = 0;
  return vkGetSemaphoreCounterValue(device.get(), semaphore.get(), &reached) ==
             VK_ERROR_DEVICE_LOST ||
         reached >= serial;
}

Status Timeline::waitForDevice(Serial serial) const {
  // Spinning would take a core from a device that is the CPU.
  if (!device.adapter.isCpu()) {
    auto deadline = std::chrono::steady_clock::now() + spinTime;
    while (!hasEnded(serial) && std::chrono::steady_clock::now() < deadline)
      continue;
  }
  VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                           .semaphoreCount = 1,
                           .pSemaphores = semaphore.address(),
                           .pValues = &serial};
  VkResult result = VK_TIMEOUT;
  while (result == VK_TIMEOUT)
    result = vkWaitSemaphores(device.get(), &info, UINT64_MAX);
  return check(result, "wait for the device");
}

/// Recycles the batches up to `serial`, which have run.
void Timeline::retire(Serial serial) {
  for (; retired < serial; ++retired) {
    inFlight.front()->completeDownloads();
    freeBatches.push_back(std::move(inFlight.front()));
    inFlight.pop_front();
  }
}

Status Timeline::wait(Serial serial) {
  std::unique_lock lock(mutex);
  if (failure)
    return *failure;
  if (serial <= retired)
    return {};
  if (open && serial == last)
    GPURUNNER_TRY(remember(submit()));
  lock.unlock();
  Status status = waitForDevice(serial);
  lock.lock();
  GPURUNNER_TRY(remember(std::move(status)));
  retire(serial);
  return {};
}

void Timeline::settle() {
  if (!finish().failed())
    return;
  // What was submitted before the failure may be running still.
  std::scoped_lock lock(mutex);
  vkDeviceWaitIdle(device.get());
}
