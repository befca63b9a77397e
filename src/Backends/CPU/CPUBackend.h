// The backend for the CPU device.

#ifndef GPURUNNER_BACKENDS_CPU_CPUBACKEND_H
#define GPURUNNER_BACKENDS_CPU_CPUBACKEND_H

#include "Backends/Common/Backend.h"

namespace gpurunner {

/// Its code runs on the host, but emulates the target it was created for.
BackendInfo getCPUBackend();

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_CPU_CPUBACKEND_H
