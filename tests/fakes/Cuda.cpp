// The stand-in for libcuda.so.1: devices, memory and streams.

#include "Cuda.h"
#include "core/Pages.h"

#include <cstdio>
#include <unistd.h>

using namespace gpurunner;
using namespace gpurunner::cuda;
using fake::SimulatedDevice;
using fake::SimulatedEvent;
using fake::Simulator;

thread_local SimulatedDevice *cuda::current = nullptr;

static Simulator &gpu() { return Simulator::get(); }

fake::SimulatedStream &cuda::getStream(Handle handle) {
  if (handle)
    return unwrap<fake::SimulatedStream>(handle);
  static std::map<SimulatedDevice *, fake::SimulatedStream *> defaults;
  fake::SimulatedStream *&stream = defaults[current];
  return *(stream = stream ? stream : &gpu().createStream(*current));
}

static int accept(bool isValid) { return isValid ? 0 : errorInvalidValue; }

int cuda::cuInit(unsigned) {
  ENTER("CUDA_DEVICE_MAX_CONNECTIONS=",
        fake::getVariable("CUDA_DEVICE_MAX_CONNECTIONS"),
        " CUDA_MODULE_LOADING=", fake::getVariable("CUDA_MODULE_LOADING"));
  return gpu().countDevices() ? 0 : errorNoDevice;
}

int cuda::cuDriverGetVersion(int *version) {
  ENTER();
  *version = fake::getNumber("FAKE_GPU_VERSION", 13000);
  return 0;
}

static int lookUpError(int error, const char **text, bool wantsName) {
  static const std::map<int, std::pair<const char *, const char *>> known = {
      {errorInvalidValue, {"CUDA_ERROR_INVALID_VALUE", "invalid argument"}},
      {errorOutOfMemory, {"CUDA_ERROR_OUT_OF_MEMORY", "out of memory"}},
      {errorNoDevice,
       {"CUDA_ERROR_NO_DEVICE", "no CUDA-capable device is detected"}},
      {errorIllegalAddress,
       {"CUDA_ERROR_ILLEGAL_ADDRESS",
        "an illegal memory access was encountered"}},
      {errorLaunchFailed,
       {"CUDA_ERROR_LAUNCH_FAILED", "unspecified launch failure"}},
      {999, {"CUDA_ERROR_UNKNOWN", "unknown error"}}};
  auto found = known.find(error);
  *text = found == known.end() ? nullptr
          : wantsName          ? found->second.first
                               : found->second.second;
  return accept(*text);
}

int cuda::cuGetErrorName(int error, const char **name) {
  return lookUpError(error, name, /*wantsName=*/true);
}

int cuda::cuGetErrorString(int error, const char **meaning) {
  return lookUpError(error, meaning, /*wantsName=*/false);
}

int cuda::cuDeviceGetCount(int *count) {
  ENTER();
  *count = gpu().countDevices();
  return 0;
}

int cuda::cuDeviceGet(int *device, int ordinal) {
  ENTER(ordinal);
  *device = ordinal;
  return gpu().findDevice(ordinal) ? 0 : errorInvalidDevice;
}

int cuda::cuDeviceGetName(char *name, int size, int device) {
  ENTER(device);
  std::snprintf(name, size, "Stand-in GPU %d", device);
  return 0;
}

static bool hasConcurrentAccess() {
  return !fake::getNumber("FAKE_GPU_WSL", 0);
}

int cuda::cuDeviceGetAttribute(int *value, int attribute, int) {
  ENTER(attribute);
  static const std::map<int, int> values = {
      {deviceMaxThreadsPerBlock, 1024},
      {deviceMaxBlockX, 1024},
      {deviceMaxBlockY, 1024},
      {deviceMaxBlockZ, 64},
      {deviceMaxGridX, INT32_MAX},
      {deviceMaxGridY, 65535},
      {deviceMaxGridZ, 65535},
      {deviceWarpSize, 32},
      {deviceComputeMode, fake::getNumber("FAKE_GPU_COMPUTE_MODE", 0)},
      {deviceCores, 4},
      {deviceThreadsPerCore, 2048},
      {deviceCacheBytes, 1 << 16},
      {deviceMemoryKHz, 1000000},
      {deviceBusBits, 256},
      {deviceCapabilityMajor, getArch() / 10},
      {deviceCapabilityMinor, getArch() % 10},
      {deviceConcurrentManaged, hasConcurrentAccess()},
      {deviceMaxSharedOptIn, maxSharedBytes}};
  if (!values.contains(attribute))
    return errorInvalidValue;
  *value = values.at(attribute);
  return 0;
}

