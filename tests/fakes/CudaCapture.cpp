// The stand-in for libcuda.so.1: what stream capture forbids.

#include "Cuda.h"

using namespace gpurunner;
using namespace gpurunner::cuda;

/// The one capture that may be under way.
static Handle captured = nullptr;
static uint64_t numCaptures = 0;
static thread_local int mode = 0;

int cuda::getCaptureError(Handle stream) {
  bool isForbidden = captured && (stream == captured || mode != captureRelaxed);
  return isForbidden ? errorCaptureUnsupported : 0;
}

int cuda::cuStreamBeginCapture_v2(Handle stream, int) {
  ENTER_CONTEXT();
  captured = stream;
  ++numCaptures;
  return 0;
}

int cuda::cuStreamEndCapture(Handle, Handle *) {
  ENTER_CONTEXT();
  captured = nullptr;
  return 0;
}

int cuda::cuStreamIsCapturing(Handle stream, int *status) {
  *status = stream == captured;
  return 0;
}

int cuda::cuStreamGetCaptureInfo_v3(Handle stream, int *status, uint64_t *id,
                                    Handle *, const Handle **, const void **,
                                    size_t *) {
  *id = numCaptures;
  return cuStreamIsCapturing(stream, status);
}

int cuda::cuThreadExchangeStreamCaptureMode(int *other) {
  std::swap(mode, *other);
  return 0;
}
