// CUDA's row of the table of drivers.

#ifndef GPURUNNER_CUDA_CUDADRIVER_H
#define GPURUNNER_CUDA_CUDADRIVER_H

#include "contracts/Device.h"

namespace gpurunner::cuda {

DriverEntry getDriverEntry();

} // namespace gpurunner::cuda

#endif // GPURUNNER_CUDA_CUDADRIVER_H
