// Assigns each op to a stream, and translates its buffers to device addresses.

#include "core/Gpu.h"
#include "core/LaunchCheck.h"
#include "core/Strided.h"

#include <csignal>
#include <cstdlib>
#include <malloc.h>

using namespace gpurunner;

Gpu::Gpu(const CompiledProgram &program, Driver &driver, int ordinal,
         std::unique_ptr<Device> device, Options options)
    : driver(driver), syncLaunches(options.syncLaunches),
      monitor(options.monitor),
      accessMonitor(monitor && monitor->seesKernels ? monitor : nullptr),
      console(std::move(options.inputName), *options.output, monitor),
      device(device.get()), kernels(program, console) {
  devices[ordinal] = std::move(device);
}

void Gpu::invalidate(std::optional<Range> range) {
  for (const auto &library : libraries)
    library->invalidate(range);
}

Status Gpu::setDevice(int ordinal) {
  if (!devices.contains(ordinal)) {
    if (ordinal < 0 || ordinal >= driver.countDevices())
      return Failure(ExitStatus::Unavailable,
                     concat("there is no device ", ordinal,
                            "; this machine has ", driver.countDevices()));
    GPURUNNER_LET(opened, driver.open(ordinal));
    devices[ordinal] = std::move(opened);
    GPURUNNER_TRY(kernels.loadAll(*devices[ordinal]));
  }
  device = devices[ordinal].get();
  return {};
}

Status Gpu::join(Token token, Token other) {
  if (accessMonitor)
    accessMonitor->join(token, other);
  return streams.join(token, other);
}

Status Gpu::wait(const Caller &caller, Token token) {
  auto drain = [&] {
    Stream *stream = streams.find(token);
    return stream ? streams.drain(*stream, &caller.lock) : Status();
  };
  return accessMonitor && token != noToken ? accessMonitor->await(token, drain)
                                           : drain();
}

Status Gpu::waitAll(const Caller &caller) {
  auto drain = [&] { return streams.drainAll(&caller.lock); };
  return accessMonitor ? accessMonitor->await(noToken, drain) : drain();
}

Status Gpu::allocate(const Caller &caller, const Buffer &buffer, size_t bytes,
                     MemoryKind kind) {
  GPURUNNER_LET(address,
                allocations.allocate(*device, bytes, kind, caller.site));
  buffer.header->allocated = buffer.header->aligned = address;
  invalidate(Range{address, address + bytes});
  if (monitor)
    monitor->declare(buffer, kind, caller.site);
  return {};
}

Status Gpu::release(const Caller &caller, Token token, const Buffer &buffer) {
  if (!accessMonitor)
    return allocations.release(buffer.header->allocated);
  GPURUNNER_TRY(accessMonitor->announceDealloc(buffer, caller.site));
  GPURUNNER_LET(memory, allocations.takeOwnership(buffer.header->allocated));
  GPURUNNER_LET(stream, streams.issue(token, *device));
  return accessMonitor->dealloc({*stream->queue, token, caller.site}, buffer,
                                std::move(memory));
}

static Failure refuseCapture() {
  return {ExitStatus::Failed, "this op uses the host's memory, so this call "
                              "cannot be captured in a graph"};
}

Status Gpu::registerHost(Range range) {
  if (range.empty() || !device->canMap() || isCallers(range.begin) ||
      allocations.find(range.begin))
    return {};
  if (isCapturing())
    return refuseCapture();
  GPURUNNER_TRY(mirrors.evict(range));
  return allocations.map(*device, range);
}

Result<char *> Gpu::findDeviceAddress(Range range) {
  GPURUNNER_TRY(registerHost(range));
  return range.empty() || !device->canMap() || isCallers(range.begin)
             ? range.begin
             : allocations.translate(*device, range);
}

bool Gpu::isDeviceOnly(char *address) {
  const Allocations::Allocation *allocation = allocations.find(address);
  return allocation && allocation->kind == MemoryKind::DeviceOnly;
}

Status Gpu::freeHost(void *block) {
  char *begin = static_cast<char *>(block);
  if (const Allocations::Allocation *allocation = allocations.find(begin))
    return Failure(ExitStatus::Failed,
                   "a buffer from gpu.alloc must be freed by gpu.dealloc")
        .note("it was allocated here", *allocation->site);
  Range range{begin, begin + malloc_usable_size(block)};
  if (allocations.isMapped(range) || mirrors.overlaps(range) ||
      (device->sharesHostMemory() && !streams.isIdle()))
    return allocations.freeHostLater(range);
  std::free(block);
  return {};
}

