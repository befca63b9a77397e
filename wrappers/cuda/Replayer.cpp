// Decides when to build graphs, holds launches back, and lets them go in time.

#include "cuda/Replayer.h"

#include <algorithm>

using namespace gpurunner;
using namespace gpurunner::cuda;

/// To build a graph takes about as long as one launch for each node, and this
/// many more.
static constexpr size_t graphCost = 10;
/// As in ski rental, a loop first runs for this many times the cost of its
/// graphs, so that one which ends right then loses little.
static constexpr size_t priceFactor = 12;
/// Bounds the memory of the driver's that graphs take.
static constexpr size_t maxGraphs = 256;
static constexpr size_t minBackOff = 1 << 10, maxBackOff = 1 << 14;
/// The driver blocks a thread that is about so many launches ahead.
static constexpr size_t queueDepth = 1024;

// These are multiples of the patience.
static constexpr int maxCredit = 4;
static constexpr int maxThrottle = 100;
static constexpr int parkingDelay = 50;

Replayer::Replayer(const Context &context, Clock::duration patience)
    : context{context.api, context.handle, context.device}, patience(patience),
      isEnabled(context.api.graphAddKernelNode.function) {}

Replayer::~Replayer() {
  disable();
  if (watchdog.joinable())
    watchdog.join();
}

void Replayer::addStream(Handle stream) {
  std::scoped_lock lock(mutex);
  streams.push_back(stream);
}

void Replayer::removeStream(Handle stream) {
  std::scoped_lock lock(mutex);
  std::erase(streams, stream);
  drop();
  finder = {};
  graphs.clear();
}

void Replayer::disable() {
  std::scoped_lock lock(mutex);
  drop();
  isEnabled = false;
  alarm.notify_one();
}

Status Replayer::launch(const KernelCall &call) {
  bool isApart = lastStream.load(std::memory_order_relaxed) != call.stream;
  lastStream.store(call.pointers ? nullptr : call.stream,
                   std::memory_order_relaxed);
  // Other threads change the rest only while launches are held.
  if (!loop.empty()) {
    std::scoped_lock lock(mutex);
    if (credit < credit.zero())
      drop();
    else if (!failure && follow(call) && !failure)
      return {};
  }
  if (failure)
    return *failure;
  GPURUNNER_TRY(call.submit(context));
  if (isEnabled && loop.empty() && !call.pointers)
    adopt(finder.add(call, isApart));
  return {};
}

void Replayer::flush() {
  std::scoped_lock lock(mutex);
  submitHeld();
  lastStream.store(nullptr, std::memory_order_relaxed);
}

Status Replayer::getStatus() {
  std::scoped_lock lock(mutex);
  return failure ? Status(*failure) : Status();
}

//===----------------------------------------------------------------------===//
// Following a loop
//===----------------------------------------------------------------------===//

/// Advances in the loop, and returns whether `call` is held back or replayed.
/// If not, nothing is held.
bool Replayer::follow(const KernelCall &call) {
  if (call.pointers || call != loop[segment][position]) {
    submitHeld();
    segment = position = 0;
    credit -= saving;
    return false;
  }
  if (position == 0)
    beginSegment();
  // After a flush, the rest of the segment goes launch by launch too.
  bool isTaken = isBuilt && numHeld == position;
  if (isTaken)
    ++numHeld;
  else if (isBuilt)
    credit -= saving;
  numMatched += isTaken || !isBuilt;

  if (++position == loop[segment].size()) {
    if (isTaken)
      replaySegment();
    segment = (segment + 1) % loop.size();
    position = 0;
  }
  return isTaken;
}

void Replayer::beginSegment() {
  if (!isBuilt && segment == 0 && numMatched >= price) {
    isBuilt = build();
    numMatched = 0;
    credit = isBuilt ? patience : -saving;
  }
  if (!isBuilt)
    return;
  if (loop[segment].size() > 1) {
    if (!watchdog.joinable())
      watchdog = std::thread(&Replayer::watch, this);
    else if (std::exchange(isWatchdogParked, false))
      alarm.notify_one();
  }
  heldSince = Clock::now();
}

