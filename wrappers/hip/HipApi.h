// HIP's module API is CUDA's driver API under other names. So it fills in the
// same table, and the devices, queues and modules of wrappers/cuda serve both.

#ifndef GPURUNNER_HIP_HIPAPI_H
#define GPURUNNER_HIP_HIPAPI_H

#include "contracts/Device.h"
#include "cuda/Api.h"

namespace gpurunner::hip {

#define GPURUNNER_HIP_CONSTANT(name, theirName, value)                         \
  inline constexpr int name = value;
#include "hip/Constants.def"

/// hipDeviceProp_t as HIP 5 has it, which later versions keep serving.
struct DeviceProperties {
  char name[256];
  char unused[140];
  /// Such as "gfx90a:sramecc+:xnack-".
  char arch[256];
  alignas(4) char rest[140];
};

Result<std::unique_ptr<cuda::Api>> loadApi(const DriverOptions &options);

/// After loadApi().
int getDeviceProperties(DeviceProperties *properties, int device);

} // namespace gpurunner::hip

#endif // GPURUNNER_HIP_HIPAPI_H