int cuda::cuDeviceTotalMem_v2(size_t *bytes, int) {
  ENTER();
  *bytes = SimulatedDevice::memoryBytes;
  return 0;
}

int cuda::cuDevicePrimaryCtxRetain(Handle *context, int device) {
  ENTER(device);
  *context = wrap(gpu().findDevice(device));
  return *context ? 0 : errorInvalidDevice;
}

int cuda::cuDevicePrimaryCtxRelease_v2(int device) {
  ENTER(device);
  Simulator::reportLeaks(*gpu().findDevice(device));
  return 0;
}

int cuda::cuCtxGetCurrent(Handle *context) {
  ENTER();
  *context = wrap(current);
  return 0;
}

int cuda::cuCtxSetCurrent(Handle context) {
  ENTER();
  current = context ? &unwrap<SimulatedDevice>(context) : nullptr;
  return 0;
}

int cuda::cuCtxGetLimit(size_t *value, int limit) {
  ENTER_CONTEXT(limit);
  *value = 1024;
  return 0;
}

int cuda::cuCtxSetLimit(int limit, size_t value) {
  ENTER_CONTEXT(limit, " ", value);
  return 0;
}

int cuda::cuMemGetInfo_v2(size_t *available, size_t *total) {
  ENTER_CONTEXT();
  *total = SimulatedDevice::memoryBytes;
  *available = *total - current->usedBytes;
  return 0;
}

static int allocate(char **address, size_t bytes, MemoryKind kind) {
  if (!bytes)
    return errorInvalidValue;
  if (int error = getCaptureError())
    return error;
  *address = gpu().allocate(*current, bytes, kind);
  return *address ? 0 : errorOutOfMemory;
}

int cuda::cuMemAlloc_v2(char **address, size_t bytes) {
  ENTER_CONTEXT(bytes, " bytes on device ", current ? current->ordinal : -1);
  return allocate(address, bytes, MemoryKind::DeviceOnly);
}

int cuda::cuMemAllocManaged(char **address, size_t bytes, unsigned) {
  ENTER_CONTEXT(bytes, " bytes");
  return allocate(address, bytes, MemoryKind::HostShared);
}

int cuda::cuMemFree_v2(char *address) {
  ENTER_CONTEXT();
  if (int error = getCaptureError())
    return error;
  return accept(gpu().release(address));
}

int cuda::cuMemHostAlloc(void **address, size_t bytes, unsigned flags) {
  ENTER_CONTEXT(bytes, " bytes");
  if (!(flags & hostAllocDeviceMap))
    return errorInvalidValue;
  return allocate(reinterpret_cast<char **>(address), bytes,
                  MemoryKind::HostShared);
}

int cuda::cuMemFreeHost(void *address) {
  ENTER_CONTEXT();
  return accept(gpu().release(static_cast<char *>(address)));
}

int cuda::cuMemHostRegister_v2(void *host, size_t bytes, unsigned flags) {
  ENTER_CONTEXT(bytes, " bytes");
  if (!bytes || (isReadOnly(host) && !(flags & registerReadOnly)))
    return errorInvalidValue;
  return gpu().map(*current, static_cast<char *>(host), bytes)
             ? 0
             : errorAlreadyRegistered;
}

int cuda::cuMemHostUnregister(void *host) {
  ENTER_CONTEXT();
  return accept(gpu().unmap(static_cast<char *>(host)));
}

int cuda::cuMemHostGetDevicePointer_v2(char **address, void *host, unsigned) {
  ENTER_CONTEXT();
  *address = gpu().findDeviceAddress(host);
  return accept(*address);
}

int cuda::cuPointerGetAttribute(void *value, int attribute,
                                const void *address) {
  ENTER_CONTEXT();
  char *onDevice = gpu().findDeviceAddress(address);
  if (attribute != pointerDeviceAddress || !onDevice)
    return errorInvalidValue;
  *static_cast<char **>(value) = onDevice;
  return 0;
}

static int copy(const char *function, char *to, const char *from,
                const Rows &rows, Handle stream) {
  // The addresses can be looked up only under the call's lock.
  fake::Call call(function);
  if (int error = call.getInjectedError())
    return error;
  if (int error = getContextError())
    return error;
  fake::writeLog(concat("  copy ", gpu().classify(from), " to ",
                        gpu().classify(to), ", ",
                        getStream(stream).describe(rows)));
  return accept(gpu().copy(getStream(stream), to, from, rows));
}

int cuda::cuMemcpyAsync(char *to, const char *from, size_t bytes,
                        Handle stream) {
  return copy(__func__, to, from, {int64_t(bytes)}, stream);
}