void Replayer::replaySegment() {
  const KernelCall &first = loop[segment].front();
  credit +=
      int(numHeld) * saving - std::min(Clock::now() - heldSince, patience);
  credit = std::min(credit, maxCredit * patience);
  numSinceMilestone += std::exchange(numHeld, 0);
  keep(context.call(&Api::graphLaunch, graphs[segment].get(), first.stream),
       first);
  if (numSinceMilestone >= queueDepth && !throttle(first.stream))
    credit = -saving;
}

void Replayer::submitHeld() {
  if (!numHeld)
    return;
  credit -=
      int(numHeld) * saving + std::min(Clock::now() - heldSince, patience);
  for (const KernelCall &call :
       std::span(loop[segment]).first(std::exchange(numHeld, 0)))
    if (!failure)
      keep(call.submit(context), call);
}

/// Keeps a failure for whichever op comes next. That op has its own site, and
/// the streams know the suspects for a fault.
void Replayer::keep(Status status, const KernelCall &call) {
  if (!status.failed() || failure)
    return;
  failure = std::move(status.failure());
  if (!failure->isKernelFault)
    failure->locate(*call.site);
}

void Replayer::watch() {
  std::unique_lock lock(mutex);
  while (isEnabled) {
    Clock::duration age = Clock::now() - heldSince;
    if (numHeld && age >= patience) {
      submitHeld();
    } else if (numHeld || age < parkingDelay * patience) {
      // Polling spares each segment the system call that would wake it.
      alarm.wait_for(lock, numHeld ? patience - age : patience);
    } else {
      isWatchdogParked = true;
      alarm.wait(lock);
    }
  }
}

//===----------------------------------------------------------------------===//
// Taking up a loop, and giving it up
//===----------------------------------------------------------------------===//

void Replayer::adopt(Loop found) {
  if (found.empty() || found.size() > maxGraphs)
    return;
  loop = std::move(found);
  price = 0;
  for (const Segment &calls : loop)
    price += priceFactor * (graphCost + calls.size());
}

/// Building may wait for all kernels, and one of them may be waiting for a
/// later launch, so the device must be idle. If it does not get so at once, the
/// kernels take longer than their launches, and graphs would gain little.
bool Replayer::build() {
  Clock::time_point deadline = Clock::now() + patience;
  for (Handle stream : streams)
    if (!await(context.api.streamQuery, stream, deadline))
      return false;
  if (!milestone.get() &&
      context.call(&Api::eventCreate, milestone.out(), eventDisableTiming)
          .failed())
    return false;
  graphs.clear();
  return std::ranges::none_of(loop, [&](const Segment &calls) {
    return makeGraph(context, calls, graphs.emplace_back(context).out())
        .failed();
  });
}

/// The graphs, which may still be running, stay until the next are built.
void Replayer::drop() {
  if (loop.empty())
    return;
  submitHeld();
  bool hasPaid = isBuilt && numMatched >= price;
  backOff = hasPaid ? 0 : std::clamp(2 * backOff, minBackOff, maxBackOff);
  finder.skip(backOff);
  loop.clear();
  segment = position = numMatched = 0;
  isBuilt = false;
  credit = {};
}

/// The driver counts a graph as one launch, and would let the host get so far
/// ahead that a failed assertion is followed by minutes of work. Returns false
/// if the device is too slow to wait for, so that the driver takes over again.
bool Replayer::throttle(Handle stream) {
  numSinceMilestone = 0;
  return await(context.api.eventQuery, milestone.get(),
               Clock::now() + maxThrottle * patience) &&
         !context.call(&Api::eventRecord, milestone.get(), stream).failed();
}

/// Polls a stream or an event, and returns whether its work has succeeded.
bool Replayer::await(const EntryPoint<Handle> &query, Handle handle,
                     Clock::time_point deadline) {
  if (context.enter().failed())
    return false;
  int result = query.function(handle);
  for (bool isLate = false; result == errorNotReady && !isLate;) {
    std::this_thread::yield();
    isLate = Clock::now() > deadline;
    result = query.function(handle);
  }
  return result == 0;
}
