// The Device implementation for CUDA and HIP.

#ifndef GPURUNNER_CUDA_CUDADEVICE_H
#define GPURUNNER_CUDA_CUDADEVICE_H

#include "cuda/CudaModule.h"

namespace gpurunner::cuda {

/// `device` is a CUdevice.
Result<std::unique_ptr<Device>> openDevice(const Api &api, int device,
                                           CudaModule::CubinCache cache);

/// Driver::saveCurrentDevice().
Result<std::unique_ptr<SavedDevice>> saveContext(const Api &api);

} // namespace gpurunner::cuda

#endif // GPURUNNER_CUDA_CUDADEVICE_H