/// Where the device finds `range` without a mirror, or null.
Result<char *> Gpu::locate(Range range) {
  if (isCallers(range.begin))
    return range.begin;
  // A mapping that is about to grow must not take in a mirrored range.
  if (allocations.isMapped(range))
    GPURUNNER_TRY(mirrors.evict(range));
  GPURUNNER_LET(address, allocations.translate(*device, range));
  if (address || mirrors.overlaps(range))
    return address;
  GPURUNNER_LET(constant, constants.find(*device, range));
  if (constant)
    return constant;
  return device->canReach(range.begin) ? range.begin : nullptr;
}

/// Points the headers of `buffers` at the device's view of them, and returns
/// the stream for the op. With `mayStayOnHost`, a plain buffer is left as it
/// is unless it has a mirror already.
Result<Stream *> Gpu::issue(const Caller &caller, Token token,
                            std::span<const Buffer> buffers,
                            bool mayStayOnHost) {
  auto redirect = [](const Buffer &buffer, Range range, char *address) {
    // Kernels never free arguments, so `allocated` can carry the host address
    // for sanitizer reports.
    buffer.header->allocated = range.begin;
    buffer.header->aligned += address - range.begin;
  };

  // Any buffer may extend a mapping, and so change where another is found.
  if (allocations.hasMappings())
    for (const Buffer &buffer : buffers)
      if (Range range = Range::of(buffer); allocations.isMapped(range))
        GPURUNNER_TRY(locate(range));

  std::vector<const Buffer *> mirrored;
  for (const Buffer &buffer : buffers) {
    Range range = Range::of(buffer);
    if (range.empty())
      continue;
    if (buffer.isWritten)
      invalidate(range);
    GPURUNNER_LET(address, locate(range));
    if (address) {
      redirect(buffer, range, address);
    } else if (isCapturing()) {
      return refuseCapture();
    } else if (!mayStayOnHost || mirrors.overlaps(range)) {
      GPURUNNER_TRY(mirrors.prepare(*device, range,
                                    token != noToken || caller.isConcurrent));
      mirrored.push_back(&buffer);
    }
  }

  GPURUNNER_LET(stream, streams.issue(token, *device));
  for (const Buffer *buffer : mirrored) {
    Range range = Range::of(*buffer);
    redirect(*buffer, range,
             mirrors.use(range, stream->mark(), buffer->isWritten));
  }
  return stream;
}

Status Gpu::copy(const Caller &caller, Token token, const Buffer &to,
                 const Buffer &from) {
  if (!std::ranges::equal(to.sizes(), from.sizes()))
    return Failure(ExitStatus::Failed,
                   concat("cannot copy a buffer of shape ",
                          joinNumbers(from.sizes(), "x"), " to one of shape ",
                          joinNumbers(to.sizes(), "x")));
  if (Range::of(to).empty())
    return {};

  auto isPlain = [&](const Buffer &buffer) {
    Range range = Range::of(buffer);
    return !isCallers(range.begin) && !allocations.find(range.begin) &&
           !allocations.isMapped(range) && !mirrors.overlaps(range);
  };
  bool toIsPlain = isPlain(to), fromIsPlain = isPlain(from);
  // No driver defines a copy between ranges that overlap.
  size_t stagedBytes = 0;
  std::unique_ptr<Memory> stage;
  if (Range::of(to).overlaps(Range::of(from))) {
    stagedBytes = countDenseBytes(to);
    GPURUNNER_LET(memory, allocations.obtain(*device, stagedBytes,
                                             MemoryKind::DeviceOnly));
    stage = std::move(memory);
  }
  GPURUNNER_LET(stream, issue(caller, token, std::array{to, from},
                              /*mayStayOnHost=*/!toIsPlain || !fromIsPlain));
  if (accessMonitor)
    GPURUNNER_TRY(
        accessMonitor->copy({*stream->queue, token, caller.site}, to, from));
  if (stage) {
    Status status = copyThrough(*stream->queue, to, from, stage->address);
    GPURUNNER_TRY(allocations.discard(std::move(stage), stagedBytes));
    GPURUNNER_TRY(status);
  } else {
    GPURUNNER_TRY(copyStrided(*stream->queue, to, from));
  }

  // As in CUDA, a copy no longer uses pageable host memory once it returns. A
  // GPU driver has already staged the source.
  if (toIsPlain || (fromIsPlain && device->sharesHostMemory()))
    return streams.drain(*stream, &caller.lock);
  return {};
}

