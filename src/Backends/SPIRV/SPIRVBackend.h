// The backend for Vulkan.

#ifndef GPURUNNER_BACKENDS_SPIRV_SPIRVBACKEND_H
#define GPURUNNER_BACKENDS_SPIRV_SPIRVBACKEND_H

#include "Backends/Common/Backend.h"

namespace gpurunner {

BackendInfo getSPIRVBackend();

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_SPIRV_SPIRVBACKEND_H
