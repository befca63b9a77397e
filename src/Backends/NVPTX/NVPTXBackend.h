// The backend for NVIDIA GPUs.

#ifndef GPURUNNER_BACKENDS_NVPTX_NVPTXBACKEND_H
#define GPURUNNER_BACKENDS_NVPTX_NVPTXBACKEND_H

#include "Backends/Common/Backend.h"

namespace gpurunner {

BackendInfo getNVPTXBackend();

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_NVPTXBACKEND_H
