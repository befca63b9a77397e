// The CPU's line of the table of backends.

#ifndef GPURUNNER_BACKENDS_CPU_CPUBACKEND_H
#define GPURUNNER_BACKENDS_CPU_CPUBACKEND_H

#include "Backends/Common/Backend.h"

namespace gpurunner {

/// The code behaves as it would on `target`, and runs on this machine.
BackendInfo getCPUBackend();

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_CPU_CPUBACKEND_H
