// The CPU's row of the table of drivers.

#ifndef GPURUNNER_CPU_CPUDRIVER_H
#define GPURUNNER_CPU_CPUDRIVER_H

#include "contracts/Device.h"

namespace gpurunner::cpu {

DriverEntry getDriverEntry();

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_CPUDRIVER_H
