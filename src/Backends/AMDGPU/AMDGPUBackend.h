// The backend for AMD GPUs.

#ifndef GPURUNNER_BACKENDS_AMDGPU_AMDGPUBACKEND_H
#define GPURUNNER_BACKENDS_AMDGPU_AMDGPUBACKEND_H

#include "Backends/Common/Backend.h"

namespace gpurunner {

BackendInfo getAMDGPUBackend();

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_AMDGPU_AMDGPUBACKEND_H
