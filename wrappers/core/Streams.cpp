// Pools queues among tokens, and keeps a vector clock for each queue.

#include "core/Streams.h"

#include <algorithm>

using namespace gpurunner;

/// No GPU runs more kernels at once, so waiting for the oldest stream at this
/// point starves no program that could otherwise finish.
static constexpr size_t maxBusyStreams = 128;

void gpurunner::extend(std::vector<Mark> &marks, Mark mark) {
  auto known = std::ranges::find(marks, mark.stream, &Mark::stream);
  if (known == marks.end())
    marks.push_back(mark);
  else
    known->tick = std::max(known->tick, mark.tick);
}

void Stream::addLaunch(const Site &site) {
  if (!std::ranges::count(launches, &site))
    launches.push_back(&site);
}

Stream *Streams::find(Token token) const {
  auto found = std::ranges::find(busy, token, &Stream::token);
  return found == busy.end() ? nullptr : *found;
}

Result<Stream *> Streams::borrow(Token token, Device &device) {
  Stream *previous = find(token);
  std::optional<void *> handle = token == noToken && &device == callersDevice
                                     ? callersStream
                                     : std::nullopt;
  if (previous && previous->device == &device && previous->handle == handle)
    return previous;
  if (busy.size() >= maxBusyStreams)
    GPURUNNER_TRY(drain(*busy.front()));

  QueueKind kind =
      token == noToken ? QueueKind::Blocking : QueueKind::Concurrent;
  auto idle = std::ranges::find_if(streams, [&](const Stream &stream) {
    return !stream.isBusy() && stream.device == &device &&
           stream.kind == kind && stream.handle == handle;
  });
  if (idle == streams.end()) {
    GPURUNNER_LET(queue, handle ? device.wrapStream(*handle)
                                : device.createQueue(kind));
    idle = streams.insert(streams.end(),
                          {&device, kind, std::move(queue), handle});
  }
  Stream &stream = *idle;
  stream.token = token;
  stream.queue->lendTo(token);
  stream.issued = ++now;
  busy.push_back(&stream);

  // The token has moved to another queue, which must wait for the old one.
  if (previous) {
    previous->token.reset();
    GPURUNNER_TRY(follow(stream, *previous));
  }
  return &stream;
}

Status Streams::follow(Stream &stream, Stream &other) {
  auto known = std::ranges::find(stream.follows, &other, &Mark::stream);
  if (&stream == &other || !other.isBusy() ||
      (known != stream.follows.end() && known->tick == other.issued))
    return {};
  GPURUNNER_TRY(stream.queue->follow(other.queue->unwrap()));
  stream.issued = ++now;
  extend(stream.follows, other.mark());
  for (Mark mark : other.follows)
    extend(stream.follows, mark);
  return {};
}

Result<Stream *> Streams::issue(Token token, Device &device) {
  GPURUNNER_LET(stream, borrow(token, device));
  for (Stream *other : busy)
    if (token == noToken || other->token == noToken)
      GPURUNNER_TRY(follow(*stream, *other));
  stream->issued = ++now;
  return stream;
}

Status Streams::useCallersStream(std::optional<void *> handle, bool isCapturing,
                                 Device &device) {
  callersStream = handle;
  this->isCapturing = isCapturing;
  callersDevice = &device;
  // The caller's work so far counts as one token-free op.
  if (handle)
    GPURUNNER_TRY(issue(noToken, device));
  return {};
}

Status Streams::handOver() {
  if (!isSerial())
    GPURUNNER_TRY(issue(noToken, *callersDevice));
  for (Stream *stream : busy)
    stream->done = stream->issued;
  forgetIdle();
  return {};
}

Status Streams::join(Token token, Token other) {
  Stream *source = find(other);
  if (!source)
    return {};
  Stream *stream = find(token);
  GPURUNNER_LET(joined, borrow(token, *(stream ? stream : source)->device));
  return follow(*joined, *source);
}

Status Streams::drain(Stream &stream, std::unique_lock<std::mutex> *lock) {
  if (isCapturing)
    return Failure(ExitStatus::Failed,
                   "the host has to wait for the device here, so this call "
                   "cannot be captured in a graph");
  std::vector<Mark> covered = stream.follows;
  covered.push_back(stream.mark());
  if (lock)
    lock->unlock();
  Status status = stream.queue->drain();
  if (lock)
    lock->lock();
  if (status.failed())
    return status;

  for (Mark mark : covered) {
    if (mark.isDone())
      continue;
    mark.stream->done = mark.tick;
    advanced.push_back(mark.stream);
  }
  forgetIdle();
  return {};
}

void Streams::forgetIdle() {
  std::erase_if(busy, [](Stream *other) {
    if (other->isBusy())
      return false;
    other->follows.clear();
    other->launches.clear();
    return true;
  });
}

Status Streams::drainAll(std::unique_lock<std::mutex> *lock) {
  for (Stream *stream : std::vector(busy))
    if (stream->isBusy())
      GPURUNNER_TRY(drain(*stream, lock));
  return {};
}

void Streams::drainIgnoringErrors(std::unique_lock<std::mutex> &lock) {
  for (Stream *stream : std::vector(busy))
    (void)drain(*stream, &lock);
}

void Streams::blameLaunches(Failure &failure) const {
  std::vector<const Site *> suspects;
  for (const Stream *stream : busy)
    for (const Site *site : stream->launches)
      if (std::ranges::find(suspects, site) == suspects.end())
        suspects.push_back(site);
  if (suspects.empty())
    return;
  failure.locate(*suspects.front());
  if (suspects.size() == 1)
    return;
  for (const Site *site : std::span(suspects).subspan(1))
    failure.note("or in this launch, which was in flight too", *site);
  failure.note("run with --sync-launches to find which launch it was");
}
