// What the entry points of the stand-in for libcuda.so.1 share.

#ifndef GPURUNNER_TESTS_FAKES_CUDA_H
#define GPURUNNER_TESTS_FAKES_CUDA_H

#include "Harness.h"
#include "Simulator.h"
#include "cuda/Api.h"

namespace gpurunner::cuda {

// With these, a definition that differs from the runtime's view is an error.
#define GPURUNNER_CUDA_ENTRY(member, symbol, ...)                              \
  extern "C" int symbol(__VA_ARGS__);
#include "cuda/EntryPoints.def"

// The errors that the runtime has no use for by name.
inline constexpr int errorOutOfMemory = 2;
inline constexpr int errorInvalidDevice = 101;
inline constexpr int errorInvalidContext = 201;
inline constexpr int errorInvalidHandle = 400;
inline constexpr int errorNotFound = 500;
inline constexpr int errorAlreadyRegistered = 712;
inline constexpr int errorCaptureUnsupported = 900;

/// For tests that capture a stream. The work is not recorded, but runs.
extern "C" int cuStreamBeginCapture_v2(Handle stream, int mode);
extern "C" int cuStreamEndCapture(Handle stream, Handle *graph);
/// What a call that a capture forbids fails with, or 0. It names the `stream`
/// that it waits for, if any.
int getCaptureError(Handle stream = nullptr);

inline constexpr int maxSharedBytes = 232448;

/// The device whose context is current on this thread.
extern thread_local fake::SimulatedDevice *current;

inline int getArch() { return fake::getNumber("FAKE_GPU_ARCH", 90); }

/// What every call in the current context fails with, or 0.
inline int getContextError() {
  if (!current)
    return errorInvalidContext;
  if (current->fault == fake::Fault::None)
    return 0;
  return current->fault == fake::Fault::Hang ? errorLaunchFailed
                                             : errorIllegalAddress;
}

using fake::unwrap;
using fake::wrap;

/// Null is the default stream of the current device.
fake::SimulatedStream &getStream(Handle handle);

inline Dim3 widen(const unsigned *size) { return {size[0], size[1], size[2]}; }

/// A launch, as the log shows it.
std::string describe(Handle function, const LaunchShape &shape, Handle stream);
/// Null if a driver would refuse the launch.
fake::Work prepareLaunch(Handle function, const LaunchShape &shape,
                         void **pointers, void **extra);

} // namespace gpurunner::cuda

/// Starts an entry point that needs a context that works.
#define ENTER_CONTEXT(...)                                                     \
  ENTER(__VA_ARGS__);                                                          \
  if (int error = getContextError())                                           \
  return error

#endif // GPURUNNER_TESTS_FAKES_CUDA_H