Status Gpu::fill(const Caller &caller, Token token, const Buffer &to,
                 const void *element) {
  if (Range::of(to).empty())
    return {};
  GPURUNNER_LET(stream,
                issue(caller, token, {&to, 1}, /*mayStayOnHost=*/false));
  if (accessMonitor)
    GPURUNNER_TRY(
        accessMonitor->fill({*stream->queue, token, caller.site}, to));
  return fillStrided(*stream->queue, to, element);
}

Status Gpu::launch(const Caller &caller, Token token,
                   const LoadedKernel &kernel, Launch launch,
                   std::span<const Buffer> buffers) {
  GPURUNNER_TRY(checkLaunch(launch.shape, kernel.info, kernel.image->limits));
  GPURUNNER_LET(stream, issue(caller, token, buffers, /*mayStayOnHost=*/false));
  // A launch that is lowered already does not say what it writes.
  if (launch.argumentPointers)
    invalidate(std::nullopt);
  stream->addLaunch(caller.site);
  mayHaveMessages |= !kernel.image->messages.empty();
  launch.site = &caller.site;
  launch.info = &kernel.info;
  launch.buffers = buffers;
  launch.hostIsConcurrent = caller.isConcurrent;
  GPURUNNER_TRY(accessMonitor
                    ? accessMonitor->launch(
                          {*stream->queue, token, caller.site}, kernel, launch)
                    : stream->queue->launch(kernel.choose(launch), launch));
  return syncLaunches ? streams.drain(*stream, &caller.lock) : Status();
}

Status Gpu::callLibrary(const Caller &caller, Token token,
                        std::span<const Buffer> buffers,
                        const std::function<Status(Queue &)> &call) {
  GPURUNNER_LET(stream, issue(caller, token, buffers, /*mayStayOnHost=*/false));
  stream->addLaunch(caller.site);
  GPURUNNER_TRY(call(stream->queue->unwrap()));
  // Generated code defers waits only for launches, copies and fills.
  return syncLaunches || token == noToken ? streams.drain(*stream, &caller.lock)
                                          : Status();
}

Failure Gpu::explain(Failure failure) {
  // The output so far comes first, whether or not the device still works.
  for (const auto &[ordinal, opened] : devices)
    opened->flushMessages();
  if (Status assertion = console.takeAssertionFailure(); assertion.failed()) {
    assertion.failure().isKernelFault = failure.isKernelFault;
    return assertion.failure();
  }
  if (failure.isKernelFault)
    streams.blameLaunches(failure);
  return failure;
}

Status Gpu::conclude(Status status) {
  // Retiring a mirror may itself wait.
  while (!status.failed()) {
    std::vector<Stream *> advanced = streams.takeAdvanced();
    if (advanced.empty()) {
      allocations.collect();
      return {};
    }
    // On some devices a failed assertion does not fail the queue.
    GPURUNNER_TRY(console.takeAssertionFailure());
    status = mirrors.collect(advanced);
  }
  return explain(std::move(status.failure()));
}

Status Gpu::finish(std::unique_lock<std::mutex> &lock) {
  // Nothing is written back: the frames that owned the buffers may be gone.
  Status status = streams.drainAll(&lock);
  return status.failed() ? explain(std::move(status.failure()))
                         : console.takeAssertionFailure();
}

void Gpu::stop(std::unique_lock<std::mutex> &lock) {
  console.setMuted(true);
  for (const auto &[ordinal, opened] : devices)
    opened->cancel();
  streams.drainIgnoringErrors(lock);
}

Failure Gpu::explainDriverCrash(int signal) {
  Failure failure(
      ExitStatus::Failed,
      concat(signal == SIGABRT
                 ? "the driver aborted, as AMD's does"
                 : "a thread of the driver crashed, as lavapipe's do",
             " when a kernel accesses memory out of bounds"));
  failure.isKernelFault = true;
  return explain(std::move(failure));
}

std::optional<Failure> Gpu::explainHostFault(char *address, bool isWrite) {
  const char *verb = isWrite ? "writes" : "reads";
  const Allocations::Allocation *allocation = allocations.find(address);
  if (allocation && allocation->kind == MemoryKind::DeviceOnly)
    return Failure(ExitStatus::Failed,
                   concat("the host ", verb,
                          " device-only memory from gpu.alloc; copy it with "
                          "gpu.memcpy, or allocate it as host_shared"))
        .note("it was allocated here", *allocation->site);
  if (isCallers(address))
    return Failure(ExitStatus::Failed,
                   concat("the host ", verb,
                          " an argument that is in the device's memory"));
  if ((allocation = allocations.findReleased(address)))
    return Failure(ExitStatus::Failed,
                   "this buffer is used after its gpu.dealloc")
        .note("it was allocated here", *allocation->site);
  return std::nullopt;
}
