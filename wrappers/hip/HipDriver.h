// HIP's row of the table of drivers.

#ifndef GPURUNNER_HIP_HIPDRIVER_H
#define GPURUNNER_HIP_HIPDRIVER_H

#include "contracts/Device.h"

namespace gpurunner::hip {

DriverEntry getDriverEntry();

} // namespace gpurunner::hip

#endif // GPURUNNER_HIP_HIPDRIVER_H