int cuda::cuMemcpy2DAsync_v2(const Memcpy2D *request, Handle stream) {
  const auto &[from, to, width, height] = *request;
  if (from.memoryType != memoryTypeUnified ||
      to.memoryType != memoryTypeUnified)
    return errorInvalidValue;
  return copy(
      __func__, const_cast<char *>(to.device) + to.y * to.pitch + to.xBytes,
      from.device + from.y * from.pitch + from.xBytes,
      {int64_t(width), int64_t(height), int64_t(to.pitch), int64_t(from.pitch)},
      stream);
}

#define DEFINE_MEMSETS(bits)                                                   \
  int cuda::cuMemsetD##bits##Async(char *to, uint##bits##_t value,             \
                                   size_t width, Handle stream) {              \
    Rows rows{int64_t(width * sizeof(value))};                                 \
    ENTER_CONTEXT(getStream(stream).describe(rows));                           \
    return accept(gpu().fill(getStream(stream), to, value, bits / 8, rows));   \
  }                                                                            \
  int cuda::cuMemsetD2D##bits##Async(char *to, size_t pitch,                   \
                                     uint##bits##_t value, size_t width,       \
                                     size_t height, Handle stream) {           \
    Rows rows{int64_t(width * sizeof(value)), int64_t(height),                 \
              int64_t(pitch)};                                                 \
    ENTER_CONTEXT(getStream(stream).describe(rows));                           \
    return accept(gpu().fill(getStream(stream), to, value, bits / 8, rows));   \
  }
DEFINE_MEMSETS(8)
DEFINE_MEMSETS(16)
DEFINE_MEMSETS(32)

int cuda::cuStreamCreate(Handle *stream, unsigned) {
  ENTER_CONTEXT();
  *stream = wrap(&gpu().createStream(*current));
  ++current->live["stream"];
  return 0;
}

int cuda::cuStreamDestroy_v2(Handle stream) {
  ENTER_CONTEXT(getStream(stream).id);
  --getStream(stream).device.live["stream"];
  return 0;
}

static bool hangs() { return current && current->fault == fake::Fault::Hang; }

int cuda::cuStreamQuery(Handle stream) {
  if (hangs())
    return errorNotReady;
  ENTER_CONTEXT(getStream(stream).id);
  // Work that was pending is done just after the answer.
  bool wasDone = getStream(stream).pending.empty();
  getStream(stream).drain();
  return wasDone ? 0 : errorNotReady;
}

int cuda::cuStreamSynchronize(Handle stream) {
  ENTER_CONTEXT(getStream(stream).id);
  if (int error = getCaptureError(stream))
    return error;
  getStream(stream).drain();
  while (hangs())
    pause();
  return getContextError();
}

int cuda::cuEventCreate(Handle *event, unsigned) {
  ENTER_CONTEXT();
  *event = wrap(new SimulatedEvent{*current});
  ++current->live["event"];
  return 0;
}

int cuda::cuEventDestroy_v2(Handle event) {
  ENTER_CONTEXT();
  --unwrap<SimulatedEvent>(event).device.live["event"];
  delete &unwrap<SimulatedEvent>(event);
  return 0;
}

int cuda::cuEventRecord(Handle event, Handle stream) {
  ENTER_CONTEXT(getStream(stream).id);
  if (&unwrap<SimulatedEvent>(event).device != &getStream(stream).device)
    return errorInvalidHandle;
  getStream(stream).record(unwrap<SimulatedEvent>(event));
  return 0;
}

int cuda::cuEventQuery(Handle event) {
  if (hangs())
    return errorNotReady;
  ENTER_CONTEXT();
  const auto &[device, marker, time] = unwrap<SimulatedEvent>(event);
  if (!marker || *time)
    return 0;
  marker();
  return errorNotReady;
}

int cuda::cuEventElapsedTime(float *milliseconds, Handle start, Handle end) {
  ENTER_CONTEXT();
  std::optional<float> time = unwrap<SimulatedEvent>(end).millisecondsSince(
      unwrap<SimulatedEvent>(start));
  *milliseconds = time.value_or(0);
  return time ? 0 : errorInvalidHandle;
}

int cuda::cuLaunchHostFunc(Handle stream, void (*function)(void *),
                           void *data) {
  ENTER_CONTEXT(getStream(stream).id);
  getStream(stream).enqueue([=] {
    function(data);
    return fake::Fault::None;
  });
  return 0;
}

int cuda::cuStreamWaitEvent(Handle stream, Handle event, unsigned) {
  ENTER_CONTEXT(getStream(stream).id);
  if (const fake::Work &marker = unwrap<SimulatedEvent>(event).marker)
    getStream(stream).enqueue(marker);
  return 0;
}
