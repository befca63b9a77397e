// The part of Gpu that begins and ends a call on a stream of the caller's.

#include "core/Gpu.h"
#include "core/LaunchCheck.h"

using namespace gpurunner;

Status Gpu::useCallersStream(const CallersStream *stream) {
  GPURUNNER_LET(found, stream ? device->findCapture(stream->handle) : 0);
  capture = found;
  wasCaptured |= isCapturing();
  mayHaveMessages = false;
  if (!wasCaptured)
    constants.trimInterned();

  CallersStream given = stream ? *stream : CallersStream();
  callersRanges = given.deviceRanges;
  allocations.usePool(given.pool, {given.handle, capture}, *device);
  return streams.useCallersStream(stream ? std::optional(given.handle)
                                         : std::nullopt,
                                  isCapturing(), *device);
}

Status Gpu::returnToCallersStream(const Caller &caller) {
  if (!mirrors.empty() || allocations.hasMappings() ||
      (mayHaveMessages && !isCapturing()))
    return waitAll(caller);
  return streams.handOver();
}

bool Gpu::isCallers(const char *address) const {
  return std::ranges::any_of(
      callersRanges, [&](Range range) { return range.contains(address); });
}

bool Gpu::launchDirectly(void *stream, const LoadedKernel &kernel,
                         const Launch &launch) {
  if (monitor || syncLaunches || !kernel.image->messages.empty() ||
      !device->isCurrent() ||
      checkLaunch(launch.shape, kernel.info, kernel.image->limits).failed())
    return false;
  Queue *queue = streams.findCallers(stream, *device);
  Result<uint64_t> graph = device->findCapture(stream);
  if (!queue || graph.failed())
    return false;
  wasCaptured |= *graph != 0;
  return !queue->launch(kernel.choose(launch), launch).failed();
}
